"""Handing back the memory of a finished step."""

import ctypes
from contextlib import suppress


def release_freed_memory() -> None:
    """glibc keeps small blocks for reuse, and yet takes new memory for large ones."""
    with suppress(AttributeError, OSError, TypeError):  # Other C libraries have no such call.
        ctypes.CDLL(None).malloc_trim(0)
