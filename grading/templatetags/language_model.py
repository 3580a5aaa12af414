from django import template

from grading.language_model import endpoint, second_reading
from grading.models import Training
from tutormark.jobs.models import Job

register = template.Library()
register.simple_tag(endpoint.get_endpoint)
register.simple_tag(endpoint.get_approved_endpoint)


@register.simple_tag
def get_second_reading_job(training: Training) -> Job | None:
    """Return the course's oldest unfinished job of second readings."""
    key = second_reading.read_doubtful_suggestions.key(course_id=training.course_id)
    return Job.objects.filter(key=key, state__in=Job.UNFINISHED).order_by("pk").first()
