from decimal import Decimal
from html import escape
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from tutormark.courses.totals import figure
from tutormark.files.grids import MOST_BYTES, check_size
from tutormark.files.problems import FileProblem


class FigureField(forms.DecimalField):
    """Shows 60 and not 60.00."""

    def prepare_value(self, value: Any) -> Any:
        return figure(value) if isinstance(value, Decimal) else value


class TextField(forms.CharField):
    """Browsers send each line break as two characters, though the person typed one."""

    def __init__(self, *, rows: int = 3, attrs: dict[str, Any] | None = None, **kwargs: Any) -> None:
        kwargs["widget"] = forms.Textarea({"rows": rows, "dir": "auto", **(attrs or {})})
        super().__init__(**kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # `maxlength` would cut pasted text short without a word.
        return {}


class QuickSelect(forms.Select):
    """For thousands of options, which would take seconds with a template each."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = "".join(
            f'<option value="{escape(str(key))}"{" selected" * (str(key) == str(value))}>{escape(str(label))}</option>'
            for key, label in self.choices
        )
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs | self.attrs), mark_safe(options))


class TableField(forms.FileField):
    widget = forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls", "data-most-bytes": MOST_BYTES})

    def clean(self, data: UploadedFile | None, initial: Any = None) -> UploadedFile:
        file = super().clean(data, initial)
        try:
            check_size(file.name, file.size)
        except FileProblem as problem:
            raise forms.ValidationError(str(problem)) from problem
        return file
