import re
import shutil
import socket

import pytest
from django.utils import timezone

from tutormark.hosting import check_ups
from tutormark.jobs.models import Job, Queue, Worker


def verdicts(tutormark):
    ended = tutormark.run("doctor")
    assert ended.returncode == 1
    assert "Traceback" not in ended.stderr
    rows = re.findall(r"^(ok|note|PROBLEM) +(\w+) +(.*)", ended.stdout, re.MULTILINE)
    return {name: f"{verdict}: {found}" for verdict, name, found in rows}


def test_the_doctor_says_what_a_new_installation_needs(tutormark):
    found = verdicts(tutormark)
    assert list(found) == ["database", "broker", "workers", "email", "disk", "models", "llm"]
    assert found["database"].startswith("PROBLEM: The database holds no site yet. `tutormark serve`")
    assert found["broker"].startswith("ok")
    assert re.match("note: .* Set EMAIL_URL", found["email"])
    assert re.match("PROBLEM: .* Run `tutormark models`", found["models"])


def test_the_doctor_goes_on_past_each_server_that_is_away(tutormark):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        away = f"://me:tide-pool@127.0.0.1:{closed.getsockname()[1]}/0"
        urls = {"DATABASE_URL": f"postgres{away}", "BROKER_URL": f"redis{away}", "EMAIL_URL": f"smtp{away}"}
        found = verdicts(tutormark.with_variables(**urls))
    for name, variable in zip(("database", "broker", "email"), urls, strict=True):
        assert re.match(f"PROBLEM: .*{variable}", found[name])
    assert "tide-pool" not in str(found)


def test_each_queue_needs_a_live_worker(db):
    assert "up to date" in check_ups.database()
    with pytest.raises(check_ups.Problem, match="None is running"):
        check_ups.workers()
    for queue in (Queue.MARKING, Queue.GENERAL):
        Worker.objects.create(name=queue, queue=queue, beat_at=timezone.now())
    with pytest.raises(check_ups.Problem, match="Start `tutormark worker --queue=training`"):
        check_ups.workers()
    Worker.objects.create(name="third", queue=Queue.TRAINING, beat_at=timezone.now())
    assert check_ups.workers() == "3 are running. Jobs waiting: 0."
    Job.objects.create(state=Job.State.FAILED)
    with pytest.raises(check_ups.Advice, match="Jobs failed: 1"):
        check_ups.workers()


def test_a_disk_that_is_nearly_full_or_closed_is_named(settings, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=5 * 1024**2))
    with pytest.raises(check_ups.Advice, match=r"Only 5\.0\sMB is free"):
        check_ups.disk()
    settings.DATA_DIR = tmp_path / "gone"
    with pytest.raises(check_ups.Problem, match="gone can't be written to"):
        check_ups.disk()
