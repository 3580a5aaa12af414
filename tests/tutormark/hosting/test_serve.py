"""Starting and stopping the real processes. No model is present, and none may be downloaded."""

import os
import re
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.tutormark.hosting.running import RunningSite, eventually

ALL_UP = (200, {"database": True, "workers": ["general", "marking", "training"], "stalled": []})


@pytest.fixture
def start(tmp_path):
    def without_models(*arguments):
        return RunningSite(tmp_path / "data", *arguments, TUTORMARK_MODELS=str(tmp_path / "none"), HF_HUB_OFFLINE="1")

    return without_models


def stored(folder, query):
    with closing(sqlite3.connect(folder / "tutormark.sqlite3")) as database:
        return [value for (value,) in database.execute(query)]


def general_workers(site):
    names = stored(site.data, "select name from jobs_worker where queue = 'general'")
    return {int(re.search(r"-(\d+)@", name)[1]) for name in names}


def test_a_killed_worker_starts_again_and_sigterm_ends_every_process(start):
    with start("serve") as site:
        assert f"{site.url}/accounts/setup/" in site.output
        eventually(lambda: site.health() == ALL_UP, "the workers")
        eventually(lambda: "could not be downloaded" in site.output, "word of the missing models")

        [killed] = general_workers(site)
        os.kill(killed, signal.SIGKILL)
        eventually(lambda: general_workers(site) - {killed}, "another worker")
        assert "starting again" in site.output

    eventually(lambda: site.has_ended, "every process to end")
    assert site.process.returncode == 0
    assert "Traceback" not in site.output


def test_the_demo_keeps_to_its_own_folder_and_leaves_nothing_running_when_killed(start):
    with start("demo", "--password=tide-pool", "--answers=53") as site:
        assert "tide-pool" in site.output
        assert [path.name for path in site.data.iterdir()] == ["demo"]
        demo = site.data / "demo"
        assert stored(demo, "select username from accounts_user order by 1") == ["expert", "learner", "tutor"]
        generated = """
            select count(*) from courses_response join courses_attempt on attempt_id = courses_attempt.id
            where assessment_id = (select max(id) from courses_assessment)
        """
        assert stored(demo, generated) == [53]

        site.process.kill()
        eventually(lambda: site.has_ended, "every process to end")


def test_the_sample_course_stays_out_of_a_real_site(tutormark):
    assert "never goes into a real site" in tutormark.refuses("load_demo")
