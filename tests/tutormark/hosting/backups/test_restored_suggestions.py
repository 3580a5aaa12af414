from grading.models import Remembered
from grading.suggesting import model_loader
from tests.grading.suggesting.test_refresh import UpgradedPredictor, start_marking_worker
from tests.tutormark.hosting.backups.contents import STORED, marks_and_totals
from tutormark.jobs.models import Job
from tutormark.jobs.running import run_job


def test_worker_start_after_restoring_0_1_0_rebuilds_examples_and_moves_no_mark(command, monkeypatch):
    command("restore", STORED / "0.1.0.zip")
    expected = marks_and_totals()
    monkeypatch.setattr(model_loader, "load_standard_predictor", UpgradedPredictor)
    start_marking_worker()
    while job := Job.objects.filter(queue="marking", state=Job.State.WAITING, crashes=0).order_by("pk").first():
        run_job(job.pk)
    assert set(Remembered.objects.values_list("suggestion__engine", flat=True)) == {"upgraded"}
    assert marks_and_totals() == expected
