"""A change as a coloured diff."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from strata_tui.ui.look import joined
from strata_tui.ui.moved import Shown
from strata_tui.ui.pages.page import Line, blank, labelled, pieces_of, prose

_STYLES = {"+": "good", "-": "error", "@": "muted", "\\": "muted"}
# The number given to the first changed line, for a page to start at.
FIRST_CHANGE = 1


def diff_lines(diff: str) -> Iterator[Line]:
    """The hunks of a unified diff. The signs stay, so colour is not the only signal."""
    lines = diff.removesuffix("\n").split("\n")
    lines = lines[2:] if diff.startswith("--- ") else lines
    # A new file has one hunk, whose header says nothing.
    is_new = bool(lines) and lines[0].startswith("@@ -0,0 ")
    number = 0 if is_new else FIRST_CHANGE
    for line in lines[is_new:]:
        sign, style = line[:1], _STYLES.get(line[:1], "")
        # Without the gap, a list's own dashes read as signs.
        spaced = line if sign in "@\\" else f"{sign} {line[1:]}"
        for piece in pieces_of(spaced.expandtabs(4)):
            yield Line(joined((piece, style)), 2, number=number * (sign in "+-"))
            number *= sign not in "+-"


def change_lines(shown: Shown, diff: str) -> Iterator[Line]:
    """The diff, after the two ends of a move."""
    if shown.source:
        ends = (shown.source, shown.change.path)
        # Only what differs, since that is the part that a shortened path loses.
        shared, is_renamed = os.path.commonpath(ends), ends[0].name != ends[1].name
        for label, path in zip(("From", "To"), ends, strict=True):
            folder = path.parent.relative_to(Path(shared).parent)
            yield labelled(label, f"{folder}/{path.name * is_renamed}", 5)
        if shown.change.before == shown.change.after:
            yield from prose("Its text stays as it is.", "muted")
            return
        yield blank()
    yield from diff_lines(diff)
