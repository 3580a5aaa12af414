"""Making this database and data folder into the site that a backup holds."""

from collections.abc import Callable

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import IntegrityError, connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from tutormark.accounts.models import User
from tutormark.files.problems import FileProblem
from tutormark.hosting import schema
from tutormark.hosting.backups import archive, erasures, making, rows, stored_files
from tutormark.jobs.health import wait_until_stopped
from tutormark.jobs.models import Worker

STOP_IT = "The site is running. Stop it, on every machine, and try again. Nothing was changed."
CHECKING_STOPPED = "Checking that the site has stopped, which can take 30 seconds."


def has_site() -> bool:
    """One that was started, but never given its administrator, holds nothing."""
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


def require_stopped_site() -> None:
    """Raise `CommandError` if a worker is running on any machine. Right after a stop, this can take 30 seconds."""
    if making.is_running() and not wait_until_stopped(Worker.objects.all()):
        raise CommandError(STOP_IT)


def restore(backup: archive.Backup, say: Callable[[str], object]) -> None:
    """A site that is here already is backed up first."""
    schema.refuse_later(schema.applied())
    if making.is_running():
        say(CHECKING_STOPPED)
        require_stopped_site()
    journal_entries = erasures.collect_entries(backup)
    if is_replacing := has_site():
        making.back_up(earlier := making.dated("before-restore"))
        say(f"The site that was here is saved in {earlier}")
    # SQLite can change its tables inside a transaction only if its checks were turned off beforehand.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _drop_tables()
        schema.build(backup.manifest.migrations)
        _load_tables(backup)
        stored_files.load(backup.zip, backup.manifest.files)
    with making.durable_file(settings.DATA_DIR / "secret-key") as file:
        file.write(backup.zip.read(archive.SECRET_KEY))
    if is_replacing:
        stored_files.delete_all_but(backup.manifest.files)
    # Django's own, since ours would back up what has just come from a backup.
    call_command(migrate.Command(), verbosity=0)
    erasures.reapply_entries(backup, journal_entries, say)


def _drop_tables() -> None:
    ours = {*schema.tables_after(schema.applied()), MigrationRecorder.Migration._meta.db_table}
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _load_tables(backup: archive.Backup) -> None:
    tables = schema.tables_after(backup.manifest.migrations)
    if connection.vendor == "postgresql":
        # Tables refer to each other in circles, and the migrations leave each row to be checked at once.
        connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
    for name, columns in backup.manifest.columns.items():
        if name not in tables or sorted(columns) != sorted(rows.columns(tables[name])):
            raise FileProblem(str(backup.path), f"its table {name} fits no version of tutormark. Nothing was changed.")
        with backup.zip.open(archive.table_member(name)) as lines:
            rows.load(tables[name], columns, lines)
    try:
        connection.check_constraints()
    except IntegrityError:
        raise FileProblem(str(backup.path), archive.DAMAGED) from None
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
