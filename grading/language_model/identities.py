"""The names and ids that must not reach a language model."""

from grading.engine.language_model.redaction import Redactor
from tutormark.courses.models import LearnerAlias, Membership


def build_redactor(course_id: int) -> Redactor:
    """Cover every member, removed ones too: an answer can name a classmate, and copies share one suggestion."""
    members = Membership.objects.filter(course=course_id, is_anonymous=False)
    aliases = list(LearnerAlias.objects.filter(member__course=course_id).values_list("field", "value"))
    names = [name for row in members.values_list("name", "user__name") for name in row if name]
    names += [value for field, value in aliases if field == "name"]
    rows = members.values_list("student_id", "canvas_id", "external_id", "email", "user__email")
    identifiers = [value for row in rows for value in row if value]
    identifiers += [value for field, value in aliases if field != "name"]
    # An institution's address usually starts with the login name. A learner who has no name is listed by address.
    return Redactor(map(_strip_domain, names), map(_strip_domain, identifiers))


def _strip_domain(value: str) -> str:
    return value.partition("@")[0]
