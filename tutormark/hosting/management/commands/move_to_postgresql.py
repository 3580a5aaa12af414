import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import connection

from tutormark.hosting.backups import archive, restoring
from tutormark.hosting.supervisor import TUTORMARK


class Command(BaseCommand):
    help = "Move the data folder's SQLite site into the empty PostgreSQL database that DATABASE_URL names."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        sqlite = settings.DATA_DIR / "tutormark.sqlite3"
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the new database, such as postgres://USER:PASSWORD@HOST/NAME.")
        if not sqlite.is_file():
            raise CommandError(f"There is no SQLite site in {settings.DATA_DIR}. Check TUTORMARK_DATA.")
        if restoring.has_site():
            raise CommandError("That database holds a site already. Nothing was changed. Name an empty one.")
        self.stdout.write(restoring.CHECKING_STOPPED)
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
            path = Path(folder, "moving.zip")
            # A process has one database, so another reads the old one.
            reading = subprocess.run(
                [*TUTORMARK, "backup", "--stopped", str(path)],
                env=os.environ | {"DATABASE_URL": ""},
                capture_output=True,
                text=True,
            )
            if reading.returncode:
                raise CommandError(reading.stderr.strip().removeprefix("CommandError: "))
            with archive.opened(path) as backup:
                if backup.manifest.was_running:
                    raise CommandError(restoring.STOP_IT)
                restoring.restore(backup, self.stdout.write)
        # A start that forgets DATABASE_URL must not open the old site and take answers there.
        kept = sqlite.replace(sqlite.with_name("moved-to-postgresql.sqlite3"))
        self.stdout.write(f"Moved {backup.manifest.contents}. From now on, start tutormark with this DATABASE_URL.")
        self.stdout.write(f"The old database is kept as {kept}")
