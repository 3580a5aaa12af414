"""What waits for a course's staff in its lab."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Count, Exists, OuterRef
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from labscore import judging, rules_upgrade
from labscore.models import ExpertScore, ExtraTime, Procedure
from tutormark.courses.kinds import Todo
from tutormark.courses.models import Membership, Role


def sessions_to_score(members: Sequence[Membership]) -> Iterator[Todo]:
    experts = [member for member in members if member.role == Role.EXPERT]
    course_ids = [member.course_id for member in experts]
    procedures = Procedure.objects.filter(course__in=course_ids).exclude_superseded().in_bulk()
    finished = judging.finished(*procedures.values())
    waiting = finished.exclude(Exists(ExpertScore.objects.filter(session=OuterRef("pk"), member__in=experts)))
    for pk, count in waiting.values_list("procedure").annotate(Count("pk")).order_by("procedure"):
        words = ngettext("%(number)s lab session to score", "%(number)s lab sessions to score", count)
        need, url = words % {"number": intcomma(count)}, reverse("lab-queue", args=[pk])
        yield Todo(procedures[pk].course_id, need, str(procedures[pk]), _("Score them"), url)


def requests_for_time(members: Sequence[Membership]) -> Iterator[Todo]:
    taught = [member.course_id for member in members if member.is_tutor]
    asked = ExtraTime.objects.filter(learner__is_removed=False, grant="")
    later = ExtraTime.objects.filter(learner=OuterRef("learner"), pk__gt=OuterRef("pk"))
    # Sifted here: given the courses, SQLite would start from all their learners.
    courses = asked.exclude(Exists(later)).values_list("learner__course", flat=True)
    for course, count in Counter(each for each in courses if each in taught).items():
        words = ngettext("%(number)s request for extra time", "%(number)s requests for extra time", count)
        yield Todo(course, words % {"number": intcomma(count)}, _("Lab"), _("Reply"), reverse("lab", args=[course]))


def find_rescorings(members: Sequence[Membership]) -> Iterator[Todo]:
    """Yield a line for each procedure with answers that earlier rules for moves scored."""
    answers = rules_upgrade.get_outdated_sessions().filter(procedure=OuterRef("pk"), attempt__isnull=False)
    course_ids = [member.course_id for member in members if member.is_tutor]
    for procedure in Procedure.objects.filter(Exists(answers), course__in=course_ids, is_rescoring_declined=False):
        heading, url = _("Lab marks were given by earlier rules"), reverse("lab-rescore", args=[procedure.pk])
        yield Todo(procedure.course_id, heading, str(procedure), _("See what would change"), url)
