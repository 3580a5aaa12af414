"""An exam as two tables: its key, and a row of responses for each learner."""

import re
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from mcq.engine.keys import MOST_OPTIONS, Key, Option, Style
from mcq.engine.schemes import Scheme
from tutormark.courses.person import Person, is_address, is_key_label, normalize_email
from tutormark.files.problems import FileProblem, grouped, quoted
from tutormark.files.reading import Row, Source, plain_heading, read_table
from tutormark.text import clean_text, fold_text, normalize_text

MOST_ITEMS = 500
MOST_RESPONSES = 2_000_000
MOST_AREAS = 30
LONGEST_QUESTION = 10_000
ABOUT_THE_LEARNER = ["learner", "email"]

# What people put between ticks, and the ".0" that a script adds to the numbers of a column with gaps.
FILLER = re.compile(r"(?<=\d)[.,]0+$|[\s,;|+&'\"()\[\].]")
WORDS = {"TRUE": "T", "FALSE": "F"}
# Several letters with one of these are far likelier to be a word, such as NA, than the ticks of so long a question.
WORD = re.compile(r"(?=..).*[M-Z]")


@dataclass
class ListedItem:
    name: str
    text: str
    area: str
    right: str
    # As the key lists them, or nothing.
    stated_options: str
    # One for each learner.
    answers: list[str] = field(default_factory=list)

    def key(self, scheme: Scheme) -> Key:
        """It is multi-select if the key, or any learner, ticks more than one option."""
        given = {self.right, *self.answers}
        letters = self.stated_options or sorted(set("".join(given)))
        options = tuple(
            Option(letter, _("Option %(letter)s") % {"letter": letter}, letter in self.right) for letter in letters
        )
        return Key(Style.MULTI if max(map(len, given)) > 1 else Style.SINGLE, options, scheme)


@dataclass(frozen=True)
class Exam:
    items: list[ListedItem]
    # One for each row. A row that names nobody has an empty name.
    learners: list[Person]
    # The number of each learner's row.
    learner_rows: list[int] = field(compare=False)
    # The numbers of the rows that repeat the key, and were left out.
    key_rows: list[int]

    @property
    def areas(self) -> list[str]:
        return list(dict.fromkeys(item.area for item in self.items if item.area))

    @property
    def notes(self) -> list[str]:
        key_notes = [_("Row %(row)s repeats the key, and is left out.") % {"row": row} for row in self.key_rows]
        return [*key_notes, *filter(None, [self.absence_note])]

    @property
    def absence_note(self) -> str:
        """A row with no response may be someone who was absent, or a note under the table."""
        rows = zip(self.learners, *(item.answers for item in self.items), strict=True)
        if not (names := [person.name for person, *answers in rows if not any(answers)]):
            return ""
        if not names[0]:
            return _("Rows with no response at all: %(count)s. Each counts as a learner who scored 0.") % {
                "count": grouped(len(names))
            }
        return _(
            "Rows with no response at all: %(count)s, starting with %(names)s. Each counts as a learner who scored 0."
        ) % {"count": grouped(len(names)), "names": quoted(names[0])}


def read_exam(key: Source, responses: Source, blank: str = "", *, allows_namesakes: bool = False) -> Exam:
    """Read both tables. `blank` is a text that stands for no answer.

    `allows_namesakes` accepts rows that share a name and have no address, for a caller that asks who they are.
    """
    items = _read_key(key, _cleaned(blank))
    learners: dict[object, tuple[Person, int]] = {}
    key_rows = []
    understood: list[dict[str, str]] = [{} for _ in items]
    for row in read_table(responses, [item.name for item in items], ABOUT_THE_LEARNER, keeps_others=True):
        if not learners:
            _check_columns(row, items, key)
        if (len(learners) + 1) * len(items) > MOST_RESPONSES:
            raise row.problem(
                _("there are more than %(most)s responses. Split the table.") % {"most": grouped(MOST_RESPONSES)}
            )
        if is_key_label(row.optional("learner", 254)) and not row.optional("email", 254):
            _check_key_row(row, items, key)
            key_rows.append(row.number)
            continue
        _add_learner(row, learners, allows_namesakes)
        for item, known in zip(items, understood, strict=True):
            if (cell := row.cells[item.name]) not in known:
                known[cell] = "" if _cleaned(cell) in ("", _cleaned(blank)) else _response(row, item)
            item.answers.append(known[cell])
    if not learners:
        raise FileProblem(responses.name, _("there are no responses under the header."))
    for item in items:
        if len(item.key(Scheme.ALL_OR_NOTHING).options) > MOST_OPTIONS:
            raise FileProblem(
                responses.name,
                _("%(name)s has more than %(most)s options.") % {"name": quoted(item.name), "most": MOST_OPTIONS},
            )
    return Exam(
        items,
        [person for person, number in learners.values()],
        [number for person, number in learners.values()],
        key_rows,
    )


