"""Lines that are safe to put before a model, and their size as Claude Code counts it."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from strata_tui.host.workspace import Workspace
from strata_tui.scan import scan
from strata_tui.scan.scrubbing import safe_line

# The client replaces a hook's output by a stub past 10,000.
BUDGET = 9_000


def units(text: str) -> int:
    """A text's length in UTF-16 units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Lines(Struct):
    """The first of `total` lines: as many as a brief could ever hold."""

    shown: list[str] = []
    total: int = 0


class LineScanner:
    """Withholds each line that fails the scan, since a cloned repository can hold anything."""

    def __init__(self, workspace: Workspace) -> None:
        self._terms = workspace.sensitive_terms
        self.withheld = 0

    def line(self, text: str, limit: int) -> str:
        """The text on one line of at most `limit` characters, or nothing."""
        line = safe_line(self._terms, text, limit)
        self.withheld += line is None
        return line or ""

    def lines(self, texts: Iterable[str], limit: int) -> Lines:
        """Each text as a line. Those past the budget are only counted."""
        found, size = Lines(), 0
        for text in dict.fromkeys(texts):
            if size > BUDGET:
                found.total += 1
            elif line := self.line(text, limit):
                found.shown.append(line)
                found.total += 1
                size += len(line)
        return found

    def prose(self, text: str, limit: int) -> Lines:
        """A file's lines. It is scanned whole first: a key or a phrase can span several."""
        text = text[: BUDGET * 8]
        flagged = {
            number
            for hit in scan(text, self._terms)
            for number in range(hit.line, hit.line + text.count("\n", hit.start, hit.end) + 1)
        }
        self.withheld += len(flagged)
        rows = (row for number, row in enumerate(text.split("\n"), 1) if number not in flagged)
        said = (row.strip().removeprefix("- ") for row in rows if not row.startswith("#"))
        return self.lines((row for row in said if row.strip("-*_ ") and row[:4] != "<!--"), limit)
