"""The demo's course and people, all made up. Each kind of question adds its own samples."""

from collections.abc import Callable

from django.contrib.auth.hashers import make_password
from django.db import transaction

from tutormark.accounts.models import User
from tutormark.courses.kinds import KINDS, Demo
from tutormark.courses.models import Course, Role

TITLE = "Biology lab skills (model-written sample)"
AREAS = ["Lab safety", "Microscopy", "Cells", "Experimental design"]
ACCOUNTS = [Role.TUTOR.value, Role.EXPERT.value, Role.LEARNER.value]
CLASSMATES = 8


def load(generated_answers: int, say: Callable[[str], object]) -> None:
    """All or nothing, so a start that was interrupted begins again. What a visitor did since is kept."""
    if not User.objects.exists():
        say("Loading the sample course and pre-marking its answers…")
        with transaction.atomic():
            _create_people()
            for kind in KINDS.values():
                kind.add_samples(_demo())
    if generated_answers > 0:
        say(f"Adding {generated_answers:,} generated answers…")
        with transaction.atomic():
            next(iter(KINDS.values())).add_marked_answers(_demo(), generated_answers)


def set_password(password: str) -> None:
    User.objects.filter(username__in=ACCOUNTS).update(password=make_password(password), pinned_session_hash="")


def _create_people() -> None:
    course = Course.objects.create(title=TITLE)
    for name in AREAS:
        course.areas.create(name=name)
    for role in ACCOUNTS:
        user = User.objects.create_user(role, f"{role}@example.org", name=f"Demo {role}")
        course.members.create(user=user, role=role, name=user.name, email=user.email)
    for number in range(1, CLASSMATES + 1):
        course.members.create(role=Role.LEARNER, name=f"Sample learner {number}", email=f"sample{number}@example.org")


def _demo() -> Demo:
    course = Course.objects.earliest("pk")
    return Demo(
        course=course,
        tutor=User.objects.get(username=Role.TUTOR),
        learner=course.members.get(user__username=Role.LEARNER),
        classmates=list(course.members.filter(user=None).order_by("pk")[:CLASSMATES]),
        areas={area.name: area for area in course.areas.all()},
    )
