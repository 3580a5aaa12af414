from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from grading.engine import downloads
from grading.engine.types import ModelsUnavailable


class Command(BaseCommand):
    help = "Download the marking models (1.4 GB), or check and repair those that are there."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "folder", nargs="?", type=Path, help="one to copy to a machine with no internet (default: this site's)"
        )
        parser.add_argument("--fine-tuning", action="store_true", help="also the base model of the paper's recipe")

    def handle(self, *, folder: Path | None, fine_tuning: bool, **options: Any) -> None:
        models = folder or settings.MODELS_DIR
        if models and models.is_file():
            raise CommandError(f"{models} is a file. Name a folder.")
        for model in [*downloads.NEEDED, *([downloads.BASE] if fine_tuning else [])]:
            try:
                downloads.download(model, models, thorough=True)
            except ModelsUnavailable as reason:
                raise CommandError(reason) from None
            self.stdout.write(f"{model.name} is whole, in {downloads.place_of(model, models)}")
        if folder:
            self.stdout.write(f"Copy {folder} to the site's machine, and set TUTORMARK_MODELS to the copy.")
        if models and fine_tuning:
            self.stdout.write(f"Set TUTORMARK_BASE_MODEL to the subfolder {downloads.BASE.name}.")
