"""Adding the people of a table to a course, as learners."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from tutormark.courses import people
from tutormark.courses.learner_resolution import LearnerResolver
from tutormark.courses.models import Course, Membership, Role
from tutormark.courses.pasted_people import MOST_PEOPLE
from tutormark.courses.person import Person
from tutormark.courses.refusal import Refused
from tutormark.exchange.contents import Problem
from tutormark.exchange.responses import learners
from tutormark.exchange.responses.columns import Export
from tutormark.files.problems import grouped
from tutormark.jobs.running import Run

BATCH = 1000


@dataclass
class Roster:
    resolver: LearnerResolver
    # By row. Several rows may have one member.
    rows: dict[int, Membership]
    unreadable: list[Problem]
    notes: list[Problem]

    @property
    def members(self) -> list[Membership]:
        return list({id(member): member for member in self.rows.values()}.values())

    @property
    def added(self) -> int:
        return sum(member.pk is None for member in self.members)

    @property
    def known(self) -> int:
        return len(self.members) - self.added

    def is_complete(self, choices: Mapping[str, str]) -> bool:
        return not self.resolver.unanswered


def plan(
    export: Export, course: Course, about: learners.About, choices: Mapping[str, str], run: Run | None = None
) -> Roster:
    listed: dict[int, Person] = {}
    unreadable, notes = [], []
    for row in export.rows:
        try:
            person = learners.person_in(about, row)
        except Refused as reason:
            unreadable.append(Problem.in_row(row, reason))
            continue
        if person is None:
            notes.append(Problem.in_row(row, _("It names nobody, and is left out.")))
        elif learners.is_staff(about, row):
            notes.append(
                Problem.in_row(
                    row, _("%(name)s is staff, and is left out. Invite them under People.") % {"name": person.name}
                )
            )
        else:
            listed[row] = person
    resolver = LearnerResolver(course, listed, run)
    resolver.resolve(choices)
    members = {}
    for row, member in resolver.members.items():
        if member.is_removed:
            notes.append(
                Problem.in_row(row, _("%(member)s was removed from the course, and stays out.") % {"member": member})
            )
        else:
            members[row] = member
    return Roster(resolver, members, unreadable, notes)


def store(roster: Roster, course: Course, run: Run, *, invites: bool) -> int:
    """Says how many invitations were sent. Nobody whose invitation is still open gets another."""
    invited = set(people.open_invitations().filter(course=course).values_list("email", flat=True))
    unasked = [each for each in roster.members if each.email and not each.user_id and each.email not in invited]
    if invites and len(unasked) > MOST_PEOPLE:
        raise Refused(_("Invite at most %(most)s people at a time.") % {"most": grouped(MOST_PEOPLE)})
    rows = [row for row in roster.rows if row > run.job.notes.get("last_roster_row", 0)]
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        with run.batch():
            roster.resolver.save_members(batch)
            course.members.filter(pk__in=[roster.rows[row].pk for row in batch]).update(is_on_roster=True)
            run.note(last_roster_row=batch[-1])
    if not invites:
        return 0
    return len(people.invite(course, [Person(each.name[:200], each.email) for each in unasked], Role.LEARNER))
