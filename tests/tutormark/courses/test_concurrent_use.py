"""Two tutors and two learners use the pages in any order, with stale tabs, against an independent model."""

import sys
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import count

from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from grading.verdicts import Verdicts
from tests.answer_tab import AnswerTab
from tests.visitor import concept_ids, url
from tutormark.courses.models import Attempt, Mark, Question, Response
from tutormark.courses.results import Results

PEOPLE = st.integers(0, 1)
INDEXES = st.integers(0, 11)


@dataclass
class ExpectedQuestion:
    marks: int
    # By concept id. Every concept is needed for full marks.
    weights: dict[int, int]
    is_dropped: bool = False


@dataclass
class ExpectedAttempt:
    # By question id: the acknowledged texts that no tab has knowingly replaced.
    texts: dict[int, set[str]] = field(default_factory=dict)
    # By question id: the concepts of the latest acknowledged decision.
    decisions: dict[int, set[int]] = field(default_factory=dict)
    released_total: Decimal | None = None


def pick(items, index):
    items = list(items)
    return items[index % len(items)] if items else None


class Classroom(RuleBasedStateMachine):
    def __init__(self, assessment, tutors, learners, run_jobs, event_counts):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.assessment, self.tutors, self.learners = assessment, tutors, learners
        self.run_jobs, self.event_counts = run_jobs, event_counts
        self.numbers = count(1)
        self.questions, self.attempts, self.tabs, self.edit_pages, self.review_pages = {}, {}, {}, {}, {}
        self.decision_counts = Counter()

    def teardown(self):
        try:
            if self.questions and sys.exception() is None:
                self.finish_sitting(0, {0})
                self.check_answers()
                self.check_decisions()
                self.check_totals()
        finally:
            transaction.savepoint_rollback(self.savepoint)

    @initialize(index=INDEXES)
    def open_exam(self, index):
        for _ in range(2):
            self.add_question(0)
        self.set_open(0, "open")
        for learner in range(2):
            for device in range(2):
                self.load_tab(learner, device)
        for tutor in range(2):
            self.load_edit_page(tutor, 0)
        self.type_answer(0, 0, index, on_both_devices=True)
        self.type_answer(1, 0, index, on_both_devices=False)

    # Learners

    @rule(learner=PEOPLE, device=PEOPLE)
    def load_tab(self, learner, device):
        visitor = self.learners[learner]
        visitor.client.post(url("start", self.assessment))
        draft = visitor.member.attempts.filter(state="draft", assessment__is_open=True).first()
        if draft:
            self.tabs[learner, device] = AnswerTab(visitor, draft)
            self.attempts.setdefault(draft.pk, ExpectedAttempt())

    def get_question_ids(self, tab):
        return {pk for pk in self.questions if f"answer_{pk}" in tab.fields}

    @rule(learner=PEOPLE, device=PEOPLE, index=INDEXES, on_both_devices=st.booleans())
    def type_answer(self, learner, device, index, on_both_devices):
        for tab in [self.tabs[learner, device], self.tabs[learner, 1 - device]][: 1 + on_both_devices]:
            question = Question(pk=pick(sorted(self.get_question_ids(tab)), index))
            replaced_text, text = tab.get_text(question), f"Text {next(self.numbers)}"
            response = tab.save(question, text)
            if response.status_code == 200:
                texts = self.attempts[tab.attempt.pk].texts
                texts[question.pk] = texts.get(question.pk, set()) - {replaced_text} | {text}
                self.event_counts["draft conflict"] += "choice_html" in response.text
            else:
                tab.fields[f"answer_{question.pk}"] = replaced_text

    @rule(learner=PEOPLE, device=PEOPLE)
    def submit(self, learner, device):
        page = self.tabs[learner, device].submit()
        self.event_counts["submission"] += "Your answers are submitted" in page.text
        self.run_jobs()

    # Tutors

    @rule(tutor=PEOPLE)
    def add_question(self, tutor):
        if len(self.questions) < 3:
            concepts = {"It needs fuel": 2, "It needs air": 1}
            self.tutors[tutor].write_question(self.assessment, "What does it need?", concepts, confirmed="")
            question = self.assessment.questions.last()
            self.questions[question.pk] = ExpectedQuestion(1, dict(zip(concept_ids(question), [2, 1], strict=True)))

    @rule(tutor=PEOPLE, index=INDEXES)
    def load_edit_page(self, tutor, index):
        question_id = pick(self.questions, index)
        self.edit_pages[tutor] = question_id, self.tutors[tutor].get("question-edit", question_id)

    @rule(tutor=PEOPLE, subject=st.sampled_from(["marks", "weight", "is_dropped", "text"]))
    def save_edit(self, tutor, subject):
        """The page may be stale. The model takes only the one change, so any reverted edit shows as a difference."""
        question_id, page = self.edit_pages[tutor]
        expected, visitor = self.questions[question_id], self.tutors[tutor]
        name, value = {
            "marks": ("marks", int(page.fields["marks"][0]) + 1),
            "weight": ("concept-0-weight", int(page.fields["concept-0-weight"][0]) + 1),
            "is_dropped": ("is_dropped", [] if page.fields.get("is_dropped") else ["on"]),
            "text": ("text", f"Wording {next(self.numbers)}"),
        }[subject]
        reply = visitor.send(page, confirmed="", **{name: value})
        if reply.status == 409:
            self.event_counts["edit conflict"] += 1
            reply = visitor.send(reply, confirmed="")
        if "is saved" in reply.text:
            if subject == "weight":
                expected.weights[next(iter(expected.weights))] = value
            elif subject != "text":
                setattr(expected, subject, bool(value) if subject == "is_dropped" else value)
        self.run_jobs()

    @rule(tutor=PEOPLE, action=st.sampled_from(["collect", "keep", "open"]))
    def set_open(self, tutor, action):
        route = "assessment-open" if action == "open" else "assessment-close"
        page = self.tutors[tutor].post(route, self.assessment, drafts=action)
        self.event_counts["collection"] += "collected" in page.text and "0 drafts" not in page.text
        self.run_jobs()

    @rule(tutor=PEOPLE, index=INDEXES)
    def load_review_page(self, tutor, index):
        if response := pick(Response.objects.exclude(state="draft").order_by("pk"), index):
            self.review_pages[tutor] = response, self.tutors[tutor].get("review", response)

    @rule(tutor=PEOPLE, concept_indexes=st.sets(PEOPLE))
    def decide(self, tutor, concept_indexes):
        """The page may be stale."""
        if tutor not in self.review_pages:
            return
        response, page = self.review_pages[tutor]
        present = {list(self.questions[response.question_id].weights)[index] for index in concept_indexes}
        fields = page.fields | {"present": list(present), "warned": "1", "comment": f"Comment {next(self.numbers)}"}
        if self.tutors[tutor].client.post(page.path, fields).status_code == 302:
            self.attempts[response.attempt_id].decisions[response.question_id] = present
            self.decision_counts[response.pk] += 1
            self.event_counts["decision"] += 1

    @rule(tutor=PEOPLE, concept_indexes=st.sets(PEOPLE))
    def decide_all(self, tutor, concept_indexes):
        for response in Response.objects.filter(state="review").order_by("pk"):
            self.review_pages[tutor] = response, self.tutors[tutor].get("review", response)
            self.decide(tutor, concept_indexes)

    @rule(tutor=PEOPLE)
    def release(self, tutor):
        self.tutors[tutor].send(self.tutors[tutor].get("release", self.assessment))
        for attempt in Attempt.objects.exclude(state="draft"):
            if (total := self.compute_total(attempt)) is not None:
                self.attempts[attempt.pk].released_total = total
                self.event_counts["release"] += 1

    @rule(tutor=PEOPLE, concept_indexes=st.sets(PEOPLE))
    def finish_sitting(self, tutor, concept_indexes):
        """A sequence that random steps seldom reach. Learners can then begin their second attempts."""
        self.set_open(tutor, "collect")
        self.decide_all(1 - tutor, concept_indexes)
        self.release(tutor)
        self.set_open(tutor, "open")

    # The model

    def compute_total(self, attempt):
        decisions = self.attempts[attempt.pk].decisions
        earned = out_of = 0
        for question_id in attempt.responses.values_list("question", flat=True):
            question = self.questions[question_id]
            if question.is_dropped:
                continue
            if question_id not in decisions:
                return None
            weight = sum(question.weights[concept_id] for concept_id in decisions[question_id])
            earned += question.marks * Fraction(weight, sum(question.weights.values()))
            out_of += question.marks
        return Decimal(int(earned / out_of * 10_000 + Fraction(1, 2))) / 100

    @invariant()
    def check_answers(self):
        for attempt_id, expected in self.attempts.items():
            responses = Response.objects.filter(attempt=attempt_id)
            stored = {
                *responses.values_list("question", "text"),
                *responses.values_list("question", "conflicting_drafts__text"),
            }
            assert {(pk, text) for pk, texts in expected.texts.items() for text in texts} <= stored

    @invariant()
    def check_decisions(self):
        for response in Response.objects.filter(pk__in=self.decision_counts).select_related("mark"):
            assert (
                Verdicts.of(response.mark).present == self.attempts[response.attempt_id].decisions[response.question_id]
            )
            assert response.marks.filter(act=Mark.Act.DECIDED).count() == self.decision_counts[response.pk]

    @invariant()
    def check_totals(self):
        stored_questions = {pk: rest for pk, *rest in Question.objects.values_list("pk", "marks", "is_dropped")}
        assert stored_questions == {
            pk: [question.marks, question.is_dropped] for pk, question in self.questions.items()
        }
        attempts = list(Attempt.objects.exclude(state="draft").select_related("release"))
        results = Results(self.assessment).of(attempts)
        for attempt in attempts:
            assert (results[attempt.pk].total if attempt.pk in results else None) == self.compute_total(attempt)
            assert (attempt.release and attempt.release.total) == self.attempts[attempt.pk].released_total


def test_concurrent_use_loses_nothing_and_totals_match_model(course, tutor, colleague, learner, classmate, work):
    assessment = course.assessments.create(title="Midterm", attempts_allowed=2, audit_share=0)
    event_counts = Counter()
    # Shrinking is off, since one run takes seconds.
    run_state_machine_as_test(
        lambda: Classroom(assessment, [tutor, colleague], [learner, classmate], work, event_counts),
        settings=settings(
            max_examples=10, stateful_step_count=30, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
        ),
    )
    assert set(+event_counts) == {"draft conflict", "edit conflict", "submission", "collection", "decision", "release"}
