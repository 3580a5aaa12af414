import pytest
from django import forms
from django.forms.renderers import DjangoTemplates
from django.test.html import parse_html
from django.utils.translation import gettext_lazy

from tutormark.form_layout import BootstrapRenderer


@pytest.mark.parametrize("widget", [forms.TextInput, forms.NumberInput, forms.HiddenInput])
@pytest.mark.parametrize("value", [None, 0, 1234.5, "\"><script>&amp;'"])
def test_a_box_is_drawn_as_django_draws_it(widget, value):
    box = widget({"placeholder": gettext_lazy("Name"), "title": '"<', "required": True, "disabled": False, "min": 0})
    ours, theirs = (box.render("a", value, renderer=each()) for each in (BootstrapRenderer, DjangoTemplates))
    assert parse_html(ours) == parse_html(theirs)
