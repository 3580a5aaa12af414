from django import forms
from django.utils.translation import gettext_lazy as _

ENCODINGS = [
    ("", _("Detect it")),
    ("windows-1252", _("Western European (Windows)")),
    ("mac-roman", _("Western European (Mac)")),
    ("cp850", _("Western European (DOS)")),
    ("windows-1250", _("Central European (Windows)")),
    ("windows-1257", _("Baltic (Windows)")),
    ("windows-1254", _("Turkish (Windows)")),
    ("windows-1251", _("Cyrillic (Windows)")),
    ("windows-1253", _("Greek (Windows)")),
    ("windows-1255", _("Hebrew (Windows)")),
    ("windows-1256", _("Arabic (Windows)")),
    ("windows-1258", _("Vietnamese (Windows)")),
    ("cp874", _("Thai (Windows)")),
    ("cp932", _("Japanese (Shift JIS)")),
    ("cp949", _("Korean (Windows)")),
    ("gb18030", _("Simplified Chinese (GB)")),
    ("big5hkscs", _("Traditional Chinese (Big5)")),
]


class EncodingField(forms.ChoiceField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Encoding"),
            choices=ENCODINGS,
            required=False,
            help_text=_("Change it only if a preview showed wrong accents or letters."),
        )
