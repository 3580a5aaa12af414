"""Returning freed memory to the operating system."""

import ctypes
import platform


def trim_heap() -> None:
    """glibc keeps freed blocks that lie between live ones. After a model is loaded, those are about 400 MB."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
