"""Jobs in a teacher's words."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from tutormark.courses.models import Assessment
from tutormark.exchange.models import Import
from tutormark.jobs.models import Job

TITLES = {
    "accounts.retry_at_start": _("Trying unsent e-mail again"),
    "accounts.send_letters": _("Sending e-mail"),
    "api.announce_premarked": _("Announcing pre-marked tests"),
    "api.tell_tutors": _("Telling tutors of new tests"),
    "courses.prepare_preview": _("Reading a file for its preview"),
    "exchange.store": _("Importing a file"),
    "grading.draft_rubric": _("Drafting a rubric"),
    "grading.estimate_errors": _("Estimating the wrong suggestions left"),
    "grading.find_outdated_suggestions": _("Looking for outdated suggestions"),
    "grading.forget_unused": _("Forgetting erased answers"),
    "grading.load_models": _("Loading the marking models"),
    "grading.premark": _("Pre-marking answers"),
    "grading.rank_again": _("Ordering the answers to review"),
    "grading.read_doubtful_suggestions": _("Asking a language model about doubtful suggestions"),
    "grading.read_practice": _("Giving practice feedback"),
    "grading.read_trial": _("Trying a rubric"),
    "grading.refresh_suggestions": _("Bringing suggestions up to date"),
    "grading.store_answers": _("Storing uploaded answers"),
    "grading.survey_answers": _("Looking for what a rubric misses"),
    "grading.train": _("Fine-tuning a model"),
    "jobs.prune": _("Clearing away old jobs"),
    "labscore.calibrate": _("Calibrating a lab"),
    "lti.send_grades": _("Sending marks to an LMS"),
    "mcq.store_responses": _("Storing uploaded answers"),
    "mcq.train_networks": _("Learning from an expert's examples"),
    "privacy.apply_retention": _("Applying a retention period"),
    "privacy.delete_course": _("Deleting a course"),
    "privacy.tidy": _("Deleting what has expired"),
    "webhooks.deliver": _("Delivering webhook messages"),
}


def named(chosen: Iterable[Job]) -> list[tuple[Job, str, str]]:
    """Each with what it does, and the assessment or the file that it does it to."""
    jobs = list(chosen)
    subjects = dict(Import.objects.filter(job__in=jobs).values_list("job", "name"))
    assessments = {job.pk: job.arguments["assessment_id"] for job in jobs if "assessment_id" in job.arguments}
    titles = dict(Assessment.objects.filter(pk__in=assessments.values()).values_list("pk", "title"))
    subjects |= {job: titles.get(assessment, "") for job, assessment in assessments.items()}
    return [(job, str(TITLES.get(job.task, job.task)), subjects.get(job.pk, "")) for job in jobs]
