import pytest
from django.utils import timezone

from tutormark.hosting import check_ups
from tutormark.jobs.models import SILENCE, Job, Queue, Worker


def test_the_site_is_healthy_only_while_a_worker_beats(client, db):
    assert client.get("/healthz").status_code == 503

    Worker.objects.create(name="one", queue=Queue.MARKING, beat_at=timezone.now())
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json()) == (200, {"database": True, "workers": ["marking"], "stalled": []})

    Worker.objects.update(beat_at=timezone.now() - SILENCE * 2)
    assert client.get("/healthz").status_code == 503


@pytest.fixture
def workers(db):
    for queue in Queue.values:
        Worker.objects.create(name=queue, queue=queue, beat_at=timezone.now())


def test_healthz_one_worker_without_heartbeat_returns_503(client, workers):
    Worker.objects.filter(queue=Queue.MARKING).update(beat_at=timezone.now() - SILENCE * 2)
    response = client.get("/healthz")
    assert (response.status_code, response.json()["stalled"]) == (503, ["marking"])


def test_healthz_heartbeat_without_progress_returns_503_and_pages_say_so(client, workers, tutor):
    Worker.objects.filter(queue=Queue.MARKING).update(progress_at=timezone.now() - SILENCE * 3)
    response = client.get("/healthz")
    assert (response.status_code, response.json()["workers"]) == (503, ["general", "training"])
    assert "The marking worker has stalled" in tutor.get("jobs").text
    with pytest.raises(check_ups.Problem, match="marking jobs make no progress"):
        check_ups.workers()


def test_healthz_queue_without_worker_returns_503_only_with_overdue_job(client, workers):
    Worker.objects.filter(queue=Queue.TRAINING).delete()
    Job.objects.create(queue=Queue.TRAINING)
    assert client.get("/healthz").status_code == 200
    Job.objects.update(due_at=timezone.now() - SILENCE * 2)
    assert client.get("/healthz").status_code == 503
