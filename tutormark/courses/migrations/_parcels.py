"""For the migrations that move uploads' bytes from their own columns into parcels."""

from collections.abc import Callable

from django.apps.registry import Apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

PIECE = 2**20
SMALL_BYTES = 256 * 1024


def pack(label: str, **columns: str) -> Callable[[Apps, BaseDatabaseSchemaEditor], None]:
    """`columns` gives the column of each part. A row whose files were dropped gets no parcel."""

    def move(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
        alias = schema_editor.connection.alias
        uploads = apps.get_model(label).objects.using(alias)
        for pk in list(uploads.values_list("pk", flat=True)):
            files = dict(zip(columns, map(bytes, uploads.values_list(*columns.values()).get(pk=pk)), strict=True))
            if not any(files.values()):
                continue
            is_large = any(len(data) > SMALL_BYTES or data.startswith(b"PK") for data in files.values())
            parcel = apps.get_model("courses.Parcel").objects.using(alias).create(is_large=is_large)
            for part, data in files.items():
                for start in range(0, len(data), PIECE):
                    parcel.pieces.create(part=part, data=data[start : start + PIECE])
            uploads.filter(pk=pk).update(parcel=parcel)

    return move
