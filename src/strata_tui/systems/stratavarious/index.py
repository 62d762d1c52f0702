"""The vault's `MEMORY.md`: one row for each note, newest first within its category."""

from __future__ import annotations

import re
from pathlib import Path

from strata_tui.documents.markdown import Markdown, appended, with_rows_under
from strata_tui.documents.regex import regex
from strata_tui.documents.text import one_line
from strata_tui.host.files import name_key
from strata_tui.model.item import Item, Kind
from strata_tui.systems.stratavarious.home import NAME
from strata_tui.writing.edits import Edits

MOST_LINES = 200
_TITLE = "# StrataVarious Vault — Index"
_IS_TITLE = regex(r"^#+ +stratavarious vault *[—–-]+ *index", re.IGNORECASE | re.MULTILINE)
_FILTER = regex(r"^> *filtered by project: *([^\s$].*)", re.IGNORECASE | re.MULTILINE)
_CUT = regex(r"^>.*(?:truncated|not listed|more notes)", re.IGNORECASE | re.MULTILINE)
_PLAIN_ROW = regex(r"[-*] `[^`]+\.md` [—-] ")
_SECTIONS = (
    "Decisions",
    "Conventions",
    "Errors",
    "Patterns",
    "Skills",
    "Preferences",
    "Environment",
)
TEMPLATE = "\n\n".join(
    [
        _TITLE,
        "> The notes in vault/, newest first.\n> Showing all projects.",
        *(f"## {s}" for s in _SECTIONS),
    ]
)
_CUT_NOTE = "> Truncated: older notes are not listed. Search the vault for them."


class IndexText:
    """What an index says about which notes it is meant to list."""

    def __init__(self, text: str) -> None:
        title, only = _IS_TITLE.search(text), _FILTER.search(text)
        self.start = title.start() if title else None
        self.project = name_key(only[1].strip()) if only else "all"
        # Upstream's builder stops at about its cap. One that runs well past it lists everything.
        self.is_full = bool(_CUT.search(text)) or abs(text.count("\n") - MOST_LINES) <= 5

    def wants(self, project: str) -> bool:
        """Whether its filter lets a project's notes in."""
        return not project or self.project in ("all", name_key(project))

    def covers(self, item: Item) -> bool:
        """Whether a note ought to have a row."""
        is_live = item.system == NAME and item.kind is Kind.NOTE and not item.retired
        is_listable = is_live and bool(item.date and item.category)
        return is_listable and not self.is_full and self.wants(item.project)


def add_row(edits: Edits, index: Path, note: Path, title: str, category: str) -> None:
    """List a note. The person's own text above the index stays as it is."""
    text = edits.read(index)
    start = IndexText(text).start
    if start is None and not any(f"## {section}" in text for section in _SECTIONS):
        text = appended(text, f"---\n\n{TEMPLATE}" if text.strip() else TEMPLATE)
        start = IndexText(text).start
    own, listing = text[: start or 0], text[start or 0 :]
    heading = next((s for s in _SECTIONS if s.lower().startswith(category or "?")), "Patterns")
    row = f"- `{note.name}` — {one_line(title)}"
    listing = with_rows_under(listing, f"## {heading}", [row], first=True)
    if text.count("\n") <= MOST_LINES:
        listing = _within(listing, MOST_LINES - own.count("\n"), row)
    edits.write(index, own + listing)


def _within(listing: str, most: int, newest: str) -> str:
    """Past the cap, the oldest rows of the longest section give way; their notes stay."""
    while listing.count("\n") > most:
        page = Markdown(listing)
        rows = [
            [
                n
                for n, line in page.prose(s.start, s.end)
                if _PLAIN_ROW.match(line) and line[2:] != newest[2:]
            ]
            for s in page.sections()
            if s.level == 2
        ]
        longest = max(rows, key=len, default=[])
        if not longest:
            break
        listing = page.spliced(longest[-1], longest[-1] + 1, [])
        listing = listing if _CUT.search(listing) else appended(listing, _CUT_NOTE)
    return listing


def without_row(text: str, note: Path) -> str:
    """The index without a note's own row."""
    lines = text.split("\n")
    return "\n".join(n for n in lines if not (_PLAIN_ROW.match(n) and f"`{note.name}`" in n))
