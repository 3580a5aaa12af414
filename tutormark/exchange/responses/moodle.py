"""Moodle's Responses and Grades reports. They are known by their shape, so the site's language doesn't matter."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from tutormark.exchange.contents import Problem
from tutormark.exchange.responses import headings
from tutormark.exchange.responses.columns import Column, Export, Use
from tutormark.exchange.responses.wordings import group_wordings
from tutormark.files.problems import grouped
from tutormark.files.reading import plain_heading
from tutormark.files.sheets import Sheet
from tutormark.text import compact_text, fold_text

GRADE = re.compile(r"[^\d/]{1,40}/\s*\d+([.,]\d+)?")
PART = re.compile(r"(\D{1,40}?)[\s_]*(\d{1,4})")
MARKS = re.compile(r"\D{1,10}(\d{1,4})\s*/\s*(\d{1,4}(?:[.,]\d+)?)")
# Moodle puts an apostrophe before what a spreadsheet would run.
GUARDED = re.compile(r"\A'(?=\s*[=+\-@])")
NOTHING = "-"
NUMBERS = re.compile(r"-?[\d.,]*\d")

RESPONSE = headings.words("response, antwort, réponse, respuesta, risposta, resposta, antwoord, odpowiedź, ответ")
QUESTION = headings.words("question, frage, pregunta, domanda, questão, pergunta, vraag, pytanie, вопрос")
NAMES = headings.USES[Use.FIRST_NAME] | headings.USES[Use.LAST_NAME]
UNFINISHED = headings.words("in progress, overdue, never submitted, not started, in bearbeitung, en cours, en curso")
# A slot with more wordings than this, which differ in their numbers, is one calculated question.
MOST_WORDINGS = 30
ONLY_MARKS = gettext_lazy(
    "This is Moodle's Grades report, which has marks and no answers. Import the quiz's Responses report "
    "first, and then choose its assessment here: this file adds the marks to those answers."
)


@dataclass(frozen=True)
class Slot:
    """The places of one question's columns."""

    response: int
    wording: int | None
    right_answer: int | None


def read(sheet: Sheet) -> Export | None:
    names = [plain_heading(heading) for heading in sheet.header]
    grade = next((place for place, heading in enumerate(sheet.header) if GRADE.fullmatch(heading)), None)
    state = next((place for place, name in enumerate(names) if name in headings.STATE), None)
    parts = {place: part for place, heading in enumerate(sheet.header) if (part := PART.fullmatch(heading))}
    marks = {place: part for place, heading in enumerate(sheet.header) if (part := MARKS.fullmatch(heading))}
    has_responses = any(plain_heading(part[1]) in RESPONSE for part in parts.values())
    if not has_responses:
        parts = {place: part for place, part in parts.items() if grade is not None and place > grade}
    else:
        # Such as the second telephone number.
        parts = {place: part for place, part in parts.items() if plain_heading(part[1]) not in headings.ASIDES}
    if not (parts or marks) or (grade is None and not (has_responses and state is not None)):
        return None

    endings = [place for place in (state, grade) if place is not None]
    naming = [place for place, name in enumerate(names) if name in NAMES] or [0, 1]
    tried = replace(sheet, rows=_last_tries(sheet.rows, naming, endings))
    about = [Column.at(tried, place) for place in range(len(names)) if place not in {*parts, *marks}]
    _guess_uses(about)
    questions = _answers(tried, _slots(parts)) if parts else [_marks(tried, *each) for each in marks.items()]
    # A learner with no attempt has a dash for a state, and the row of averages has no state at all.
    attempts = {
        number: cells
        for number, cells in tried.rows.items()
        if state is None or not (cells[state].strip() == NOTHING if parts else headings.is_nobody(cells[state]))
    }
    unfinished = [
        number
        for number, cells in attempts.items()
        if (grade is not None and cells[grade].strip() == NOTHING)
        or (state is not None and plain_heading(cells[state]) in UNFINISHED)
    ]
    label = _("Moodle's Responses report") if parts else _("Moodle's Grades report")
    export = Export(
        "moodle-responses" if parts else "table", label, list(attempts), about + questions, is_flattened=True
    )
    if not parts:
        export.problems.append(Problem.in_row(sheet.header_number, ONLY_MARKS))
        export.has_own_marks = True
    export.unfinished = len(unfinished)
    export.slots = len({part[2] for part in parts.values()})
    export.leave_out(dict.fromkeys(unfinished, _("This attempt was not finished, and is left out.")))
    export.problems += _describe_dashes(export)
    return export


def _guess_uses(about: list[Column]) -> None:
    headings.guess_uses(about, has_answers=False)
    uses = {column.use for column in about}
    if not uses & {Use.NAME, Use.FIRST_NAME, Use.LAST_NAME} and not any(
        column.use != Use.NONE or headings.is_known(column.heading) for column in about[:2]
    ):
        for column, use in zip(about, [Use.LAST_NAME, Use.FIRST_NAME], strict=False):
            column.use = use


