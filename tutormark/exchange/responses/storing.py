"""Carrying out a plan, a transaction to a batch. A job that was interrupted plans the same again, and goes on."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses import bulk, locking
from tutormark.courses.answering import hand_over
from tutormark.courses.collected import add_attempts
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Attempt, Question, Response
from tutormark.courses.refusal import Refused
from tutormark.exchange.responses import new_questions
from tutormark.exchange.responses.earlier_attempts import Horizon
from tutormark.exchange.responses.entries import Entry
from tutormark.exchange.responses.mapping import Mapped
from tutormark.exchange.responses.planning import Plan
from tutormark.jobs.running import Run

ROWS_TO_A_BATCH = 1000
# Few enough that learners who are saving drafts hardly wait.
ANSWERS_TO_A_BATCH = 5000
MARKS_TO_A_BATCH = 500


def begin(mapped: Mapped, by: User, run: Run) -> None:
    with run.batch():
        new_questions.create(mapped, by)
        run.note(questions=[each.pk for each in mapped.questions.values()], horizon=Horizon.now(), rows_stored=0)


def as_begun(mapped: Mapped, run: Run) -> Mapped:
    """With the questions that an earlier run made, and blind to the answers that it stored."""
    ids = run.job.notes["questions"]
    found = Question.objects.select_related("assessment").in_bulk(ids)
    if len(found) < len(ids):
        raise Refused(_("A question was deleted during the import."))
    questions = {column: found[pk] for column, pk in zip(mapped.questions, ids, strict=True)}
    horizon = Horizon(*run.job.notes["horizon"])
    return replace(mapped, assessment=found[ids[0]].assessment, questions=questions, horizon=horizon)


def store(plan: Plan, mapped: Mapped, by: User, run: Run, report: Callable[[int], None]) -> None:
    """`report` is told how many of the file's rows are done with."""
    entries = [entry for entry in plan.entries if entry.place >= run.job.notes["rows_stored"]]
    most = MARKS_TO_A_BATCH if plan.marks else ANSWERS_TO_A_BATCH
    step = min(ROWS_TO_A_BATCH, most // (len(mapped.questions) + len(plan.missing_questions)) or 1)
    # With no entry at all, known learners still take on the ids that they lacked.
    for batch in [entries[start : start + step] for start in range(0, len(entries), step)] or [[]]:
        with run.batch():
            locking.lock(mapped.assessment.pk)
            plan.resolver.save_members(entry.row for entry in batch)
            if batch:
                _store_batch(batch, mapped, by)
                run.note(rows_stored=batch[-1].place + 1)
        run.checkpoint()
        report(run.job.notes["rows_stored"])


def _store_batch(entries: Sequence[Entry], mapped: Mapped, by: User) -> None:
    added = iter(
        add_attempts(mapped.assessment, [each.learner for each in entries if each.learner and not each.stored])
    )
    by_attempt = {entry.stored.attempt_id if entry.stored else next(added).pk: entry for entry in entries}
    extended = [pk for pk, entry in by_attempt.items() if entry.stored and entry.answers]
    Attempt.objects.filter(pk__in=extended).update(state=Attempt.State.MARKING)
    waiting = bulk.Stencil(Response(state=Response.State.WAITING), ["attempt_id", "question_id", "text"])
    bulk.insert(
        (waiting, (attempt, mapped.questions[column].pk, text))
        for attempt, entry in by_attempt.items()
        for column, text in entry.answers.items()
    )
    blanks = {(attempt, one.pk): one for attempt, entry in by_attempt.items() for one in entry.blank_questions}
    bulk.insert((waiting, (attempt, question_id, "")) for attempt, question_id in blanks)

    columns = {question.pk: column for column, question in mapped.questions.items()}
    decided, undecided = defaultdict(list), []
    for response in Response.objects.filter(attempt__in=by_attempt, mark=None).order_by("pk"):
        if blank_question := blanks.get((response.attempt_id, response.question_id)):
            response.question = blank_question
            undecided.append(response)
            continue
        if (column := columns.get(response.question_id)) is None:
            continue
        entry, response.question = by_attempt[response.attempt_id], mapped.questions[column]
        if mark := entry.marks.get(column):
            mark.response, mark.by = response, by
            decided[response.question.kind].append(mark)
        elif column in entry.answers:
            undecided.append(response)
    for kind, marks in decided.items():
        KINDS[kind].record_earlier(mapped.assessment, marks)
    hand_over(mapped.assessment, undecided)
