"""The engine's words in the reader's language. Marks, reports and the API keep them in English."""

from django.utils.translation import gettext_noop

from tutormark.languages.phrasebook import Phrasebook

PHRASES = Phrasebook(
    # Instructions and reports.
    gettext_noop("Move “%(control)s”."),
    gettext_noop("Set “%(control)s” to %(value)s."),
    gettext_noop("Confirm that “%(control)s” is at %(value)s."),
    gettext_noop("Tidy up"),
    gettext_noop("Lab session under way."),
    gettext_noop("Lab session finished."),
    gettext_noop("Steps missed or not quite right"),
    gettext_noop("Steps out of order"),
    gettext_noop("Time"),
    gettext_noop("Not put back"),
    gettext_noop("%(step)s: not done"),
    gettext_noop("%(step)s: %(share)s right"),
    gettext_noop("“%(step)s” came before “%(other)s”"),
    gettext_noop("%(taken)s against %(allowed)s allowed"),
    gettext_noop("%(control)s: left out"),
    gettext_noop("%(control)s: put back"),
    gettext_noop("%(control)s: %(value)s, confirmed"),
    # Calibration.
    gettext_noop("Low"),
    gettext_noop("Medium"),
    gettext_noop("High"),
    gettext_noop("Monotone"),
    gettext_noop("First guess"),
    gettext_noop("Genetic, flat"),
    gettext_noop("Genetic, hierarchical"),
    gettext_noop("The first guess"),
    gettext_noop("%(method_phrase)s, from calibration %(number)s"),
    gettext_noop("Network F3"),
    gettext_noop("Network F4"),
    gettext_noop("Network H4"),
    gettext_noop("Resubstitution"),
    gettext_noop("Cross-validation"),
    gettext_noop("By expert: resubstitution"),
    gettext_noop("By expert: cross-validation"),
    gettext_noop("Leave one expert out"),
    gettext_noop("Leave one level out"),
    gettext_noop("A bend: a quarter of the work earns %(quarter)s, half %(half)s and three quarters %(most)s."),
    gettext_noop("Partial credit: a step that is half right earns %(share)s of its weight."),
    gettext_noop("An interaction: without %(first_phrase)s, %(second_phrase)s loses %(share)s of its credit."),
    gettext_noop("all other work"),
    gettext_noop("The weakest group alone decides %(share)s of the score."),
    gettext_noop("Calibrating needs at least %(fewest)s sessions with an expert's score, and there is 1."),
    gettext_noop("Calibrating needs at least %(fewest)s sessions with an expert's score, and there are %(number)s."),
)


def worded(sentence: object) -> str:
    return PHRASES.translate(str(sentence))
