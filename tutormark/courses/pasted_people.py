"""Reading a list of people as it is pasted from a spreadsheet, an address line or a note."""

import re
from itertools import takewhile

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tutormark.courses.person import Person, is_address
from tutormark.text import clean_text, fold_text

MOST_PEOPLE = 2000
SEPARATORS = re.compile(r"""[\s,;:<>"“”()|]+""")
LIST_NUMBER = re.compile(r"\d+\.?")
HEADINGS = {"email", "e-mail", "mail"}


def read_people(text: str) -> list[Person]:
    people: dict[str, Person] = {}
    lines = [_words(line) for line in text.splitlines()]
    start = _end_of_header(lines)
    for number, words in enumerate(lines[start:], start=start + 1):
        if words and not _has_address(words):
            raise ValidationError(_("Line %(number)s has no e-mail address.") % {"number": number})
        for name, address in _named_addresses(words):
            email = address.lower().strip("'.")
            if not is_address(email):
                problem = _("Line %(number)s: “%(text)s” is not an e-mail address.")
                raise ValidationError(problem % {"number": number, "text": address[:80]})
            people.setdefault(email, Person(name[:200], email))
    if not people:
        raise ValidationError(_("The list has no e-mail address."))
    if len(people) > MOST_PEOPLE:
        raise ValidationError(_("Invite at most %(number)s people at a time.") % {"number": intcomma(MOST_PEOPLE)})
    return list(people.values())


def _words(line: str) -> list[str]:
    """Bullets, rules and numbering are no part of a name."""
    return [
        word
        for word in SEPARATORS.split(clean_text(line))
        if word != "mailto" and any(map(str.isalnum, word)) and not LIST_NUMBER.fullmatch(word)
    ]


def _has_address(words: list[str]) -> bool:
    return any("@" in word for word in words)


def _end_of_header(lines: list[list[str]]) -> int:
    """How many lines go to a title and a row of headings, if there is such a row above the first address."""
    above = takewhile(lambda words: not _has_address(words), lines)
    headers = (number for number, words in enumerate(above, start=1) if HEADINGS & set(map(fold_text, words)))
    return next(headers, 0)


def _named_addresses(words: list[str]) -> list[tuple[str, str]]:
    """A lone address is named by the rest of its line. Each of several is named by the words before it."""
    places = [place for place, word in enumerate(words) if "@" in word]
    if len(places) == 1:
        return [(" ".join(word for word in words if "@" not in word), words[places[0]])]
    starts = [0, *(place + 1 for place in places)]
    return [(" ".join(words[start:place]), words[place]) for start, place in zip(starts, places, strict=False)]
