import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from tutormark.jobs import secret
from tutormark.jobs.models import SILENCE, Worker


@pytest.mark.parametrize("command", [["web", "--port=0"], ["worker", "--queue=general"]])
def test_a_host_with_another_key_does_not_join_a_running_site(db, settings, command):
    # As a heartbeat that is sent while the command waits for one.
    heartbeat_at = timezone.now() + SILENCE * 10
    Worker.objects.create(name="first", queue="marking", beat_at=heartbeat_at, fingerprint=secret.fingerprint())
    secret.check()
    settings.SECRET_KEY = "another"
    with pytest.raises(CommandError, match="first uses this database with another secret key"):
        call_command(*command)
    Worker.objects.update(beat_at=timezone.now() - SILENCE)
    secret.check()
