from typing import Any

from django.core.checks import Tags
from django.core.management.commands import migrate

from tutormark.hosting import schema
from tutormark.hosting.backups import making, restoring


class Command(migrate.Command):
    help = "Bring the database up to this version, after backing it up. `tutormark serve` does this for you."
    # The other checks would load every view.
    requires_system_checks = [Tags.models, Tags.database]

    def handle(self, *arguments: Any, **options: Any) -> None:
        if not (options["plan"] or options["check_unapplied"]):
            schema.refuse_later(schema.applied())
            if restoring.has_site() and (pending := schema.pending()):
                # Named for the step, so that an update which keeps failing doesn't fill the disk.
                path = making.in_data_folder("-".join(["before", *pending[0]]))
                self.stdout.write(f"This version changes the database. Backing it up first, to {path}")
                making.back_up(path)
        super().handle(*arguments, **options)
