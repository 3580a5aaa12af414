"""Optimistic concurrency control: a save names the version that it replaces.

A version is a digest of the stored values, not a counter, so every writer changes it without having to know about it.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from django.db import transaction
from django.db.models import Model
from django.forms import BaseForm, BaseFormSet, BoundField
from django.http import HttpRequest, QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _

Forms = TypeVar("Forms", bound=Sequence[Any])


def compute_version(value: object) -> str:
    """Return a digest of `value`, which is serialized as JSON with `str` for any other type."""
    return hashlib.blake2b(json.dumps(value, sort_keys=True, default=str).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True)
class FieldGroup:
    """The unit of merging: one field, or a whole formset, whose rows cannot be matched by index across versions."""

    label: str
    rows: list[list[BoundField]]
    formset: BaseFormSet | None = None

    @property
    def version(self) -> str:
        return compute_version([[_serialize_value(field.value()) for field in row] for row in self.rows])

    @property
    def is_read_only(self) -> bool:
        return self.formset is None and self.rows[0][0].field.disabled

    def format_values(self) -> str:
        if self.formset is None:
            return _format_value(self.rows[0][0])
        return "\n".join(
            " · ".join(f"{_get_label(field)}: {_format_value(field)}" for field in row if field.value())
            for row in self.rows
        )

    def write_values(self, data: QueryDict) -> None:
        """Put the values into `data`, as a browser would post them."""
        forms = [] if self.formset is None else [self.formset.management_form, *self.formset]
        for field in [field for form in forms for field in form] or self.rows[0]:
            value = field.value()
            values = value if isinstance(value, list) else [value]
            data.setlist(field.html_name, [_serialize_value(item) for item in values])


@dataclass(frozen=True)
class Conflict:
    """A field group that was saved by someone else after the page was rendered."""

    label: str
    stored_text: str
    # None if this user left it unchanged.
    posted_text: str | None


class VersionedEdit(Generic[Forms]):
    """The forms of one editing page. Templates include forms/version.html, with this as `edit`.

    A stale POST is refused. `forms` then holds a three-way merge of the stored and the posted values, with the posted
    ones where both changed, so saving again reverts nothing that the user has not seen.
    """

    def __init__(self, data: QueryDict | None, build_forms: Callable[[QueryDict | None], Forms]) -> None:
        self.forms = build_forms(None)
        stored_groups = _group_fields(self.forms)
        self.version = urlencode({name: group.version for name, group in stored_groups.items()})
        self.conflicts: list[Conflict] = []
        if data is None:
            return
        self.forms = build_forms(data)
        if data.get("version", self.version) != self.version:
            merged_data = self._merge(data, stored_groups)
            self.forms = build_forms(merged_data)

    def _merge(self, data: QueryDict, stored_groups: dict[str, FieldGroup]) -> QueryDict:
        base_versions = QueryDict(str(data["version"])).dict()
        posted_groups = _group_fields(self.forms)
        merged_data = data.copy()
        for name, stored in stored_groups.items():
            posted, base_version = posted_groups[name], base_versions.get(name)
            if stored.version == base_version or (stored.version == posted.version and not stored.is_read_only):
                continue
            is_unchanged = stored.is_read_only or posted.version == base_version or not (base_version or name in data)
            if is_unchanged:
                stored.write_values(merged_data)
            posted_text = None if is_unchanged else posted.format_values()
            self.conflicts.append(Conflict(stored.label, stored.format_values(), posted_text))
        for name in sorted(base_versions.keys() - stored_groups.keys()):
            posted_text = _serialize_value(data.get(name))
            if compute_version([[posted_text]]) != base_versions[name]:
                self.conflicts.append(Conflict(_("Deleted since"), "", posted_text))
        return merged_data

    def is_valid(self) -> bool:
        # A list, so that every form is validated and shows its errors.
        return not self.conflicts and all([form.is_valid() for form in self.forms])  # noqa: C419

    @property
    def status_code(self) -> int:
        return 409 if self.conflicts else 200


@contextmanager
def begin_edit(
    request: HttpRequest, locked_row: Model, build_forms: Callable[[QueryDict | None], Forms]
) -> Iterator[VersionedEdit[Forms]]:
    """Yield the edit. For a POST, the block is one transaction that holds the lock on `locked_row`.

    `build_forms` takes the posted data or None, and must load its instances from the database on every call.
    """
    if request.method != "POST":
        yield VersionedEdit(None, build_forms)
        return
    with lock_row(locked_row):
        yield VersionedEdit(request.POST, build_forms)


@contextmanager
def lock_row(row: Model) -> Iterator[None]:
    """Run the block in a transaction that holds the lock on `row`. On SQLite, that is the database's write lock."""
    with transaction.atomic():
        list(type(row)._base_manager.select_for_update(no_key=True).filter(pk=row.pk).values_list("pk"))
        yield


def _group_fields(forms: Sequence[BaseForm]) -> dict[str, FieldGroup]:
    """Return the visible fields of `forms`, and the formsets that are their attributes, by name."""
    groups: dict[str, FieldGroup] = {}
    for form in forms:
        groups |= {field.html_name: FieldGroup(_get_label(field), [[field]]) for field in form.visible_fields()}
        for formset in (value for value in vars(form).values() if isinstance(value, BaseFormSet)):
            added_forms = [row for row in formset.extra_forms if row.is_bound and row.has_changed()]
            rows = [row.visible_fields() for row in [*formset.initial_forms, *added_forms]]
            groups[str(formset.prefix)] = FieldGroup(_get_label(formset.empty_form.visible_fields()[0]), rows, formset)
    return groups


def _get_label(field: BoundField) -> str:
    return str(capfirst(field.field.widget.attrs.get("aria-label", field.label)))


def _serialize_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else ""
    if isinstance(value, list):
        return ",".join(map(str, value))
    return "" if value is None else str(value).replace("\r\n", "\n").strip()


def _format_value(field: BoundField) -> str:
    if field.widget_type == "checkbox":
        return _("yes") if field.value() else _("no")
    text = _serialize_value(field.value())
    return next((str(label) for key, label in getattr(field.field, "choices", []) if str(key) == text), text)
