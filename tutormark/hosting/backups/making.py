"""Writing a backup. The site can go on working meanwhile."""

import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from io import BufferedWriter
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection
from django.utils import timezone

from tutormark.files.writing import whole_or_not_at_all
from tutormark.hosting import schema
from tutormark.hosting.backups import archive, rows, stored_files
from tutormark.jobs.models import FilePiece, Worker
from tutormark.snapshots import one_moment

# A restored site starts its own workers, and stored files go in as files, wherever this site keeps them.
LEFT_OUT = {Worker._meta.db_table, FilePiece._meta.db_table}
# A tutor's approval of a language model's endpoint is for one site, and a backup can be restored at another.
LEFT_OUT |= {"grading_endpointapproval", "grading_rubricdraft"}


def in_data_folder(name: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{name}.zip"


def dated(name: str) -> Path:
    return in_data_folder(f"{name}-{timezone.localtime():%Y-%m-%d-%H%M%S}")


def is_running() -> bool:
    """On any machine that uses this database."""
    return Worker._meta.db_table in connection.introspection.table_names() and Worker.objects.alive().exists()


def back_up(path: Path) -> archive.Manifest:
    # The lowest level is several times as fast, and the file is not much larger.
    with durable_file(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        return _write_site(zipped)


@contextmanager
def durable_file(path: Path) -> Iterator[IO[bytes]]:
    """It takes its name once it is whole on the disk. The command's umask keeps it private."""
    with whole_or_not_at_all(path) as file:
        yield file
        file.flush()
        # Not a pipe or a device.
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            os.fsync(file.fileno())


def _write_site(zipped: ZipFile) -> archive.Manifest:
    zipped.writestr(archive.SECRET_KEY, settings.SECRET_KEY)
    with one_moment():
        made_at, was_running, migrations = timezone.now(), is_running(), schema.applied()
        if not migrations:
            raise CommandError("There is no site in this database yet. Check TUTORMARK_DATA and DATABASE_URL.")
        schema.refuse_later(migrations)
        tables = {name: model for name, model in schema.tables_after(migrations).items() if name not in LEFT_OUT}
        counts = {}
        for name, model in tables.items():
            with zipped.open(archive.table_member(name), "w", force_zip64=True) as member, BufferedWriter(member) as to:
                counts[name] = rows.write(model, to)
        # After the rows: a file is complete before any row speaks of it.
        files = stored_files.write_all(zipped)
    manifest = archive.Manifest(
        format=archive.FORMAT,
        version=version("tutormark"),
        made_at=made_at.isoformat(timespec="seconds"),
        was_running=was_running,
        migrations=migrations,
        columns={name: rows.columns(model) for name, model in tables.items()},
        rows=counts,
        files=files,
    )
    zipped.writestr(archive.MANIFEST, json.dumps(asdict(manifest)))
    return manifest
