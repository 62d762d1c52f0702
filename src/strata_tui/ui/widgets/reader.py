"""The reader: a page of styled lines, wrapped as far as it is scrolled."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich.cells import set_cell_size
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.page import Line, LinkStyle, Look, Page, Stretch, rows_of, ruled, unfolded
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import dotted, joined, offered, plain, short_path
from strata_tui.ui.widgets.canvas import Canvas, Runs, runs_of

_LINES_AHEAD = 16
# How far one key looks for a link or for the end, so that it cannot freeze on an enormous page.
_LINK_REACH, _END_REACH = 200, 5_000
# A numbered line, and how many rows lie between its first and the top of the reader.
_Place = tuple[int, int]


def wrapped(line: Line, width: int) -> list[Text]:
    """A line as rows of at most `width` cells."""
    rows = [line.text]
    if line.text.cell_len > width:
        hang = min(line.hang, width // 2)
        head, indent = line.text[:hang], line.rest[:hang] if line.rest else " " * hang
        # On a ground, the words keep a cell from its edge.
        room = width - max(head.cell_len, hang) - bool(line.fill)
        first, *rest = rows_of(line.text[hang:], max(room, 1))
        rows = [joined(head, first), *(joined(indent, part) for part in rest)]
    if line.is_ruled:
        rows[-1] = ruled(rows[-1], width)
    if line.fill:
        return [joined(row, (" " * (width - row.cell_len), line.fill)) for row in rows]
    return rows


def _links_in(text: Text, line: Line) -> list[Line | LinkStyle]:
    own = [span.style for span in text.spans if isinstance(span.style, LinkStyle)]
    return [line] if line.target else [*own]


class Reader(Canvas):
    """Left and right choose among the page's links, and Enter follows one."""

    BINDINGS = bindings("Lists and reader")

    @dataclass
    class Followed(Message):
        """The person chose a link."""

        target: Any

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.page = Page("", "", lambda _: ())
        self._coming: Iterator[Line] = iter(())
        # A Stretch takes one row until it comes near the window.
        self._rows: list[tuple[Text, Line]] = []
        self._link: Line | LinkStyle | None = None
        self._wrapped_at = self._marked = 0
        # Given the width and the rows that a short page leaves, what stands at its foot.
        self.filler: Callable[[int, int], Sequence[Runs]] = lambda _width, _rows: ()

    @property
    def text(self) -> str:
        """All of the page, without styles."""
        lines = unfolded(self.page.lines_for(self._look), self._look)
        return "\n".join(line.text.plain for line in lines)

    @property
    def _look(self) -> Look:
        return Look(max(self.line_width - 2, 8), self.page.start_at, shell_of(self).shows_source)

    def on_mount(self) -> None:
        shell_of(self).redrawn.subscribe(self, lambda _: self.show(self.page))

    def show(self, page: Page) -> None:
        """A page with the same key as the last one keeps its scroll position."""
        place = self._place() if page.key == self.page.key else None
        self.page = page
        self._restart(place)

    def _place(self) -> _Place | None:
        if not self._rows:
            return None
        top = min(self.scroll_offset.y, len(self._rows) - 1)
        numbers = (self._rows[at][1].number for at in range(top, -1, -1))
        number = next(filter(None, numbers), 0) if top else 0
        return number, top - (self._row_of(number) or 0)

    def _restart(self, place: _Place | None) -> None:
        shell, page = shell_of(self), self.page
        self._rows, self._link, self._wrapped_at = [], None, self.size.width
        is_ready = self.size.width and shell.has_painted
        self._coming = iter(page.lines_for(self._look) if is_ready else ())
        marked = self._row_of(page.start_at)
        self._marked = 0 if marked is None else self._rows[marked][1].number
        if place:
            self._go_to((self._row_of(place[0]) or 0) + place[1])
        elif marked := self._fill(marked or 0, 0):
            self._go_to(marked - 3 if marked >= self.size.height - 3 else 0)
        else:
            self._go_to(0)
        word, ink = page.badge
        self.border_title = dotted(plain(word, f"ink.{ink}"), plain(page.title))
        # A file's name beside the title is better than more of its folders under the card.
        beside = self.size.width - self.border_title.cell_len - 5
        fits = len(page.subtitle.rpartition("/")[2]) <= beside
        room = beside if fits else self.size.width - 6
        self.border_subtitle = plain(short_path(page.subtitle, room))
        self.refresh()

    def _row_of(self, number: int) -> int | None:
        """The first row of the line with this number, or else of the nearest one above it."""
        found = self._nearest(number)
        if found is None or not isinstance(self._rows[found][1], Stretch):
            return found
        self._unfold(found)
        return self._nearest(number)

    def _nearest(self, number: int) -> int | None:
        found, held, at = None, 0, 0
        while number and held != number and self._has_row(at):
            own = self._rows[at][1].number
            if own > number > 0:
                break
            if own == number or held < own < number:
                found, held = at, own
            at += 1
        return found

    def _has_row(self, at: int) -> bool:
        while at >= len(self._rows) and (line := next(self._coming, None)):
            self._rows += [(line.text, line)] if isinstance(line, Stretch) else self._wrap([line])
        return at < len(self._rows)

    def _wrap(self, lines: list[Line]) -> list[tuple[Text, Line]]:
        look = self._look
        drawn = unfolded(lines, look)
        return [(row, line) for line in drawn for row in wrapped(line, look.width)]

    def _unfold(self, at: int) -> int:
        """Returns by how many rows the page has grown."""
        rows = self._wrap([self._rows[at][1]])
        self._rows[at : at + 1] = rows
        return len(rows) - 1

    def _fill(self, top: int, below: int) -> int:
        """Draw the Stretches around a row, and return where that row is then."""
        at = top
        while at < top + below and self._has_row(at):
            if isinstance(self._rows[at][1], Stretch):
                self._unfold(at)
            else:
                at += 1
        at = min(top, len(self._rows)) - 1
        while at >= max(top - self.size.height, 0):
            grown = self._unfold(at) if isinstance(self._rows[at][1], Stretch) else 0
            top, at = top + grown, at + max(grown, 0) - 1
        self.set_line_count(len(self._rows))
        return top

    def _go_to(self, top: int) -> None:
        top = self._fill(max(top, 0), self.size.height + _LINES_AHEAD)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def scroll_by_lines(self, lines: int) -> None:
        self._go_to(self._fill(self.scroll_offset.y, lines) + lines)

    def render_lines(self, crop: Region) -> list[Strip]:
        # A reader that was hidden is not always told of its size when it comes back.
        if self.size.width != self._wrapped_at:
            self.call_later(self.on_resize)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        if index >= len(self._rows):
            # It keeps a row from the page, and from the edge if there is another to spare.
            room = self.size.height - len(self._rows) - 1
            filler = self.filler(self._width - 2, room) if room > 0 else ()
            at = y - self.size.height + len(filler) + (len(filler) < room)
            return self.paint(((" ", ()), *filler[at]) if 0 <= at < len(filler) else ())
        text, line = self._rows[index]
        is_chosen = self.has_focus and any(each is self._link for each in _links_in(text, line))
        is_marked = bool(line.number) and line.number == self._marked
        mark, runs = ("▌", ("accent",)) if is_chosen or is_marked else (" ", ()), runs_of(text)
        if is_chosen and line is not self._link:
            runs = tuple(
                (said, (*styles, "tab") if any(s is self._link for s in styles) else styles)
                for said, styles in runs
            )
        return self.paint((mark, *runs), "cursor" if is_chosen and line is self._link else "")

    def on_resize(self) -> None:
        if self.size.width != self._wrapped_at:
            self._restart(self._place())
        else:
            self._go_to(self.scroll_offset.y)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        # The wheel and the scrollbar come this way.
        top = round(new_value)
        if (moved := self._fill(top, self.size.height + _LINES_AHEAD)) != top:
            self.scroll_to(y=moved, animate=False, immediate=True, force=True)

    def focus_on_click(self) -> bool:
        """An offered key is meant for the list, which keeps the focus."""
        return not offered(self.screen.get_style_at(*self.app.mouse_position))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = offset.y + self.scroll_offset.y if offset else len(self._rows)
        if offset and index < len(self._rows) and (links := _links_in(*self._rows[index])):
            text = self._rows[index][0]
            at = len(set_cell_size(text.plain, offset.x))
            before = _links_in(text[:at], self._rows[index][1])
            self.post_message(self.Followed((before or links[:1])[-1].target))

    def _choose_link(self, step: int) -> None:
        top = self.scroll_offset.y
        self._fill(top, _LINK_REACH)
        self._has_row(top + _END_REACH // 2)
        links: dict[int, tuple[int, Line | LinkStyle]] = {}
        for at, row in enumerate(self._rows):
            for link in _links_in(*row):
                links.setdefault(id(link), (at, link))
        if not (ordered := list(links.values())):
            return
        held = next((n for n, (_, link) in enumerate(ordered) if link is self._link), None)
        # The first choice is the first link in view, or below the marked line if that is in view.
        shown = enumerate(self._rows[top : top + self.size.height], top)
        first = next((at for at, (_, line) in shown if line.number == (self._marked or None)), top)
        in_view = next((n for n, (at, _) in enumerate(ordered) if at >= first), 0)
        at, self._link = ordered[in_view if held is None else (held + step) % len(ordered)]
        if not 0 <= at - top < self.size.height:
            self._go_to(self._fill(at, 0) - self.size.height // 2)
        self.refresh()

    def action_right(self) -> None:
        self._choose_link(1)

    def action_left(self) -> None:
        self._choose_link(-1)

    def action_open(self) -> None:
        if self._link is None:
            self._choose_link(1)
        if self._link:
            self.post_message(self.Followed(self._link.target))

    def action_down(self) -> None:
        self.scroll_by_lines(1)

    def action_up(self) -> None:
        self.scroll_by_lines(-1)

    def action_top(self) -> None:
        self._go_to(0)

    def action_bottom(self) -> None:
        self._has_row(len(self._rows) + _END_REACH)
        self._go_to(self._fill(len(self._rows), 0) - self.size.height)
