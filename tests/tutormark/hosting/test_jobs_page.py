import pytest
from django.utils import timezone

from grading.suggesting import premarking
from tests.quiz import PARTLY
from tests.visitor import Visitor
from tutormark.accounts.models import User
from tutormark.accounts.tasks import send_letters
from tutormark.courses.models import Response
from tutormark.hosting import job_names
from tutormark.jobs.models import Job, Queue, Worker
from tutormark.jobs.queueing import TASKS
from tutormark.jobs.running import run_job


@pytest.fixture
def job(quiz, learner):
    learner.answer(quiz, *PARTLY)
    return Job.objects.get()


def test_a_tutor_retries_failed_pre_marking(job, tutor, work, quiz):
    Job.objects.update(state=Job.State.FAILED, crashes=3, message="It ran out of memory.")
    page = tutor.get("jobs")
    assert "Failed 1 Pre-marking answers · Quiz" in page.text
    assert "It ran out of memory." in page.text
    assert "Waiting 1" in tutor.post("job-retry", job).text
    work()
    assert set(quiz.questions.values_list("responses__state", flat=True)) == {"review"}
    assert "Nothing is waiting" in tutor.get("jobs").text
    assert "running or done already" in tutor.post("job-retry", job).text
    assert "had ended already" in tutor.post("job-cancel", job).text
    assert Job.objects.get(pk=job.pk).state == "done"


def test_a_cancelled_job_does_not_run_until_it_is_retried(job, tutor, work, predictor):
    assert "Cancelled 1" in tutor.post("job-cancel", job).text
    work()
    assert not predictor.asked
    tutor.post("job-retry", job)
    work()
    assert predictor.asked


def test_cancelling_one_batch_of_pre_marking_stops_the_rest(job, tutor, quiz, work, predictor, monkeypatch):
    monkeypatch.setattr(premarking, "BATCH", 1)
    Worker.objects.create(name="marker", queue=Queue.MARKING, beat_at=timezone.now())
    run_job(job.pk)
    tutor.post("job-cancel", job)
    work()
    assert Response.objects.filter(state="waiting").count() == 1
    assert "This work was cancelled" in tutor.get("assessment", quiz).text


def test_only_an_administrator_sees_every_job(job, tutor, outsider):
    mail = send_letters.enqueue()
    administrator = Visitor(User.objects.create_user("root@example.org", is_superuser=True))
    assert "Waiting 2" in administrator.get("jobs").text
    assert "Waiting 1" in tutor.get("jobs").text
    assert "Quiz" not in outsider.get("jobs").text
    assert tutor.post("job-cancel", mail).status == outsider.post("job-cancel", job).status == 404
    assert not Job.objects.filter(state=Job.State.CANCELLED).exists()


def test_every_task_has_a_title():
    assert job_names.TITLES.keys() == TASKS.keys()


def test_a_queue_with_no_worker_is_named(tutor):
    for queue in (Queue.GENERAL, Queue.TRAINING):
        Worker.objects.create(name=queue, queue=queue, beat_at=timezone.now())
    text = tutor.get("jobs").text
    assert ("No marking worker" in text, "No general worker" in text) == (True, False)
