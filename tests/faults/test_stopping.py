"""Workers that are starved, blocked or stopped, on a real site of their own."""

import os
import sys

import pytest

from tests.exam.sitting import Exam, Site
from tests.servers import Postgres
from tests.tutormark.hosting.command_line import CommandLine
from tests.tutormark.hosting.running import eventually


@pytest.fixture
def sqlite_site(tmp_path):
    with Site(tmp_path, on_servers=False, DJANGO_SETTINGS_MODULE="tests.faults.settings") as site:
        eventually(lambda: site.count("jobs_worker") == 3, "the workers")
        yield site


def block_marking_worker(site):
    """Return the file whose deletion unblocks the worker."""
    (gate_path := site.folders[0] / "gate").touch()
    Exam(site, learners=1, tutors=1).learners[0].sit()
    eventually(lambda: list(site.folders[0].glob("at-the-gate/*")), "the worker to start marking")
    return gate_path


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has scheduling policies.")
def test_worker_under_serve_keeps_fair_scheduling(sqlite_site):
    for queue in ("marking", "training"):
        pid = int((sqlite_site.folders[0] / "processes" / queue).read_text())
        assert os.sched_getscheduler(pid) == os.SCHED_OTHER
        assert os.getpriority(os.PRIO_PROCESS, pid) - os.nice(0) <= 5


def test_healthz_worker_blocked_in_job_returns_503_until_it_resumes(sqlite_site):
    [host] = sqlite_site.hosts
    gate_path = block_marking_worker(sqlite_site)
    eventually(lambda: host.health()[0] == 503, "the stall to be reported", patience=120)
    assert host.health()[1]["stalled"] == ["marking"]
    gate_path.unlink()
    eventually(lambda: host.health()[0] == 200, "the worker to resume")


def test_move_to_postgresql_refuses_running_site_and_runs_right_after_sigterm(sqlite_site):
    block_marking_worker(sqlite_site)
    with Postgres() as postgres:
        # With the real heartbeat timeout, so that the killed worker's row is still recent.
        command_line = CommandLine(sqlite_site.folders[0], DATABASE_URL=postgres.new_url())
        assert "The site is running" in command_line.refuses("move_to_postgresql")
        sqlite_site.stop_hosts()
        assert sqlite_site.count("jobs_worker") > 0
        assert "Moved 1 course" in command_line.does("move_to_postgresql")
