"""Finding every row that belongs to a learner. It follows the foreign keys, so a new model needs no entry here."""

from collections.abc import Sequence
from typing import Any

from django.db.models import PROTECT, Exists, ManyToOneRel, OuterRef, Q, QuerySet

from tutormark.courses.models import AbsorbedMembership, Course, Membership, Role
from tutormark.courses.portable import Table
from tutormark.lti.models import Seat
from tutormark.webhooks.models import Webhook


def learners_of(course: Course) -> QuerySet[Membership]:
    """With those who were removed, those who have no account, and staff who have a learner's work."""
    staff = course.members.filter(_has_learners_work(), role__in=[Role.EXPERT, Role.TUTOR])
    promoted = list(staff.values_list("pk", flat=True))
    return course.members.filter(Q(role=Role.LEARNER) | Q(pk__in=promoted)).select_related("user")


def learners_at(address: str) -> QuerySet[Membership]:
    """In every course."""
    found = Membership.objects.filter(Q(email__iexact=address) | Q(user__email__iexact=address))
    found = found.filter(Q(role=Role.LEARNER) | _has_learners_work())
    return found.select_related("course", "user").order_by("pk") if address else found.none()


def rows_of(members: Sequence[Membership], narrowed: Sequence[Table] = ()) -> dict[Any, QuerySet]:
    """By model, nearest first. A row that `narrowed` leaves out takes with it all that hangs on it."""
    only = {table.model: table.only for table in narrowed}
    found: dict[Any, QuerySet] = {Membership: Membership.objects.filter(pk__in=[member.pk for member in members])}
    for model in (queue := list(found)):
        for link in model._meta.get_fields(include_hidden=True):
            if isinstance(link, ManyToOneRel) and link.field.model not in found and not _is_work_as_staff(link):
                holder = link.field.model
                found[holder] = holder._base_manager.filter(
                    only.get(holder, Q()), **{f"{link.field.name}__in": found[model]}
                )
                queue.append(holder)
    return found


def own_rows(members: Sequence[Membership]) -> list[QuerySet]:
    """The rows that point straight at these members as learners. All the rest hang on them."""
    return [link.field.model._base_manager.filter(**{f"{link.field.name}__in": members}) for link in _links()]


def _links() -> list[ManyToOneRel]:
    fields = Membership._meta.get_fields(include_hidden=True)
    return [link for link in fields if isinstance(link, ManyToOneRel) and not _is_work_as_staff(link)]


def _has_learners_work() -> Q:
    """Everyone who comes from an LMS has a seat, and anyone can have been on a roster, so those say nothing."""
    links = [link.field for link in _links() if link.field.model not in (Seat, AbsorbedMembership)]
    return Q(
        *(Exists(each.model._base_manager.filter(**{each.name: OuterRef("pk")})) for each in links), _connector=Q.OR
    )


def _is_work_as_staff(link: ManyToOneRel) -> bool:
    """A learner may once have been an expert or a tutor, and what they did then is about other people."""
    return link.field.model is Webhook or (link.model is Membership and link.on_delete is PROTECT)
