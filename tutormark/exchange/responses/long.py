"""Tables with a row an answer, or a row for each of an answer's concepts: those that `tutormark grade` reads."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.courses.models import Response
from tutormark.courses.person import normalize_email
from tutormark.exchange.responses import headings
from tutormark.exchange.responses.columns import Column, Export, Use
from tutormark.files.problems import FileProblem, quoted
from tutormark.files.reading import Row, plain_heading
from tutormark.files.sheets import Sheet
from tutormark.text import fold_text

ABOUT_THE_LEARNER = {"learner": Use.NAME, "email": Use.EMAIL}
COLUMNS = ["question_id", "answer", "concept_id", "present", "mark", "comment", *ABOUT_THE_LEARNER]
RUBRIC = gettext_lazy("this is a rubric. Take it to Upload answers, together with the answers.")
KEY = gettext_lazy("this is a key. Take it to Upload choices, together with the responses.")


def read(sheet: Sheet) -> Export | None:
    names = [plain_heading(heading) for heading in sheet.header]
    places = {column: names.index(plain_heading(column)) for column in COLUMNS if plain_heading(column) in names}
    if {"questionid", "concept", "weight"} <= set(names):
        raise FileProblem(sheet.file, RUBRIC)
    if {"item", "key"} <= set(names):
        raise FileProblem(sheet.file, KEY)
    if not {"question_id", "answer"} <= places.keys():
        return None
    has_verdicts = "concept_id" in places and "present" in places
    about = {name: Column(name, {}, use) for name, use in ABOUT_THE_LEARNER.items() if name in places}
    questions: dict[str, Column] = {}
    # The number of the first row of each attempt.
    attempts: dict[object, int] = {}
    verdicts: dict[tuple[str, int], dict[str, bool]] = defaultdict(dict)
    for row, learner in _with_learners(sheet, places):
        id, answer = row.required("question_id"), row.exact("answer", Response.LONGEST)
        words = answer.split()
        column = questions.setdefault(fold_text(id), Column(id, {}, Use.ANSWERS, number=headings.number_in(id)))
        first = attempts.setdefault(learner or ((fold_text(id), *words) if has_verdicts else row.number), row.number)
        if first in column.cells and (not has_verdicts or column.cells[first].split() != words):
            raise row.problem(
                _("%(learner)s has another answer to question %(id)s in an earlier row.")
                % {"learner": quoted(learner), "id": quoted(id)}
            )
        column.cells[first] = answer
        for name, each in about.items():
            each.cells[first] = each.cells.get(first) or row.optional(name, 254)
        if has_verdicts:
            column.verdicts[first] = verdicts[fold_text(id), first]
            verdicts[fold_text(id), first][row.required("concept_id")] = row.flag("present")
        elif mark := row.optional("mark"):
            column.marks[first] = mark
        if comment := row.optional("comment", Response.LONGEST):
            column.comments[first] = comment
    label = _("a table of tutors' decisions") if has_verdicts else _("a table with a row for each answer")
    columns = [*about.values(), *questions.values()]
    return Export("table", label, list(attempts.values()), columns, has_own_marks=True, is_sparse=True)


def _with_learners(sheet: Sheet, places: dict[str, int]) -> Iterator[tuple[Row, str]]:
    """A learner's address may stand on only some of their rows."""
    rows = [
        Row(sheet.file, number, {column: cells[place] for column, place in places.items()}, sheet.decimal_mark)
        for number, cells in sheet.rows.items()
    ]
    written = [(fold_text(row.optional("learner", 254)), normalize_email(row.optional("email", 254))) for row in rows]
    emails = defaultdict(set)
    for name, email in written:
        if name and email:
            emails[name].add(email)
    for row, (name, email) in zip(rows, written, strict=True):
        if not email and len(emails[name]) > 1:
            raise row.problem(
                _("several learners are named %(name)s. Add this one's e-mail address.") % {"name": quoted(name)}
            )
        yield row, email or next(iter(emails[name]), name)
