"""A counter on the terminal for work that takes a while."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from strata_tui.model.progress import Progress

_QUIET_SECONDS = 0.5


@contextmanager
def progress_line(label: str) -> Iterator[Progress]:
    """A function that shows how far the work is. Quick work, and a pipe, show nothing."""
    quiet_until, shown = time.monotonic() + _QUIET_SECONDS, ""

    def show(done: int, total: int) -> None:
        nonlocal shown
        text = f"{label} {100 * done // max(total, 1)}%"
        if text != shown and time.monotonic() > quiet_until and sys.stderr.isatty():
            shown = text
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
