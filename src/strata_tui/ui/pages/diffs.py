"""A change as a coloured diff."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.host.workspace import Workspace
from strata_tui.ui.look import joined, short_path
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


def change_lines(workspace: Workspace, shown: Shown, diff: str, width: int) -> Iterator[Line]:
    """The diff, after the two ends of a move."""
    if shown.source:
        for label, path in (("From", shown.source), ("To", shown.change.path)):
            yield labelled(label, short_path(workspace.label(path), width - 5), 5)
        if shown.change.before == shown.change.after:
            yield from prose("Its text stays as it is.", "muted")
            return
        yield blank()
    yield from diff_lines(diff)
