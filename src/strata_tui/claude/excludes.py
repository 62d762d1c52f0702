"""The globs of `claudeMdExcludes`, which are matched against absolute paths."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from strata_tui.claude.settings import Settings


class Excludes:
    """The globs of all settings files together."""

    def __init__(self, settings: Settings) -> None:
        written = (p for _, values in settings.heeded for p in values.get("claudeMdExcludes", ()))
        self._patterns = [form for pattern in written for form in _forms_of(pattern)]

    def __contains__(self, path: Path) -> bool:
        return any(_matches(str(path), pattern) for pattern in self._patterns)


def _forms_of(pattern: str) -> Iterator[str]:
    """An absolute glob also counts with the links in its plain beginning resolved."""
    yield pattern
    if pattern.startswith("/"):
        folder = os.path.dirname(re.split(r"[*?{\[]", pattern)[0].rstrip("/"))
        if os.path.isdir(folder) and (real := os.path.realpath(folder)) != folder:
            yield real + pattern[len(folder) :]


def _matches(path: str, pattern: str) -> bool:
    # Few people have any pattern, and the others need not wait for this import.
    from wcmatch import glob

    # Each glob stands alone, so `!x` is all but x, and takes nothing back.
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.EXTGLOB | glob.NEGATE | glob.NEGATEALL
    # The library gives up on a glob of thousands of alternatives, with an error that is private.
    with suppress(Exception):
        return glob.globmatch(path, pattern, flags=flags)
    return False
