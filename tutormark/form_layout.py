"""Gives every form Bootstrap's look, so that no form has to name a CSS class."""

import html
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest
from django.utils.safestring import mark_safe

PLAIN_BOXES = {forms.TextInput.template_name, forms.NumberInput.template_name, forms.HiddenInput.template_name}


class BootstrapField(forms.BoundField):
    def build_widget_attrs(self, attrs: dict, widget: forms.Widget | None = None) -> dict:
        widget = widget or self.field.widget
        if isinstance(widget, forms.CheckboxInput):
            look = "form-check-input"
        elif isinstance(widget, forms.RadioSelect):
            look = "choices"
        else:
            look = "form-select" if isinstance(widget, forms.Select) else "form-control"
        return {**super().build_widget_attrs(attrs, widget), "class": f"{look} is-invalid" if self.errors else look}


class BootstrapRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
    bound_field_class = BootstrapField

    def render(self, template_name: str, context: dict[str, Any], request: HttpRequest | None = None) -> str:
        """Django draws each box with three templates, which is most of the time of a form that has hundreds."""
        if template_name not in PLAIN_BOXES:
            return super().render(template_name, context, request)
        widget = context["widget"]
        attrs = {"type": widget["type"], "name": widget["name"], "value": widget["value"], **widget["attrs"]}
        written = (
            name if value is True else f'{name}="{html.escape(str(value))}"'
            for name, value in attrs.items()
            if value is not None and value is not False
        )
        return mark_safe(f"<input {' '.join(written)}>")
