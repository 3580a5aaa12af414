"""Lab sessions as a kind of question."""

from collections.abc import Callable, Collection, Sequence

from django import forms
from django.db.models import Q
from django.http import QueryDict
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labscore import marking, recording, samples, todos
from labscore.explaining import explained
from labscore.forms.questions import BenchField, QuestionEditor
from labscore.models import (
    KIND,
    Activation,
    Calibration,
    Event,
    ExpertScore,
    ExtraTime,
    LabQuestion,
    Procedure,
    Session,
    Statement,
)
from labscore.wording import worded
from tutormark.courses.filters import moment
from tutormark.courses.kinds import Demo, Kind, Todo
from tutormark.courses.models import Assessment, Attempt, Course, Mark, Membership, Question, Response, Role
from tutormark.courses.portable import Table


class LabSessions(Kind):
    key = KIND
    label = gettext_lazy("Lab question")
    # Only an answer with no finished session waits for a tutor.
    needs_review = False
    tables = [
        Table(Procedure),
        Table(LabQuestion),
        Table(ExtraTime),
        Table(Session, only=~Q(attempt__state__in=Attempt.PRIVATE)),
        Table(Event),
        Table(Statement),
        Table(ExpertScore, omitted=["member"]),
        Table(Calibration, omitted=["job"]),
        Table(Activation),
    ]
    shown_to_learner = [
        Table(ExtraTime, omitted=["by"]),
        Table(Session, omitted=["values"]),
        Table(Event, omitted=["by"]),
    ]
    ids_in_marks = {"details.activation": Activation}

    def editor(self, question: Question, data: QueryDict | None) -> QuestionEditor:
        return QuestionEditor(question, data)

    def describe(self, questions: Sequence[Question]) -> dict[int, dict[str, str]]:
        return {
            lab.pk: {
                _("Procedure"): str(lab.procedure),
                _("Minutes allowed"): f"{lab.minutes or lab.procedure.parsed.minutes:g}",
                _("Formula"): _("The literal formula") if lab.is_literal else _("The standard formula"),
            }
            for lab in LabQuestion.objects.filter(question__in=questions).select_related("procedure")
        }

    def answer_fields(self, questions: Sequence[Question], attempt: Attempt) -> dict[int, forms.Field]:
        sessions = {session.question_id: session for session in attempt.lab_sessions.all()}
        return {question.pk: BenchField(attempt, question, sessions.get(question.pk)) for question in questions}

    def answer_readers(self, questions: Sequence[Question]) -> dict[int, Callable[[str], str]]:
        """A session is more than a cell can hold."""
        return {}

    def in_words(self, responses: Sequence[Response]) -> dict[int, str]:
        return {response.pk: worded(response.text) for response in responses}

    def receive(self, assessment: Assessment, responses: Sequence[Response]) -> None:
        """An answer with no finished session waits for a tutor, who may yet watch it done at a real bench."""
        Response.objects.filter(pk__in=[each.pk for each in responses]).update(state=Response.State.REVIEW)
        sessions = Session.objects.filter(attempt__in={each.attempt_id for each in responses})
        for session in sessions.select_related("procedure", "question", "attempt", "learner__user"):
            recording.receive_session(session)

    def receive_practice(self, attempt: Attempt) -> None:
        for session in attempt.lab_sessions.filter(finished_at=None):
            recording.receive_session(session, is_practice=True)

    def provisional_marks(self, attempt: Attempt, responses: Sequence[Response]) -> dict[int, Mark]:
        return {response.pk: marking.provisional_mark(response) for response in responses}

    def queue_url(self, question: Question) -> str:
        return reverse("lab-review-queue", args=[question.pk])

    def review_url(self, response: Response) -> str:
        return reverse("lab-review", args=[response.pk])

    def feedback(self, marks: Sequence[Mark], *, reveal: bool) -> dict[int, SafeString]:
        none = format_html('<p class="text-secondary">{}</p>', _("No lab session was recorded."))
        return {mark.pk: explained(mark.details["report"], reveal=reveal) if mark.details else none for mark in marks}

    def how_marked(self, marks: Sequence[Mark]) -> dict[int, str]:
        said = _("This was scored automatically from the recorded session, by steps and weights that a tutor chose.")
        return {mark.pk: said for mark in marks}

    def grounds(self, marks: Sequence[Mark]) -> dict[int, dict[str, str]]:
        return {mark.pk: {_("Scored by"): worded(mark.details.get("version", ""))} for mark in marks}

    def todos(self, members: Sequence[Membership]) -> list[Todo]:
        return [*todos.requests_for_time(members), *todos.sessions_to_score(members), *todos.find_rescorings(members)]

    def course_links(self, course: Course) -> list[tuple[str, str]]:
        return [(_("Lab"), reverse("lab", args=[course.pk]))]

    def member_links(self, member: Membership) -> list[tuple[str, str]]:
        label = _("Lab practice") if member.role == Role.LEARNER else _("Score lab sessions")
        return [(label, reverse("lab", args=[member.course_id]))] if member.course.procedures.exists() else []

    def take_over(self, stand_ins: Sequence[Membership], member: Membership) -> None:
        Session.objects.filter(learner__in=stand_ins).update(learner=member)
        for entry in ExtraTime.objects.filter(learner__in=stand_ins).order_by("pk"):
            member.extra_times.create(grant=entry.grant, by=entry.by, at=entry.at)

    def list_learner_records(self, member: Membership) -> dict[int, str]:
        sessions = member.lab_sessions.filter(attempt=None).exclude(source=Session.Source.BENCH)
        return {
            session.pk: f"{session} · {session.procedure} · {moment(session.started_at)}"
            for session in sessions.select_related("procedure").order_by("pk")
        }

    def move_learner_records(
        self, source: Membership, target: Membership, attempt_ids: Collection[int], record_ids: Collection[int]
    ) -> None:
        source.lab_sessions.filter(Q(attempt__in=attempt_ids) | Q(pk__in=record_ids)).update(learner=target)

    def forget(self, course: Course, learners: Sequence[Membership]) -> None:
        # An xAPI statement's digest covers its actor.
        keys = Event.objects.filter(session__learner__in=learners).values("key")
        Statement.objects.filter(procedure__course=course, key__in=keys).delete()
        Session.objects.filter(learner__in=learners).delete()
        # Scores that they gave, if they were once an expert, stay under the name that they had then.
        ExpertScore._base_manager.filter(member__in=learners, member__role=Role.LEARNER).update(member=None)

    def delete_course_data(self, course: Course) -> None:
        ExpertScore.objects.filter(member__course=course).delete()

    def add_samples(self, demo: Demo) -> None:
        samples.add_samples(demo)
