"""Reading one row of a table: its learner, its answers and its earlier marks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from tutormark.courses.kinds import EarlierMark, by_kind
from tutormark.courses.models import Mark, Membership, Question, Response
from tutormark.courses.person import Person
from tutormark.courses.refusal import Refused
from tutormark.courses.totals import figure
from tutormark.exchange.responses import earlier_attempts, learners, matching
from tutormark.exchange.responses.columns import Column, Export
from tutormark.exchange.responses.mapping import Dashes, Mapped, Taking
from tutormark.files.problems import grouped, quoted
from tutormark.files.reading import as_number
from tutormark.text import compact_text, flatten_text, fold_text, normalize_text


@dataclass(slots=True)
class Entry:
    """What is new in one row."""

    # Among the file's rows, from 0.
    place: int
    # As a spreadsheet numbers it.
    row: int
    person: Person | None
    answers: dict[Column, str]
    marks: dict[Column, Mark]
    learner: Membership | None = None
    stored: earlier_attempts.Stored | None = None
    # Those for which the row has no cell, and which get an empty answer.
    blank_questions: Sequence[Question] = ()


def _counted_only(earlier: EarlierMark) -> Mark:
    if earlier.verdicts:
        raise Refused(_("there are decisions on concepts, and a new question has none. Import its rubric first."))
    return Mark()


def _compile_ambiguous_options(column: Column, options: Sequence[str]) -> re.Pattern[str] | None:
    """Return a pattern for each option, such as 102, that is also how `column` would spell another, such as 10²."""
    texts = {fold_text(option) for option in options}
    # The key is an option with a superscript, and the value another option that it flattens to.
    flattened = {
        text: other
        for text in texts
        if flatten_text(text) != compact_text(text)
        for other in texts
        if flatten_text(text) == compact_text(other)
    }
    if not flattened:
        return None
    exported = fold_text(" ".join({column.wording, *column.cells.values()}))
    ambiguous = [re.escape(other) for text, other in flattened.items() if text not in exported]
    return re.compile(rf"(?<!\w)(?:{'|'.join(ambiguous)})(?!\w)") if ambiguous else None


class RowReader:
    """Reads cells as the kinds of their questions do."""

    def __init__(self, export: Export, mapped: Mapped) -> None:
        self.export, self.mapped = export, mapped
        self.answer_readers: dict[int | None, Callable[[str], str]] = {None: str}
        # A question that is yet to be made has its marks checked and counted, and read when it is there.
        self.mark_readers: dict[int | None, Callable[[EarlierMark], Mark]] = {None: _counted_only}
        for kind, questions in by_kind(question for question in mapped.questions.values() if question.pk):
            self.answer_readers.update(kind.answer_readers(questions).items())
            self.mark_readers.update(kind.mark_readers(questions).items())
        keys = matching.load_keys(list(mapped.questions.values())) if export.is_flattened else {}
        self.dash_columns = [
            column
            for column, question in mapped.questions.items()
            if column.dash_rows.intersection(export.rows) and question.pk in keys
            if any(normalize_text(answer.text) == "-" for answer in keys[question.pk].answers)
        ]
        is_literal = mapped.choices.get("dashes") == Dashes.LITERAL
        self._literal_dash_rows = {column: column.dash_rows for column in self.dash_columns if is_literal}
        self._ambiguous_options = {
            column: _compile_ambiguous_options(column, matching.get_option_texts(keys, question))
            for column, question in mapped.questions.items()
        }

    def entry(self, row: int, place: int) -> Entry:
        entry = Entry(place, row, learners.person_in(self.mapped.about, row), {}, {})
        for column, question in self.mapped.questions.items():
            cell = "-" if row in self._literal_dash_rows.get(column, ()) else column.cells.get(row)
            try:
                if cell is not None:
                    entry.answers[column] = self._answer(column, question, cell)
                if earlier := self._earlier_mark(column, question, row):
                    entry.marks[column] = self.mark_readers[question.pk](earlier)
            except Refused as reason:
                raise Refused(
                    _("Under %(heading)s, %(reason)s") % {"heading": quoted(column.heading), "reason": reason}
                ) from None
        return entry

    def _answer(self, column: Column, question: Question, cell: str) -> str:
        if len(cell) > Response.LONGEST:
            raise Refused(
                _("the answer has %(count)s characters, and the limit is %(most)s.")
                % {"count": grouped(len(cell)), "most": grouped(Response.LONGEST)}
            )
        if (pattern := self._ambiguous_options.get(column)) and pattern.search(fold_text(cell)):
            raise Refused(
                _("%(cell)s could be either of two options, since the export drops superscripts. Write its letter.")
                % {"cell": quoted(cell)}
            )
        return self.answer_readers[question.pk](cell)

    def _earlier_mark(self, column: Column, question: Question, row: int) -> EarlierMark | None:
        if self.mapped.taking == Taking.NONE or question.pk not in self.mark_readers:
            return None
        comment = column.comments.get(row, "").strip()[: Response.LONGEST]
        if row in column.verdicts:
            return EarlierMark(None, question.marks, column.verdicts[row], comment)
        if not (cell := self.mapped.marks[column].get(row, "")).strip(" -"):
            return None
        points, slash, stated = cell.partition("/")
        try:
            earned = as_number(points, self.export.decimal_mark)
            out_of = as_number(stated, self.export.decimal_mark) if slash else column.out_of or question.marks
        except ValueError as reason:
            raise Refused(_("the mark %(reason)s") % {"reason": reason}) from None
        out_of = Decimal(100) if "%" in points else out_of
        if not out_of or not 0 <= earned <= out_of:
            raise Refused(
                _("the mark %(cell)s is not from 0 to the question's %(out_of)s.")
                % {"cell": quoted(cell), "out_of": figure(out_of)}
            )
        return EarlierMark(earned, out_of, {}, comment) if earned or self.mapped.taking == Taking.ALL else None