def _read_key(source: Source, blank: str) -> list[ListedItem]:
    items: dict[str, ListedItem] = {}
    areas: dict[str, str] = {}
    for row in read_table(source, ["item", "key"], ["area", "options", "question"]):
        name = row.required("item")
        if plain_heading(name) in items or plain_heading(name) in ["", *ABOUT_THE_LEARNER]:
            raise row.problem(
                _("the item %(name)s is repeated, or can't be told from another column.") % {"name": quoted(name)}
            )
        if len(items) == MOST_ITEMS:
            raise row.problem(_("an exam can have at most %(most)s items.") % {"most": MOST_ITEMS})
        if not _cleaned(row.optional("key")):
            raise row.problem(_("the item %(name)s has no key.") % {"name": quoted(name)})
        if _cleaned(row.optional("key")) == blank:
            raise row.problem(
                _("the key of %(name)s is the text that was given for no answer.") % {"name": quoted(name)}
            )
        options = _letters(row, "options", _("the list of options"))
        right = _ticks(row, "key", _("the key of %(name)s") % {"name": quoted(name)}, options)
        area = clean_text(row.optional("area", 80))
        area = areas.setdefault(fold_text(area), area)
        if len(areas.keys() - {""}) > MOST_AREAS:
            raise row.problem(_("an exam can have at most %(most)s areas.") % {"most": MOST_AREAS})
        items[plain_heading(name)] = ListedItem(
            name, row.optional("question", LONGEST_QUESTION) or name, area, right, options
        )
    if not items:
        raise FileProblem(source.name, _("there are no items under the header."))
    return list(items.values())


def _check_columns(row: Row, items: list[ListedItem], key: Source) -> None:
    known = {*ABOUT_THE_LEARNER, *(item.name for item in items)}
    if unknown := [column for column in row.cells if column not in known]:
        raise FileProblem(
            row.file,
            _(
                "the column %(unknown)s has no key in %(name)s. Add its key, remove it, or name it learner if it "
                "holds the learners' names."
            )
            % {"unknown": quoted(unknown[0]), "name": key.name},
        )


def _check_key_row(row: Row, items: list[ListedItem], key: Source) -> None:
    """Raise `FileProblem` unless `row` has the right answer to every item."""
    for item in items:
        if sorted(_cleaned(row.cells[item.name])) != sorted(item.right):
            raise row.problem(
                _(
                    "%(name)s seems to be a key, but differs from %(file)s at %(item)s. Correct or remove the row. "
                    "If it is a learner, give their full name."
                )
                % {"name": quoted(row.cells["learner"]), "file": key.name, "item": quoted(item.name)}
            )


def _add_learner(row: Row, learners: dict[object, tuple[Person, int]], allows_namesakes: bool) -> None:
    name, email = clean_text(row.optional("learner", 254)), normalize_email(row.optional("email", 254))
    if email and not is_address(email):
        raise row.problem(_("%(email)s is not an e-mail address.") % {"email": quoted(email)})
    identity = email or ("" if allows_namesakes else fold_text(name)) or row.number
    if identity in learners:
        raise row.problem(
            _(
                "%(name)s is also in row %(learners)s. Keep one row, or give namesakes their addresses in an "
                "email column."
            )
            % {"name": quoted(email or name), "learners": learners[identity][1]}
        )
    learners[identity] = (Person(name or email, email), row.number)


def _cleaned(cell: str) -> str:
    text = FILLER.sub("", normalize_text(cell).upper())
    return WORDS.get(text, text)


def _letters(row: Row, column: str, what: str) -> str:
    cell = row.optional(column)
    letters = _cleaned(cell)
    if not re.fullmatch(r"[A-Z0-9]*", letters) or len(set(letters)) < len(letters):
        raise row.problem(
            _("%(what)s is %(cell)s. Write each option once, as one letter or digit, as in BD.")
            % {"what": what, "cell": quoted(cell)}
        )
    return letters


def _ticks(row: Row, column: str, what: str, options: str) -> str:
    letters = _letters(row, column, what)
    if options and not set(letters) <= set(options):
        raise row.problem(
            _("%(what)s is %(cells)s, and its options are %(options)s.")
            % {"what": what, "cells": quoted(row.cells[column]), "options": ", ".join(options)}
        )
    if not options and WORD.match(letters):
        raise row.problem(
            _(
                "%(what)s is %(cells)s, which looks like a word. If it means no answer, give it as the blank "
                "text. If it is ticks, list the item's options in the key."
            )
            % {"what": what, "cells": quoted(row.cells[column])}
        )
    return "".join(sorted(letters, key=options.index if options else None))


def _response(row: Row, item: ListedItem) -> str:
    what = _("the response to %(name)s") % {"name": quoted(item.name)}
    ticks = _ticks(row, item.name, what, item.stated_options)
    if len(ticks) > 1 and ticks.isdigit() and len(item.right) == 1 and not item.stated_options:
        raise row.problem(
            _(
                "%(what)s is %(cells)s, which could be one option or several. Options are single letters or "
                "digits: list them in the key."
            )
            % {"what": what, "cells": quoted(row.cells[item.name])}
        )
    return ticks
