"""Keeping the web process small. It imports little, since it runs before the site is loaded."""

import ctypes
import os
import platform
import sys
from typing import Any

from django.conf import settings
from django.core.signals import request_finished
from django.db import connection

# The numbers of these settings in glibc's malloc.h.
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8


def hold_little() -> None:
    # Pages multiply only small matrices, and each of numpy's threads would have its own buffers.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if platform.libc_ver()[0] == "glibc":
        # Or it would keep large blocks for good, and whatever is freed once over for each thread.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 1 << 20)
        mallopt(M_ARENA_MAX, 1)
    database: dict[str, Any] = settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        # The REST framework loads PostgreSQL's driver wherever it can.
        sys.modules["psycopg"] = None  # type: ignore[assignment]
        request_finished.connect(_drop_cached_pages)
        # Each thread would keep its last 128, and one that lists thousands of ids takes hundreds of kilobytes.
        database["OPTIONS"]["cached_statements"] = 0


def _drop_cached_pages(**kwargs: object) -> None:
    """Each thread's connection has its own, which anyone's write makes useless anyway."""
    if connection.connection is not None:
        connection.connection.execute("PRAGMA shrink_memory")
