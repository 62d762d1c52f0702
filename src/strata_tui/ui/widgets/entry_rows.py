"""A Draft's entry as rows of a list: a tick, a word for its kind, and its point."""

from __future__ import annotations

from functools import lru_cache

from rich.cells import cell_len
from rich.text import Text

from strata_tui.model.draft import Entry, Part
from strata_tui.ui.pages.page import Line
from strata_tui.ui.styles import joined, pill, plain, tick, veiled
from strata_tui.ui.widgets.reader import wrapped
from strata_tui.ui.widgets.rows import Row

KINDS = {
    Part.GOAL: "goal",
    Part.OUTCOME: "state",
    Part.DECISIONS: "decided",
    Part.DEAD_ENDS: "dead end",
    Part.PREFERENCES: "you said",
    Part.ERRORS: "cause",
    Part.DEBT: "debt",
    Part.FACTS: "fact",
    Part.WORKED: "worked",
    Part.NOTES: "note",
    Part.NEXT_STEPS: "next",
    Part.ACTIONS: "did",
    Part.FILES: "file",
}
# What needs a judgement comes first.
PARTS_IN_ORDER = tuple(KINDS)
_KIND_WIDTH = max(map(len, KINDS.values()))
_INKS = {
    Part.GOAL: "link",
    Part.OUTCOME: "link",
    Part.DECISIONS: "keyword",
    Part.DEAD_ENDS: "error",
    Part.PREFERENCES: "accent",
    Part.ERRORS: "warning",
    Part.DEBT: "warning",
    Part.NEXT_STEPS: "good",
}
_COLUMN_FROM = 60
_MOST_LINES = 3


def ink_of(part: Part) -> str:
    return _INKS.get(part, "code")


def entry_rows(entry: Entry, width: int, aside: str = "") -> list[Row]:
    """Wrapped to a few lines, so that a Draft can be read without moving the cursor."""
    said = entry.text if entry.part is Part.NOTES else entry.detail("title") or entry.sentence()
    kind = "step" if entry.ends else KINDS[entry.part]
    room = width - 2 - (cell_len(aside) + 2) * bool(aside)
    ink = ink_of(entry.part) if entry.ticked else "muted"
    first, *rest = _lines(
        said, kind, ink, entry.ticked, bool(entry.doubt), room, width >= _COLUMN_FROM
    )
    row = Row(str(id(entry)), first, entry, aside, is_tagged=True)
    return [row, *(Row("", t, goes_on=True) for t in rest)]


@lru_cache(maxsize=2048)
def _lines(
    said: str, kind: str, ink: str, is_ticked: bool, is_doubted: bool, room: int, is_column: bool
) -> tuple[Text, ...]:
    """Every tick lists all the entries again, and masking and wrapping them is most of that."""
    box = tick(is_ticked)

    label = joined(
        pill(kind, ink, _KIND_WIDTH) if is_column else (kind, f"hue.{ink}"),
        " ",
    )
    hang = box.cell_len + label.cell_len * is_column
    text = joined(
        box,
        label,
        ("? " * is_doubted, "warning"),
        plain(veiled(said), "" if is_ticked else "muted"),
    )
    first, *rest = wrapped(Line(text, hang), max(room, hang + 8))
    if len(rest) >= _MOST_LINES:
        rest[_MOST_LINES - 2 :] = [joined(rest[_MOST_LINES - 2], "…")]
    return first, *rest
