"""Choosing one learner, in a course that may have thousands."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from tutormark.courses.models import Course, Membership, Role

MOST_LISTED = 200


def _learners(course: Course) -> QuerySet[Membership]:
    return course.members.filter(role=Role.LEARNER, is_removed=False, is_anonymous=False)


def menu(course: Course, search: str = "", *, is_required: bool) -> dict[str, Any]:
    """For `learner_menu.html`."""
    learners = _learners(course)
    for word in search.replace("\0", "").split()[:5]:
        learners = learners.filter(name__icontains=word[:100])
    found = list(learners.order_by(Lower("name"), "pk").values_list("pk", "name")[: MOST_LISTED + 1])
    return {
        "course": course,
        "search": search.strip(),
        "learners": found[:MOST_LISTED],
        "has_more": len(found) > MOST_LISTED,
        "is_required": is_required,
    }


class LearnerMenu(forms.Select):
    """With too many to list, it has a box that narrows them."""

    template_name = "labscore/learner_menu.html"

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course = course

    def use_required_attribute(self, initial: Any) -> bool:
        return False

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return {"name": name, "attrs": attrs, **menu(self.course, is_required=self.is_required)}


class LearnerField(forms.ModelChoiceField):
    def __init__(self, course: Course, *, required: bool = True) -> None:
        super().__init__(_learners(course), label=_("Learner"), widget=LearnerMenu(course), required=required)
