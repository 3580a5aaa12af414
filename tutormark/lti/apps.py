from django.apps import AppConfig


class LtiConfig(AppConfig):
    name = "tutormark.lti"

    def ready(self) -> None:
        from tutormark.accounts.signals import reclaimed
        from tutormark.courses.learner_editing import attempts_moved
        from tutormark.courses.release import released
        from tutormark.lti.arrival import disconnect_unproven
        from tutormark.lti.grades import queue_released
        from tutormark.lti.moved_attempts import requeue_grades

        released.connect(queue_released)
        attempts_moved.connect(requeue_grades)
        reclaimed.connect(disconnect_unproven)
