"""The edits that a key may take once learners have started: none may lose a tick, or change what a tick means.

An answer names its options by letter, so a letter stays with its option for good, and is never given to another.
"""

from collections.abc import Sequence
from functools import cached_property
from string import ascii_uppercase

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from mcq.engine.keys import Key, Option, Style
from mcq.key_history import KeyHistory
from mcq.models import KeyVersion
from tutormark.courses.models import Attempt


def match_options(old_options: Sequence[Option], rows: Sequence[tuple[str, str]]) -> list[Option | None]:
    """Return the old option that each row, a (letter, text) pair, continues, or None for a new option.

    A row with an old option's words is that option, moved. Any other row rewords the option that has its letter.
    """
    unmatched = {option.letter: option for option in old_options}
    matches: list[Option | None] = []
    for letter, text in rows:
        equal_letters = [option.letter for option in unmatched.values() if option.text.split() == text.split()]
        matches.append(
            unmatched.pop(letter if letter in equal_letters else equal_letters[0]) if equal_letters else None
        )
    return [match or unmatched.pop(letter, None) for match, (letter, _text) in zip(matches, rows, strict=True)]


class OptionEditValidator:
    """Checks an edit of the current `version` against the question's answers, examples and open papers."""

    def __init__(self, version: KeyVersion) -> None:
        self.question, self.old_key = version.question, version.key
        self.attempts: QuerySet[Attempt] = self.question.assessment.attempts.all()

    @cached_property
    def is_in_use(self) -> bool:
        return self.attempts.exists() or self.question.examples.exists()

    @cached_property
    def _history(self) -> KeyHistory:
        return KeyHistory([self.question.pk])

    @cached_property
    def _given_keys(self) -> list[Key]:
        """The keys that learners on this site may have been shown: those since the first attempt began."""
        first_attempt = self.attempts.filter(is_uploaded=False).first()
        if first_attempt is None:
            return []
        start_time = first_attempt.started_at or first_attempt.submitted_at
        return [version.key for version in self._history.get_versions_since(self.question.pk, start_time)]

    def assign_letters(self, matches: Sequence[Option | None]) -> list[str]:
        """Return a letter for each result of `match_options`."""
        used = {letter for version in self._history.get_versions(self.question.pk) for letter in version.key.letters}
        free_letters = [letter for letter in ascii_uppercase if letter not in used]
        if matches.count(None) > len(free_letters):
            raise ValidationError(_("This question has used all its letters, so it can't take another option."))
        return [match.letter if match else free_letters.pop(0) for match in matches]

    def validate(self, key: Key) -> None:
        """Raise `ValidationError` if `key`, whose letters are from `assign_letters`, may not replace the old one."""
        if self.attempts.exists():
            self._validate_style(key)
            self._validate_rewordings(key)
        self._validate_removals(key)
        if any(
            _can_earn_full_marks(given, self.old_key) > _can_earn_full_marks(given, key) for given in self._given_keys
        ):
            raise _build_refusal(
                _("Learners who have already started could not give the answer that this key asks for.")
            )

    def _validate_style(self, key: Key) -> None:
        if key.style == Style.TRUE_FALSE and _get_words(key) != _get_words(self.old_key):
            raise _build_refusal(_("Learners have started, so this question can't become true or false."))
        if self.old_key.is_multi and not key.is_multi:
            # An uploaded exam's style is inferred from its answers, so a tutor must be able to correct it.
            responses = self.question.responses.filter(attempt__is_uploaded=False).alias(tick_count=Length("text"))
            if self._has_open_papers() or responses.filter(tick_count__gt=1).exists():
                raise _build_refusal(_("Learners were asked to choose all that apply, and would lose their ticks."))

    def _validate_rewordings(self, key: Key) -> None:
        old_options = {option.letter: option for option in self.old_key.options}
        for option in key.options:
            old_option, words = old_options.get(option.letter), option.text.split()
            if old_option and old_option.text.split() == words:
                continue
            if old_option and old_option.is_right != option.is_right:
                message = _(
                    "Learners have started, so “%(text)s” can't become another option. If the new words mean the "
                    "same, save them first, and then correct the key."
                )
                raise ValidationError(message % {"text": old_option.text})
            for given_words in map(_get_words, self._given_keys):
                if given_words.get(option.letter, words) != words and words in given_words.values():
                    raise _build_refusal(_("Learners were given “%(text)s” as another option.") % {"text": option.text})

    def _validate_removals(self, key: Key) -> None:
        removed_options = [option for option in self.old_key.options if option.letter not in key.letters]
        if not removed_options:
            return
        selections = self.question.responses.values_list("text").union(self.question.examples.values_list("ticked"))
        selected_letters = {letter for (selection,) in selections for letter in selection}
        for option in removed_options:
            if option.letter in selected_letters:
                raise ValidationError(_("“%(text)s” has been chosen, so it can't be removed.") % {"text": option.text})
        if self._has_open_papers():
            message = _("A learner is still answering and may choose “%(text)s”, so it can't be removed yet.")
            raise ValidationError(message % {"text": removed_options[0].text})

    def _has_open_papers(self) -> bool:
        return self.attempts.filter(state=Attempt.State.DRAFT).exists()


def _get_words(key: Key) -> dict[str, list[str]]:
    return {option.letter: option.text.split() for option in key.options}


def _can_earn_full_marks(given_key: Key, key: Key) -> bool:
    """Return whether a learner who is shown `given_key` can tick what `key` asks for."""
    right_letters, given_letters = set(key.right), set(given_key.letters)
    if not key.is_multi:
        return bool(right_letters & given_letters)
    return right_letters <= given_letters and (given_key.is_multi or len(right_letters) == 1)


def _build_refusal(reason: str) -> ValidationError:
    advice = _("Drop this question and add a new one instead.")
    return ValidationError(f"{reason} {advice}")
