"""One question of a file: what was read of it, and what the tutor must be told."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.courses.bank_questions import LONGEST_ANSWER, MOST_SHORT_ANSWERS, PLACES, BankQuestion, Type
from tutormark.courses.models import Question
from tutormark.exchange.banks import concepts
from tutormark.exchange.banks.markup import Files, Markup, no_files
from tutormark.exchange.banks.type_labels import get_type_label
from tutormark.files.problems import grouped, quoted

MOST_QUESTIONS = 5000
MOST_OPTIONS = 26
FEWEST_MARKS, MOST_MARKS = Decimal("0.01"), 9999

NUMBER = re.compile(r"[+-]?(\d{1,12}([.,]\d{0,30})?|[.,]\d{1,30})([eE][+-]?\d)?")
CONTEXT = re.compile(r"\$\w+\$")
NO_MARKS = gettext_lazy(
    "It is worth no marks, so it comes in as dropped: it is not asked until you give it marks and restore it."
)


class Malformed(Exception):
    """This is no question, and the message says what it lacks."""


class Skipped(Exception):
    """This is a question, but it can't be marked here as its source marks it."""


class TooMany(Exception):
    pass


@dataclass
class Entry:
    place: str
    markup: Markup
    # As `inspect` counts it. Empty for what is no question.
    type: str = ""
    question: BankQuestion | None = None
    notes: list[str] = field(default_factory=list)
    # The title of its quiz or pool, where the file has such.
    quiz: str = ""

    def skip(self, reason: str) -> None:
        self.question, self.notes = None, [skipped(reason)]


class Entries(list[Entry]):
    def read(self, place: str, name: str, build: Callable[[Entry], BankQuestion], files: Files = no_files) -> Entry:
        """Add what `build` makes of one question. It sets the entry's type as soon as it knows it."""
        if len(self) >= MOST_QUESTIONS:
            raise TooMany
        entry = Entry(
            f"{place} ({quoted(name)})" if name.strip().lower() not in ("", "question", place) else place, Markup(files)
        )
        self.append(entry)
        try:
            entry.question = _checked(build(entry), entry)
            entry.notes += entry.markup.losses
        except Malformed as reason:
            entry.type = ""
            entry.skip(str(reason))
        except Skipped as reason:
            entry.skip(str(reason))
        return entry

    def remark(self, place: str, note: str) -> None:
        """About the file, and no one question."""
        self.append(Entry(place, Markup(no_files), notes=[note]))


def skipped(reason: object) -> str:
    return _("Skipped: %(reason)s") % {"reason": reason}


def unsupported(entry: Entry, type: str) -> Skipped:
    entry.type = type
    if type in ("description", "text_only"):
        return Skipped(_("it is a text that asks nothing. Copy it into the instructions if the questions need it."))
    return Skipped(_("tutormark has no questions of the type %(type)s.") % {"type": quoted(get_type_label(type))})


def number(text: str, what: str) -> Decimal:
    figure = text.strip().replace("−", "-")
    if not NUMBER.fullmatch(figure) or abs(value := Decimal(figure.replace(",", "."))) > 10**12:
        raise Skipped(_("its %(what)s %(text)s is not a number.") % {"what": what, "text": quoted(text)})
    return value


def category_path(text: str) -> tuple[str, ...]:
    """Moodle doubles a slash that is part of a name. Its contexts and its `top` are no real categories."""
    names = [name.replace("//", "/").strip() for name in re.findall(r"(?:[^/]|//)+", text)]
    return tuple(name for name in names if name and name != "top" and not CONTEXT.fullmatch(name))


def checked_marks(marks: Decimal, entry: Entry) -> Decimal:
    if marks and not FEWEST_MARKS <= marks <= MOST_MARKS:
        raise Skipped(
            _("it is worth %(marks)s marks, and the range is %(fewest)s to %(most)s.")
            % {"marks": marks, "fewest": FEWEST_MARKS, "most": grouped(MOST_MARKS)}
        )
    if not (marks := marks.quantize(PLACES)):
        entry.notes.append(str(NO_MARKS))
    return marks


def _checked(question: BankQuestion, entry: Entry) -> BankQuestion:
    name = " ".join(question.name.split())
    if not question.text:
        if not name:
            raise Skipped(_("it has no text."))
        entry.notes.append(_("It has no text, so its title stands in."))
    if (length := max(len(question.text or name), len(question.explanation))) > Question.LONGEST:
        raise Skipped(
            _("its text or feedback has %(length)s characters, and the limit is %(most)s.")
            % {"length": grouped(length), "most": grouped(Question.LONGEST)}
        )
    if question.type != Type.ESSAY:
        _check_answers(question, entry)
        # An empty box that was left in the source's editor is no answer. Moodle, too, passes over it.
        question = replace(question, answers=tuple(answer for answer in question.answers if answer.text))
    elif fault := concepts.fault(question):
        entry.notes.append(_("Its notes for the marker are not kept. %(fault)s") % {"fault": fault})
        question = replace(question, concepts=(), full_weight=None, is_any_two=False)
    return replace(
        question,
        text=question.text or name,
        name=name[:200],
        marks=checked_marks(question.marks, entry),
        pictures=tuple(entry.markup.pictures),
        answers=tuple(replace(answer, share=answer.share.quantize(PLACES)) for answer in question.answers),
    )


def _check_answers(question: BankQuestion, entry: Entry) -> None:
    answers, is_choice = question.answers, question.type != Type.SHORT_ANSWER
    if is_choice and len(answers) < 2:
        raise Malformed(_("it needs at least two options."))
    if len(answers) > (most := MOST_OPTIONS if is_choice else MOST_SHORT_ANSWERS):
        raise Skipped(
            _("it has %(count)s answers, and the limit is %(most)s.") % {"count": grouped(len(answers)), "most": most}
        )
    if not any(answer.share >= PLACES for answer in answers):
        raise Skipped(_("none of its answers is marked as right."))
    if any(abs(answer.share) > 1 for answer in answers):
        raise Skipped(_("one of its answers is worth more than 100%, or less than -100%."))
    if any(len(text) > LONGEST_ANSWER for answer in answers for text in (answer.text, answer.feedback)):
        raise Skipped(
            _("one of its answers, or the feedback on it, has more than %(most)s characters.")
            % {"most": grouped(LONGEST_ANSWER)}
        )
    texts = [answer.text for answer in answers if answer.text]
    if len(texts) < 1 + is_choice or any(answer.share > 0 and not answer.text for answer in answers):
        raise Skipped(_("one of its answers has no words."))
    if is_choice and len(set(texts)) < len(texts):
        entry.notes.append(_("Some of its options have the same words. Correct them before you ask it."))
