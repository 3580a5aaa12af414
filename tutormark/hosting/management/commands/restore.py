import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from tutormark.hosting.backups import archive, erasures, restoring


class Command(BaseCommand):
    help = "Check a backup, then make it this site. It may come from either database, and from an earlier version."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="what `tutormark backup` made")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--check", action="store_true", help="only check the file, and say what it holds")
        choice.add_argument("--replace", action="store_true", help="replace the site that is here, after backing it up")
        parser.add_argument(
            "--allow-erased", action="store_true", help="go on even if learners whom version 0.1.0 erased come back"
        )

    def handle(self, *, file: Path, check: bool, replace: bool, allow_erased: bool, **options: Any) -> None:
        with archive.opened(file) as backup:
            made = f"Version {backup.manifest.version} made it at {backup.manifest.made_at}"
            self.stdout.write(f"The backup is whole, with {backup.manifest.contents}. {made}.")
            if check:
                return
            if restoring.has_site() and not replace:
                raise CommandError(
                    "There is a site here already. Nothing was changed. "
                    "Add --replace to replace it, or restore into another TUTORMARK_DATA or DATABASE_URL."
                )
            if not allow_erased and (learner_count := erasures.count_unjournaled_learners(backup)):
                raise CommandError(
                    f"Learners erased since this backup, with no record of who they were: {learner_count}. "
                    "Nothing was changed. Add --allow-erased to restore them too, then erase them again."
                )
            if not restoring.has_site() and not erasures.find_journal_files(backup):
                self.stdout.write(erasures.NO_JOURNAL)
            restoring.restore(backup, self.stdout.write)
            key = backup.zip.read(archive.SECRET_KEY).decode()
        self.stdout.write("Restored. `tutormark serve` starts the site.")
        if os.environ.get("TUTORMARK_SECRET_KEY") and key != settings.SECRET_KEY:
            self.stdout.write(
                "TUTORMARK_SECRET_KEY is not the backup's key, so earlier sign-ins and e-mailed links won't work. "
                f"The backup's key is in {settings.DATA_DIR / 'secret-key'}"
            )
