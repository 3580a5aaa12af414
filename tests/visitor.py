"""A person at the site. Whatever they do goes through its pages."""

import csv
import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from grading import rubrics
from tests.pages import Page
from tutormark.courses.models import Attempt, Preview
from tutormark.jobs.running import run_job


def url(name, *objects):
    return reverse(name, args=[getattr(each, "pk", each) for each in objects])


def concept_ids(question):
    return list(rubrics.rubric_of(question).weights)


class Visitor:
    def __init__(self, user=None, member=None):
        self.user = user
        self.member = member
        self.client = Client()
        if user:
            self.client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def open(self, path):
        return self._arrive(self.client.get(path, follow=True))

    def _arrive(self, response):
        """They wait while a large file is read, for which this stands in for the worker."""
        if not (page := Page(response)).is_reading:
            return page
        run_job(Preview.objects.latest("pk").job_id)
        return self.open(page.path)

    def get(self, name, *objects):
        return self.open(url(name, *objects))

    def post(self, name, /, *objects, **data):
        return self._post_form(url(name, *objects), data)

    def send(self, page, **changes):
        """Send the page's form back, with these fields changed."""
        return self._post_form(page.path, {**page.fields, **changes})

    def _post_form(self, path, data):
        """With `confirmed=""`, also press the confirming button of any preview that comes back."""
        page = self._arrive(self.client.post(path, data, follow=True))
        if data.get("confirmed") == "" and page.confirmation:
            return self._post_form(path, {**data, "confirmed": page.confirmation})
        return page

    def write_question(self, assessment, text, concepts, **fields):
        rows = {"concept-TOTAL_FORMS": len(concepts)}
        for place, (concept, weight) in enumerate(concepts.items()):
            rows |= {f"concept-{place}-text": concept, f"concept-{place}-weight": weight}
        return self.send(self.get("question-create", assessment, rubrics.KIND), text=text, **rows, **fields)

    def edit_concept(self, question, number, *, confirmed=True, **parts):
        changes = {f"concept-{number - 1}-{part}": value for part, value in parts.items()}
        return self.send(self.get("question-edit", question), **changes, **({"confirmed": ""} if confirmed else {}))

    def change_settings(self, assessment, **changes):
        return self.send(self.get("assessment-edit", assessment), confirmed="", **changes)

    def start(self, assessment):
        self.client.post(url("start", assessment))
        return Attempt.objects.get(assessment=assessment, learner=self.member, state=Attempt.State.DRAFT)

    def answer(self, assessment, *texts):
        attempt = self.start(assessment)
        self.client.post(url("answer", attempt), answer_fields(assessment, *texts))
        # Drops the notice that they are submitted, which would show on whichever page came next.
        self.client.cookies.pop("messages", None)
        return Attempt.objects.get(pk=attempt.pk)

    def decide(self, response, ticks=None, **fields):
        """Confirm the suggestion, or tick the concepts with these numbers instead."""
        if ticks is not None:
            ids = concept_ids(response.question)
            fields["present"] = [ids[number - 1] for number in ticks]
        page = self.send(self.get("review", response), **fields)
        response.refresh_from_db()
        return page

    def confirm_all(self, attempt):
        for response in attempt.responses.all():
            card = self.get("review", response)
            self.client.post(card.path, card.fields)

    def ticks(self, response):
        ticked = self.get("review", response).fields.get("present", [])
        return [number for number, pk in enumerate(concept_ids(response.question), start=1) if str(pk) in ticked]

    def undo(self, response):
        page = self.post("review-undo", response.mark)
        response.refresh_from_db()
        return page

    def upload(self, course, rubric, answers):
        files = {"rubric": rubric, "answers": answers}
        return self.post(
            "upload", course, **{name: SimpleUploadedFile(f"{name}.csv", text.encode()) for name, text in files.items()}
        )

    def download(self, course, extension, assessment=None):
        query = {"assessment": assessment.pk} if assessment else {}
        return b"".join(self.client.get(url("gradebook-export", course, extension), query).streaming_content)

    def gradebook(self, course, assessment=None):
        """The CSV export's cells after the name and address, by the learner's name."""
        rows = csv.reader(io.StringIO(self.download(course, "csv", assessment).decode("utf-8-sig")))
        return {row[0]: row[2:] for row in rows}


def answer_fields(assessment, *texts):
    return {f"answer_{question.pk}": text for question, text in zip(assessment.questions.all(), texts, strict=False)}
