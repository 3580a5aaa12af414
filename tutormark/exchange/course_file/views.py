import tempfile

from django.http import FileResponse
from django.utils.text import slugify

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.exchange.course_file import writing, zipping
from tutormark.files.grids import MOST_BYTES


def export(request: SignedInRequest, pk: int) -> FileResponse:
    course = access.course_for_user(request.user, pk)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    writing.write(course, file)
    name = slugify(f"{course} course", allow_unicode=True)
    is_too_large = file.tell() > MOST_BYTES
    file.seek(0)
    if not is_too_large:
        return FileResponse(file, as_attachment=True, filename=f"{name}.json")
    packed = tempfile.TemporaryFile()  # noqa: SIM115
    with file:
        zipping.pack(file, packed)
    packed.seek(0)
    return FileResponse(packed, as_attachment=True, filename=f"{name}.zip")
