from django.apps import AppConfig


class GradingConfig(AppConfig):
    name = "grading"

    def ready(self) -> None:
        from grading.kind import OpenAnswers
        from grading.language_model.second_reading import queue_second_reading
        from tutormark.courses import kinds
        from tutormark.courses.answering import premarked

        kinds.register(OpenAnswers())
        premarked.connect(queue_second_reading)
