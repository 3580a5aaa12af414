from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tutormark.hosting.backups import making, restoring


class Command(BaseCommand):
    help = "Save the whole site in one file, with its keys and fine-tuned models. The site can go on running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="a new file (default: a dated one in the data folder)")
        parser.add_argument("--stopped", action="store_true", help="refuse if the site is still running")

    def handle(self, *, file: Path | None, stopped: bool, **options: Any) -> None:
        path = file or making.dated("tutormark")
        if path.is_file():
            raise CommandError(f"{path} is there already, and is never written over. Choose another name.")
        if stopped:
            restoring.require_stopped_site()
        manifest = making.back_up(path)
        # Not on standard output, which may be the backup itself.
        self.stderr.write(f"Saved {manifest.contents} in {path}", style_func=str)
        self.stderr.write("It holds learners' answers and the site's keys. Keep a copy on another disk.", str)
