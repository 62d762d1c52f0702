"""A page for the reader, and the pieces that pages are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import Struct
from rich.text import Text

from strata_tui.ui.styles import console_for, joined, offer, pill

_LONGEST_LINE = 2_000
_LABEL_WIDTH = 12
_BETWEEN_FACTS = " · "


class Line(Struct, eq=False):
    """`hang` indents its wrapped rows. `number` is its line in the file, counted from 1."""

    text: Text
    hang: int = 0
    target: Any = None
    number: int = 0
    # What stands in the indent of its wrapped rows, if not spaces.
    rest: Text | None = None
    # The style that fills each row up to the edge.
    fill: str = ""
    # A rule runs from its end to the edge.
    is_ruled: bool = False


class Look(Struct, frozen=True):
    """How a file's text is to be drawn. `marked` is the line that is pointed at."""

    width: int
    marked: int = 0
    as_source: bool = False
    # Whether lines that seem wrapped by hand are joined again.
    reflows: bool = True


class Stretch(Line, kw_only=True):
    """Stands for some of a file's lines, from its `number` on, until they come into view."""

    lines: Callable[[Look], Iterable[Line]]


class LinkStyle(str):
    """The name of a link's style, which carries its target through wrapping and tables."""

    target: Any

    def __new__(cls, target: object) -> LinkStyle:
        style = super().__new__(cls, "link")
        style.target = target
        return style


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
    # For the source view, where `lines` has the file in another order.
    source_lines: Callable[[int], Iterable[Line]] | None = None
    # Before the title: what sort of thing this is, and the ink for that word.
    badge: tuple[str, str] = ("", "")

    def lines_for(self, look: Look) -> Iterable[Line]:
        return ((look.as_source and self.source_lines) or self.lines)(look.width)


def page_of(key: str, title: str, lines: Iterable[Line], badge: tuple[str, str] = ("", "")) -> Page:
    """A short page whose lines are known already."""
    held = list(lines)
    return Page(key, title, lambda _: held, badge=badge)


def message_page(text: str, title: str = "") -> Page:
    """A few quiet words."""
    return page_of(text, title, prose(text, "muted"))


def unfolded(lines: Iterable[Line], look: Look) -> Iterator[Line]:
    """With each Stretch drawn."""
    for line in lines:
        yield from line.lines(look) if isinstance(line, Stretch) else (line,)


def rows_of(text: Text, width: int) -> list[Text]:
    """Wrapped between words, where there are any."""
    if text.cell_len <= width:
        return [text]
    return list(text.wrap(console_for("dark", False), width, overflow="fold"))


def shaded(line: Line, style: str) -> Line:
    """The line on a ground that reaches the edge."""
    line.rest, line.fill = line.rest or joined(" " * line.hang), style
    line.text.stylize_before(style)
    line.rest.stylize_before(style)
    return line


def ruled(text: Text, width: int, stroke: str = "─") -> Text:
    """With a rule from its end to the edge."""
    room = width - text.cell_len - 1
    return joined(text, (f" {stroke * room}" * (room > 1), "rule"))


def packed(facts: Iterable[Text], width: int) -> list[Text]:
    """Short facts side by side, each on the first row that has room for it."""
    rows: list[Text] = []
    for fact in facts:
        room = width - fact.cell_len - len(_BETWEEN_FACTS)
        if row := next((row for row in rows[-3:] if row.cell_len <= room), None):
            row.append_text(joined((_BETWEEN_FACTS, "muted"), fact))
        else:
            rows.append(joined(fact))
    return rows


def mark_unseen(text: Text) -> None:
    """Make what was spelled out stand out."""
    text.highlight_regex(r"<U\+[0-9A-F]{4,5}>|[␀-␟]", "unseen")


def as_written(line: str, style: str = "") -> Text:
    """One line of anyone's text, with its indent."""
    text = joined((line.expandtabs(4), style))
    mark_unseen(text)
    return text


def blank() -> Line:
    return Line(Text())


def heading(text: str, style: str = "heading", number: int = 0) -> Iterator[Line]:
    """A heading, after an empty line."""
    yield blank()
    yield Line(joined((text, style)), number=number, is_ruled=True)


def pieces_of(line: str) -> list[str]:
    """A line in pieces that are quick to wrap, so that a huge one is shown whole."""
    return [line[at : at + _LONGEST_LINE] for at in range(0, len(line) or 1, _LONGEST_LINE)]


def prose(text: str, style: str = "") -> Iterator[Line]:
    """Anyone's text, line by line."""
    for line in text.expandtabs(4).split("\n"):
        yield from (Line(as_written(piece, style)) for piece in pieces_of(line))


def bullet(text: str | Text, mark: str = "•", target: Any = None) -> Line:
    """A list row."""
    return Line(joined((f"{mark} ", "muted"), text), len(mark) + 1, target)


def answer(key: Callable[[str], str], action: str, meaning: str) -> Line:
    """An action's key on its cap, and what it does. A click on the line presses it."""
    cap = pill(key(action), "accent")
    return Line(offer(joined(cap, " ", meaning), action), cap.cell_len + 1)


def group_page(
    key: str, name: str, first: Callable[[int], Iterable[Line]], listed: int, total: int
) -> Page:
    """A group: the lines of its first members, and how many more it has."""
    more = bullet(joined((f"{total - listed:,} more; unfold the group for all", "muted")), "…")
    title = f"{name} · {total:,}"
    return Page(key, title, lambda width: chain(first(width), [more] * (total > listed)))


def facts(values: Mapping[str, str | Text]) -> list[Line]:
    """Values in one column beside their labels. Empty ones are left out."""
    shown = {label: value for label, value in values.items() if value}
    width = max(map(len, shown), default=0) + 2
    return [labelled(label, value, width) for label, value in shown.items()]


def behind(first: Text, rest: Text, lines: Iterable[Line]) -> Iterator[Line]:
    """Lines behind a margin: `first` on the first row, and `rest` on all the others."""
    for line in lines:
        line.rest = joined(rest, line.rest or " " * line.hang)
        line.text, line.hang, first = joined(first, line.text), line.hang + len(first), rest
        yield line


def callout(title: str, lines: Iterable[Line], ink: str = "accent") -> Iterator[Line]:
    """What matters most on a page: a block on its own ground, with an edge in one of `INKS`."""
    edge, head = joined(("▎ ", f"hue.{ink}")), [Line(joined((title, f"ink.{ink}")))] * bool(title)
    return (shaded(line, "panel") for line in behind(edge, edge, chain(head, lines)))


def labelled(label: str, value: str | Text, width: int = _LABEL_WIDTH) -> Line:
    """A value in a column beside its label."""
    width = max(width, len(label) + 1)
    return Line(joined((label.ljust(width), "muted"), value), width)
