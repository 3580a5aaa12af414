import time
from unittest.mock import Mock

import pytest

from tutormark.jobs import progress
from tutormark.jobs.models import Queue
from tutormark.jobs.running import run_job


@pytest.fixture
def process_time(monkeypatch):
    monkeypatch.setattr(time, "thread_time", lambda: 0.0)
    monkeypatch.setattr(time, "process_time", mock := Mock(return_value=0.0))
    return mock


@pytest.fixture
def has_progressed(db, process_time, wait):
    """Call it to advance the clock, for whether the monitor saw progress since the previous call."""
    monitor = progress.ProgressMonitor(Queue.GENERAL)
    timestamps = [monitor.get_last_progress()]

    def check_progress():
        wait(1)
        timestamps.append(monitor.get_last_progress())
        return timestamps[-1] > timestamps[-2]

    return check_progress


def test_monitor_idle_worker_progresses_only_without_due_jobs(declare, has_progressed, process_time):
    assert has_progressed()
    job = declare(Mock()).enqueue()
    # Polling the broker uses CPU time too.
    process_time.return_value += 10
    assert not has_progressed()
    run_job(job.pk)
    assert has_progressed()


def test_monitor_running_job_progresses_only_by_reporting_or_computing(declare, has_progressed, process_time):
    results = {}

    def run_task(run):
        results["claimed"] = has_progressed()
        run.update()
        results["heartbeat"] = has_progressed()
        run.check()
        results["reported"] = has_progressed()
        process_time.return_value += 0.1
        results["starved"] = has_progressed()
        process_time.return_value += 10
        results["computed"] = has_progressed()

    run_job(declare(run_task).enqueue().pk)
    assert results == {"claimed": True, "heartbeat": False, "reported": True, "starved": False, "computed": True}
