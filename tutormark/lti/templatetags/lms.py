"""What the pages of assessments and attempts show of the LMS."""

from typing import Any

from django import template

from tutormark.courses.models import Assessment, Attempt
from tutormark.lti import grades

register = template.Library()


@register.inclusion_tag("lti/summary.html")
def lms_summary(assessment: Assessment) -> dict[str, Any]:
    return {"assessment": assessment, "counts": grades.counts(assessment) if assessment.lms_links.exists() else None}


@register.inclusion_tag("lti/learner_grades.html")
def lms_grades(attempt: Attempt) -> dict[str, Any]:
    own = grades.of(attempt.assessment).filter(seat__member=attempt.learner_id).exclude(score=None)
    return {"grades": own.select_related("link__context__platform")}
