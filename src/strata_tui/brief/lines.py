"""Lines that are safe to put before a model, and their size as Claude Code counts it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct

from strata_tui.documents.markdown import BULLET
from strata_tui.documents.wrapping import unwrapped
from strata_tui.host.workspace import Workspace
from strata_tui.scan import scan
from strata_tui.scan.scrubbing import safe_line

# The client replaces a hook's output by a stub past 10,000.
BUDGET = 9_000


def units(text: str) -> int:
    """A text's length in UTF-16 units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class BriefLine(Struct, frozen=True):
    """The lines of a `group` are shown together, below its name."""

    text: str
    group: str = ""


class Lines(Struct):
    """The best of `total` lines, best first: as many as a brief could ever hold."""

    shown: list[BriefLine] = []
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

    def lines(self, given: Iterable[BriefLine], limit: int) -> Lines:
        """Each line that passes. Those that not even a shortened brief could hold are counted."""
        found, size, groups = Lines(), 0, {"": ""}
        for line in dict.fromkeys(given):
            if size > BUDGET * 2:
                found.total += 1
            elif text := self.line(line.text, limit):
                if line.group not in groups:
                    groups[line.group] = self.line(line.group, 160) or "(withheld)"
                found.shown.append(BriefLine(text, groups[line.group]))
                found.total += 1
                size += len(text)
        return found

    def prose(self, text: str) -> Iterator[str]:
        """A file's paragraphs and list items. It is scanned whole: a phrase can span several."""
        text = unwrapped(text[: BUDGET * 8])
        flagged = {
            number
            for hit in scan(text, self._terms)
            for number in range(hit.line, hit.line + text.count("\n", hit.start, hit.end) + 1)
        }
        for number, row in enumerate(text.split("\n"), 1):
            bullet = BULLET.match(row)
            said = bullet[3] if bullet else row.strip()
            if number in flagged:
                self.withheld += bool(said)
            elif bullet and bullet[2] in ("x", "X"):
                continue
            elif said.strip("-*_|: ") and not row.startswith(("#", "<!--")):
                yield said
