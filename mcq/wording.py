"""Keys and schemes in a teacher's words."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from mcq.engine.judge import OVERALL
from mcq.engine.keys import Key, Option, Style
from mcq.engine.schemes import Scheme, share
from mcq.models import KeyVersion
from tutormark.courses.filters import percentage
from tutormark.courses.models import Question
from tutormark.languages.phrasebook import Phrasebook

STYLES = {
    Style.SINGLE: gettext_lazy("Choose one"),
    Style.MULTI: gettext_lazy("Choose all that apply"),
    Style.TRUE_FALSE: gettext_lazy("True or false"),
}
SCHEMES = {
    Scheme.ALL_OR_NOTHING: (
        gettext_lazy("All or nothing"),
        gettext_lazy("Only exactly the right ticks earn anything."),
    ),
    Scheme.NET_CORRECT: (gettext_lazy("Right minus wrong"), gettext_lazy("Each wrong tick cancels a right one.")),
    Scheme.COVERAGE: (
        gettext_lazy("Coverage"),
        gettext_lazy("The share of right options found, times the share of ticks that are right."),
    ),
    Scheme.EACH_ANSWER: (
        gettext_lazy("Each option counts"),
        gettext_lazy("Each option earns its part for being rightly ticked or left."),
    ),
    Scheme.FRACTIONS: (
        gettext_lazy("Fractions, as in Moodle"),
        gettext_lazy("Each tick adds or takes away a share, which you can set."),
    ),
}
TRUTHS = Phrasebook(gettext_noop("True"), gettext_noop("False"))
FLAGS = Phrasebook(
    gettext_noop("Stronger learners chose %(letter)s: check the key."),
    gettext_noop("Stronger learners did worse on it: check the key."),
    gettext_noop("Stronger learners did worse on it: check how it is marked."),
    gettext_noop("Nearly everyone got it right, so it tells you little."),
    gettext_noop("Hardly anyone got it right: check the wording, and that it was taught."),
    gettext_noop("It hardly tells stronger learners from weaker ones: check the wording."),
)
# Of five options A, B and C are right. The answers have two of them, two and a wrong one, and every option.
WORKED_OPTIONS, WORKED_RIGHT, WORKED_ANSWERS = "ABCDE", "ABC", ["AB", "ABD", "ABCDE"]


def worked_example(scheme: Scheme) -> list[str]:
    return [percentage(share(scheme, WORKED_OPTIONS, set(WORKED_RIGHT), set(each))) for each in WORKED_ANSWERS]


def criteria(question: Question) -> dict[str, str]:
    """The name of each thing that an answer to it has a score for."""
    return {OVERALL: _("Overall")} | {
        str(row.area_id): row.area.name for row in question.relevances.select_related("area")
    }


def describe(version: KeyVersion, area_names: Mapping[str, str]) -> dict[str, str]:
    key, style = version.key, str(STYLES[version.key.style])
    return {
        _("Answering"): _("%(style)s, in shuffled order") % {"style": style} if key.shuffles else style,
        _("Options"): "\n".join(f"{option.letter}. {option.text}" for option in options_of(key)),
        _("Key"): joined(key.right, needs_all=key.is_multi),
        _("Scheme"): "GPNN, " + str(version.proposal).lower() if version.proposal else scheme_name(key),
        _("Values"): "\n".join(_values(option, area_names) for option in key.options if option.values),
        _("Feedback"): "\n".join(f"{option.letter}. {option.feedback}" for option in key.options if option.feedback),
    }


def options_of(key: Key) -> list[Option]:
    """True and False are stored in English, as question banks have them."""
    if key.style != Style.TRUE_FALSE:
        return list(key.options)
    return [replace(option, text=TRUTHS.translate(option.text)) for option in key.options]


def joined(parts: Iterable[str], *, needs_all: bool) -> str:
    return (_(" and ") if needs_all else _(" or ")).join(parts)


def scheme_name(key: Key) -> str:
    return str(SCHEMES[key.scheme][0]) if key.is_multi else ""


def ticked_options(key: Key, ticked: str) -> str:
    return "\n".join(f"{option.letter}. {option.text}" for option in options_of(key) if option.letter in ticked)


def _values(option: Option, area_names: Mapping[str, str]) -> str:
    names = {OVERALL: _("overall"), **area_names}
    return f"{option.letter}. " + ", ".join(
        f"{names[each]} {value}" for each, value in option.values.items() if each in names
    )
