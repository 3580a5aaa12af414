"""A course's file that is too large to upload travels in a zip, at about a tenth of the size."""

import shutil
import zipfile
from typing import IO

from django.utils.translation import gettext as _

from tutormark.exchange.banks.archives import MOST_UNPACKED_BYTES, ZIP, Archive
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source

MEMBER = "course.json"


def pack(plain: IO[bytes], packed: IO[bytes]) -> None:
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open(MEMBER, "w", force_zip64=True) as member,
    ):
        shutil.copyfileobj(plain, member)


def unpacked(source: Source) -> Source:
    """Any other file is left as it is."""
    if not source.data.startswith(ZIP) or (archive := Archive(source)).paths != [MEMBER]:
        return source
    if archive.unpacked_bytes > MOST_UNPACKED_BYTES:
        cause = _("this course unpacks to more than %(most)s MB. Ask the operator to move it with a backup.")
        raise FileProblem(source.name, cause % {"most": MOST_UNPACKED_BYTES >> 20})
    archive.check()
    return Source(source.name, archive.read(MEMBER, MOST_UNPACKED_BYTES))
