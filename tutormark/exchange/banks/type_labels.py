"""Display names for the question types that a bank can hold and the site cannot import."""

import re

from django.utils.translation import gettext_lazy as _

# By the identifier that Moodle XML, Canvas, Common Cartridge or QTI 2 uses.
TYPE_LABELS = {
    "associate": _("matching"),
    "calculated": _("calculated"),
    "calculatedmulti": _("calculated multiple choice"),
    "calculatedsimple": _("simple calculated"),
    "cloze": _("embedded answers (cloze)"),
    "composite": _("several questions in one"),
    "ddimageortext": _("drag and drop onto an image"),
    "ddmarker": _("drag and drop markers"),
    "ddmatch": _("drag and drop matching"),
    "ddwtos": _("drag and drop into text"),
    "gapMatch": _("drag and drop into text"),
    "gapselect": _("select missing words"),
    "hotspot": _("hot spot"),
    "hottext": _("select words in a text"),
    "match": _("matching"),
    "matching": _("matching"),
    "multianswer": _("embedded answers (cloze)"),
    "multichoiceset": _("all-or-nothing multiple choice"),
    "numerical": _("numerical"),
    "order": _("ordering"),
    "ordering": _("ordering"),
    "oumultiresponse": _("OU multiple response"),
    "pmatch": _("pattern match"),
    "random": _("random question from a category"),
    "randomsamatch": _("random short-answer matching"),
    "upload": _("file upload"),
}


def get_type_label(question_type: str) -> str:
    """Return the display name of `question_type`. An unlisted identifier is split into lower-case words."""
    return str(TYPE_LABELS.get(question_type) or re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", question_type).lower())