def _last_tries(rows: dict[int, list[str]], naming: list[int], endings: list[int]) -> dict[int, list[str]]:
    """With "all tries", only an attempt's last row has a state and a grade. Each column's latest entry stands."""
    attempts: dict[int, list[str]] = {}
    unended = None
    for number, cells in rows.items():
        if unended and all(fold_text(attempts[unended][place]) == fold_text(cells[place]) for place in naming):
            earlier = attempts.pop(unended)
            pairs = zip(earlier, cells, strict=False)
            cells = [old if old and new.strip() in ("", NOTHING) else new for old, new in pairs]
        attempts[number] = cells
        unended = None if any(cells[place].strip() for place in endings) else number
    return attempts


def _slots(parts: dict[int, re.Match[str]]) -> dict[int, Slot]:
    """By the question's number. Its columns are some of: the question, the response, and the right answer."""
    by_number: dict[int, dict[int, str]] = defaultdict(dict)
    for place, part in parts.items():
        by_number[int(part[2])][place] = part[1]
    slots = {}
    for number, named in by_number.items():
        places = list(named)
        known = [place for place in places if plain_heading(named[place]) in RESPONSE]
        # "Right answer" takes more words than "question" or "response".
        plain = [place for place in places if len(named[place].split()) == len(named[places[0]].split())]
        response = (known or plain[:2])[-1]
        others = [place for place in places if place != response]
        asked = [place for place in others if plain_heading(named[place]) in QUESTION]
        wording = next(iter(asked or [place for place in others if place < response and not known]), None)
        slots[number] = Slot(response, wording, next((place for place in others if place != wording), None))
    return slots


def _answers(sheet: Sheet, slots: dict[int, Slot]) -> list[Column]:
    """A column for each question, in whichever slot a learner met it: quizzes shuffle, and draw at random."""
    wordings = {
        number: {row: _text(cells, slot.wording) for row, cells in sheet.rows.items()} for number, slot in slots.items()
    }
    question_keys = _get_question_keys(sheet, slots, wordings)
    columns: dict[object, Column] = {}
    for number, slot in slots.items():
        has_wordings = any(wordings[number].values())
        for row, cells in sheet.rows.items():
            wording = wordings[number][row]
            if has_wordings and not wording:
                continue
            key = question_keys[number, wording] if has_wordings else number
            if key not in columns:
                right_answer = _text(cells, slot.right_answer)
                columns[key] = Column(sheet.header[slot.response], {}, Use.ANSWERS, wording, number, right_answer)
            columns[key].cells[row] = _text(cells, slot.response)
            columns[key].is_mixed |= not isinstance(key, str) and wording != columns[key].wording
            if cells[slot.response].strip() == NOTHING:
                columns[key].dash_rows.add(row)
    return list(columns.values())


def _get_question_keys(
    sheet: Sheet, slots: dict[int, Slot], wordings: dict[int, dict[int, str]]
) -> dict[tuple[int, str], object]:
    """Return, by (slot number, wording), a key that cells share if they answer one question.

    `wordings` is by slot number and then by row. No two slots of one row get the same key.
    """
    responses = defaultdict(set)
    for number, slot in slots.items():
        for row, wording in wordings[number].items():
            responses[wording].add(_text(sheet.rows[row], slot.response))
    groups = group_wordings(responses)
    # A learner meets a question once, so wordings that occur twice in a row are several questions.
    repeated: set[str] = set()
    for row in sheet.rows:
        counts = Counter(groups[by_row[row]] for by_row in wordings.values())
        repeated.update(group for group, count in counts.items() if count > 1)
    keys: dict[tuple[int, str], object] = {}
    for number, by_row in wordings.items():
        distinct = set(by_row.values()) - {""}
        slot_groups = {groups[wording] for wording in distinct}
        templates = {compact_text(NUMBERS.sub("#", group)) for group in slot_groups}
        is_calculated = len(slot_groups) > max(MOST_WORDINGS, len(slots)) and 2 * len(templates) < len(slot_groups)
        for wording in distinct:
            group = groups[wording]
            keys[number, wording] = number if is_calculated else (group, number) if group in repeated else group
    return keys


def _describe_dashes(export: Export) -> list[Problem]:
    rows = sorted(row for column in export.questions for row in column.dash_rows.intersection(export.rows))
    reason = ngettext(
        "%(number)s answer is “-”, which is read as empty. Moodle writes that both for no answer and for a typed dash.",
        "%(number)s answers, starting here, are “-”, which is read as empty. Moodle writes that both for no answer and "
        "for a typed dash.",
        len(rows),
    )
    return [Problem.in_row(rows[0], reason % {"number": grouped(len(rows))})] if rows else []


def _marks(sheet: Sheet, place: int, heading: re.Match[str]) -> Column:
    """What is not a figure says that the answer was left empty, or still needs grading."""
    given = {row: cells[place] for row, cells in sheet.rows.items() if re.search(r"\d", cells[place])}
    out_of = Decimal(heading[2].replace(",", "."))
    return Column(heading[0], {}, Use.ANSWERS, number=int(heading[1]), out_of=out_of, marks=given)


def _text(cells: list[str], place: int | None) -> str:
    return "" if place is None or cells[place].strip() == NOTHING else GUARDED.sub("", cells[place])
