"""A zip's files, unpacked one at a time and within limits."""

import io
import posixpath
import re
import zipfile
from functools import cache

from django.utils.translation import gettext as _

from tutormark.exchange.banks.markup import Files
from tutormark.files.grids import MOST_BYTES
from tutormark.files.problems import FileProblem, grouped
from tutormark.files.reading import Source
from tutormark.files.workbooks import DAMAGE

ZIP = b"PK\x03\x04"
MOST_UNPACKED_BYTES = 200 * 1024 * 1024
MOST_FILES = 20_000
HAS_PASSWORD = 0x1
# How Moodle and Common Cartridge say "among this package's files".
BASE = re.compile(r"^(@@PLUGINFILE@@|\$IMS[-_]CC[-_]FILEBASE\$)/?")


class Archive:
    def __init__(self, source: Source) -> None:
        self.name = source.name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(source.data))
        except DAMAGE:
            raise self._damaged() from None
        self._members = {
            member.filename.replace("\\", "/"): member
            for member in self._zip.infolist()
            # A Mac adds a hidden twin of each file.
            if not member.is_dir() and not posixpath.basename(member.filename).startswith("._")
        }
        self.paths = list(self._members)
        self.unpacked_bytes = sum(member.file_size for member in self._members.values())
        self._picture = cache(self.read)

    def check(self) -> None:
        members = self._members.values()
        if any(member.flag_bits & HAS_PASSWORD for member in members):
            raise FileProblem(self.name, _("this is a zip with a password. Unpack it, and zip it again without one."))
        if len(members) > MOST_FILES or self.unpacked_bytes > MOST_UNPACKED_BYTES:
            cause = _("this zip unpacks to more than %(size)s MB or %(files)s files. Export only the quizzes.")
            raise FileProblem(self.name, cause % {"size": MOST_UNPACKED_BYTES >> 20, "files": grouped(MOST_FILES)})
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise FileProblem(self.name, _("this zip is packed in an unusual way. Unpack it, and zip it again."))

    def read(self, path: str, most_bytes: int = MOST_BYTES) -> bytes:
        if (member := self._members[path]).file_size > most_bytes:
            raise FileProblem(
                self.name,
                _("%(path)s in it unpacks to more than %(most)s MB. Split it.")
                % {"path": path, "most": most_bytes >> 20},
            )
        try:
            with self._zip.open(member) as file:
                # A member may hold more than it declares. Then its checksum fails, and the rest is never unpacked.
                return file.read(member.file_size + 1)
        except DAMAGE:
            raise self._damaged() from None

    def beside(self, document: str, address: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(document), address))

    def files_for(self, document: str) -> Files:
        """Tools differ on where a picture's path starts."""

        def find(address: str) -> bytes | None:
            path = BASE.sub("", address)
            places = [self.beside(document, path), path, f"web_resources/{path}"]
            return next((self._picture(place) for place in places if place in self._members), None)

        return find

    def _damaged(self) -> FileProblem:
        cause = _("this seems to be a zip or a workbook that is damaged or cut off. Export or download it again.")
        return FileProblem(self.name, cause)
