"""A page for the reader, and the pieces that pages are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct
from rich.text import Text

from strata_tui.ui.styles import joined

_LONGEST_LINE = 2_000
_LABEL_WIDTH = 12


class Line(Struct, eq=False):
    """`hang` indents its wrapped rows. `number` is its line in the file, counted from 1."""

    text: Text
    hang: int = 0
    target: Any = None
    number: int = 0


class Page(Struct, frozen=True):
    """`lines` takes the width. `key` tells a new version of a page from another page."""

    key: str
    title: str
    lines: Callable[[int], Iterable[Line]]
    subtitle: str = ""
    # The file's line to scroll to and to mark.
    start_at: int = 0
    # What the edit key opens.
    path: Path | None = None
    path_line: int = 1
    # What the copy key takes, where that is not the text on show.
    source: Callable[[], str] | None = None


def page_of(key: str, title: str, lines: Iterable[Line]) -> Page:
    """A short page whose lines are known already."""
    held = list(lines)
    return Page(key, title, lambda _: held)


def message_page(text: str, title: str = "") -> Page:
    """A few quiet words."""
    return page_of(text, title, prose(text, "muted"))


def blank() -> Line:
    return Line(Text())


def heading(text: str) -> Iterator[Line]:
    """A heading, after an empty line."""
    yield blank()
    yield Line(joined((text, "heading")))


def pieces_of(line: str) -> list[str]:
    """A line in pieces that are quick to wrap, so that a huge one is shown whole."""
    return [line[at : at + _LONGEST_LINE] for at in range(0, len(line) or 1, _LONGEST_LINE)]


def prose(text: str, style: str = "") -> Iterator[Line]:
    """Anyone's text, line by line."""
    for line in text.expandtabs(4).split("\n"):
        yield from (Line(joined((piece, style))) for piece in pieces_of(line))


def bullet(text: str | Text, mark: str = "•", target: Any = None) -> Line:
    """A list row."""
    return Line(joined((f"{mark} ", "muted"), text), len(mark) + 1, target)


def group_page(key: str, name: str, first: list[Line], total: int) -> Page:
    """A folded group: its first members, and how many more it has."""
    rest = total - len(first)
    more = bullet(joined((f"{rest:,} more; unfold the group for all", "muted")), "…")
    return page_of(key, f"{name} · {total:,}", [*first, more] if rest else first)


def labelled(label: str, value: str | Text, width: int = _LABEL_WIDTH) -> Line:
    """A value in a column beside its label."""
    width = max(width, len(label) + 1)
    return Line(joined((label.ljust(width), "muted"), value), width)
