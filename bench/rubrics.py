"""How long a tutor waits for the rubric editor's tools, with the real models and a new SQLite file.

.venv/bin/python -m bench.rubrics [ANSWERS]

The answers are shuffled sentences of the demo's, each with a word added, so that few are alike to the letter.
"""

import os
import random
import sys
import time
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory


def measure(count: int) -> None:
    from django.core.management import call_command

    from grading import rubrics
    from grading.authoring import surveys, trials
    from grading.models import Survey
    from grading.suggesting import model_loader, premarking
    from tutormark.accounts.models import User
    from tutormark.courses.collected import Script, store_scripts
    from tutormark.courses.models import Course, Response
    from tutormark.courses.person import Person
    from tutormark.jobs.models import Job
    from tutormark.jobs.running import run_job

    def timed(label: str, job: Job) -> None:
        started = time.perf_counter()
        run_job(job.pk)
        print(f"{label}: {time.perf_counter() - started:.2f} s")
        job.refresh_from_db()
        assert job.state == Job.State.DONE

    call_command("migrate", verbosity=0)
    samples = tomllib.loads(Path("grading/samples.toml").read_text("utf-8"))["assessment"]
    sample = samples[0]["question"][0]
    written = " ".join(each["text"] for quiz in samples for asked in quiz["question"] for each in asked["answers"])
    sentences, words, draw = written.split(". "), written.split(), random.Random(0)
    tutor, quiz = User.objects.create_user("tutor"), Course.objects.create(title="Bench").assessments.create()
    question = quiz.questions.create(kind=rubrics.KIND, number=1, text=sample["text"])
    wording = rubrics.Wording(sample["concepts"], sum(weight for _, weight in sample["concepts"]))
    rubrics.add_version(question, wording, tutor)
    texts = [" ".join(f"{each} {draw.choice(words)}." for each in draw.sample(sentences, 2)) for _ in range(count)]
    answers = [Response(question=question, text=text) for text in texts]
    store_scripts(quiz, [Script(Person(f"{number}", ""), True, [each]) for number, each in enumerate(answers)])

    model_loader.load_standard_predictor().predict(
        [rubrics.pair(rubrics.rubric_of(question), question.concepts.all()[0], texts[0])]
    )
    timed("One batch of an upload, which a trial may wait for", premarking.premark.enqueue(assessment_id=quiz.pk))
    timed("A trial", trials.start(quiz, tutor, question.text, wording, texts[0]).job)
    # With no suggestions every sentence is unmatched, which is the most work.
    question.responses.update(state=Response.State.REVIEW)
    surveys.start(question)
    timed(f"Looking through {count:,} answers", Survey.objects.get().job)
    survey = Survey.objects.get()
    print(f"It read {survey.answers_read:,}, and found {len(survey.statements)} statements.")


def main() -> None:
    with TemporaryDirectory() as folder:
        os.environ.update(TUTORMARK_DATA=folder, DJANGO_SETTINGS_MODULE="tutormark.settings")
        os.environ.update(DATABASE_URL="", BROKER_URL="")
        import django

        django.setup()
        measure(int(sys.argv[1]) if sys.argv[1:] else 10_000)


if __name__ == "__main__":
    main()
