"""Giving freed memory back to the system."""

import ctypes
from contextlib import suppress


def release_freed_memory() -> None:
    """glibc keeps what a large reading freed, some 20 MB at 10,000 notes, unless it is asked."""
    with suppress(OSError, AttributeError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
