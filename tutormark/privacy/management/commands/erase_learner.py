from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from tutormark.courses.refusal import Refused
from tutormark.privacy import erasing
from tutormark.privacy.management.learner_command import LearnerCommand
from tutormark.privacy.models import Erasure


class Command(LearnerCommand):
    help = "Erase a learner from every course, with their account. Without --yes, it only lists where they are."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--yes", action="store_true", help="erase them, which can't be undone")

    def handle(self, *, address: str, yes: bool, **options: Any) -> None:
        learners = self.find(address)
        if not yes:
            raise CommandError("Nothing is erased yet. Add --yes to erase all of these for good.")
        with transaction.atomic():
            for learner in learners:
                try:
                    erasing.erase(learner.course, [learner], Erasure.Cause.OPERATOR)
                except Refused as refusal:
                    raise CommandError(f"Nothing is erased. {learner.course}: {refusal}") from None
        self.stderr.write("Erased. Earlier backups still hold them, and restoring one erases them again.", str)
