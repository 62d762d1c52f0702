"""The list that every pane and step uses."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import Any

from msgspec import Struct
from rich.style import Style
from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.page import ruled
from strata_tui.ui.styles import LOGO, is_roomy, joined, offered, pill
from strata_tui.ui.widgets.canvas import FEW_LINES, Canvas, Runs, fitted, runs_of

# What a list says until its first rows are there. Keys that are meant for them wait meanwhile.
READING = "Reading…"
_WIDEST_ADVICE = 64
# A row's line, and the name of the style under it.
_Look = tuple[Runs, str]


class Row(Struct):
    """A row with an empty `key` is a caption, which the cursor passes over.

    `text` may be a function of the width, which is called only once the row is on screen.
    """

    key: str
    text: Text | Callable[[int], Text]
    value: Any = None
    aside: str = ""
    # A further line of the row above, which shares its cursor.
    goes_on: bool = False
    # A line fills the room that its text leaves.
    is_ruled: bool = False
    # The aside is on a ground of its own, as it could be taken for the end of a sentence.
    is_tagged: bool = False


def caption(text: str) -> Row:
    """A heading between rows."""
    return Row("", joined((text, "caption")), is_ruled=bool(text))


_IsHeading = Callable[[Row], bool]
_is_ruled = attrgetter("is_ruled")


def aired(rows: Sequence[Row], is_heading: _IsHeading = _is_ruled) -> list[Row]:
    """With an empty row over each heading but the first, or over each run of unruled ones."""
    spaced = list(rows[:1])
    for above, row in pairwise(rows):
        is_apart = row.is_ruled or (is_heading(row) and not is_heading(above))
        spaced += [caption(""), row] if is_apart else [row]
    return spaced


def roomily(rows: Sequence[Row], window: Size, is_heading: _IsHeading = _is_ruled) -> Sequence[Row]:
    """Aired, and apart from the title too, if the window has lines to spare."""
    return [caption(""), *aired(rows, is_heading)] if rows and is_roomy(window) else rows


class RowList(Canvas):
    """Keeps its cursor and scroll position when its rows are replaced."""

    BINDINGS = bindings("Lists and reader")

    @dataclass
    class Opened(Message):
        """Enter, or a click on the row under the cursor."""

        source: RowList

    @dataclass
    class ReaderScrolled(Message):
        """The person wants to scroll the reader without leaving the list."""

        lines: int

    def __init__(self, empty: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self.empty = empty
        # Whether the cursor shows without the focus, because a reader is following it.
        self.keeps_cursor = True
        # Whether a text box that keeps the focus moves its cursor.
        self.is_steered = False
        # Called when the cursor's row changes. A message would put the reader a frame behind.
        self.follower: Callable[[], object] = lambda: None
        # Called when the width changes, for an owner that wraps its rows.
        self.rewrap: Callable[[], object] = lambda: None
        self._wrapped_for = 0
        self._was_moved = self._is_row_pressed = False
        self._looks: LRUCache[tuple[int, int], Runs] = LRUCache(300)
        self._drawn: LRUCache[tuple[_Look, Style], Strip] = LRUCache(150)
        self._on_screen: dict[int, _Look] = {}

    @property
    def row(self) -> Row | None:
        """The row under the cursor."""
        return self.rows[self.cursor] if self.rows and self.rows[self.cursor].key else None

    @property
    def value(self) -> Any:
        return self.row.value if self.row else None

    @property
    def is_in_use(self) -> bool:
        return self.has_focus or self.is_steered

    @property
    def is_awaited(self) -> bool:
        """Whether its rows are still to come."""
        return not self.rows and self.empty == READING

    @property
    def line_count(self) -> int:
        """The lines that would show all of it."""
        return len(self.rows) or len(self._empty_lines())

    def _empty_lines(self) -> list[Text]:
        """The first sentence says what is missing, and the rest what to do about it."""
        missing, stop, advice = self.empty.partition(". ")
        width = min(max(self.line_width - 2, 20), _WIDEST_ADVICE)
        return [
            joined((line, style))
            for said, style in ((missing + stop, "bold" if advice else "muted"), (advice, "muted"))
            for paragraph in said.splitlines()
            for line in textwrap.wrap(paragraph, width) or [""]
        ]

    def _empty_line(self, y: int) -> Text:
        """In the middle of the pane, under the logo where there is room."""
        lines, height = self._empty_lines(), self.size.height
        if lines and not self.is_awaited and height >= len(lines) + 2 * len(LOGO) + 2:
            lines = [*map(joined, LOGO), Text(), *lines]
        at = y - max(height - len(lines), 0) * 2 // 5
        line = lines[at] if 0 <= at < len(lines) else Text()
        return joined(" " * ((self._width + 1 - line.cell_len) // 2), line)

    def show(self, rows: Sequence[Row], cursor_key: str | None = None) -> None:
        """Replace the rows. Until the person moves it, the cursor stays on the first."""
        held = self.row.key if self.row and self._was_moved else ""
        wanted = held if cursor_key is None else cursor_key
        self._was_moved = bool(wanted)
        old, self.rows = self.cursor, rows
        found = next((at for at, row in enumerate(rows) if wanted and row.key == wanted), None)
        self.cursor = self._nearest(found if found is not None else old if wanted else 0, 1)
        self.set_line_count(len(rows))
        if cursor_key is not None or not wanted:
            self._reveal()
        elif self.scroll_offset.y:
            self.scroll_by_lines(self.cursor - old)
        self.repaint()
        self.follower()

    def steer(self, event: events.Key) -> None:
        """Follow the arrow and page keys while a text box keeps the focus."""
        if event.key in ("down", "up", "pagedown", "pageup"):
            event.stop()
            self.screen.call_later(self.run_action, event.key.replace("page", "page_"))

    def pin(self) -> None:
        """Keep the cursor on its row from now on."""
        self._was_moved = True

    def move_to(self, index: int, direction: int = 1) -> None:
        """Put the cursor on a row, or on the nearest that can take it. Mere text scrolls."""
        if self.rows and not self.row:
            self.scroll_by_lines(index or -self.scroll_offset.y)
            return
        old, self.cursor, self._was_moved = self.cursor, self._nearest(index, direction), True
        self._reveal()
        if old != self.cursor:
            for first in (old, self.cursor):
                self.refresh_lines(first, self._last_under_cursor(first) - first + 1)
            self.follower()

    def _nearest(self, index: int, direction: int) -> int:
        index = max(min(index, len(self.rows) - 1), 0)
        onward, back = range(index, len(self.rows)), range(min(index, len(self.rows) - 1), -1, -1)
        for places in (onward, back) if direction > 0 else (back, onward):
            if (found := next((at for at in places if self.rows[at].key), None)) is not None:
                return found
        return 0

    def _reveal(self) -> None:
        top, height = self.scroll_offset.y, self.size.height
        first = self.cursor
        while first and self._is_caption(first - 1) and self.cursor - first < 2:
            first -= 1
        last = self._last_under_cursor()
        # Where not all fits, the row's first line matters most, then its others, then its caption.
        wanted = min(max(min(top, first), last - height + 1 if height else 0), self.cursor)
        if wanted != top:
            self.scroll_by_lines(wanted - top)

    def _is_caption(self, index: int) -> bool:
        return not (self.rows[index].key or self.rows[index].goes_on)

    def _last_under_cursor(self, cursor: int | None = None) -> int:
        last = self.cursor if cursor is None else cursor
        while last + 1 < len(self.rows) and self.rows[last + 1].goes_on:
            last += 1
        return last

    def repaint(self) -> None:
        """Draw again the rows that now look different, as after a change to what they read."""
        self._looks.clear()
        if not (self.rows and self._on_screen):
            self.refresh()
            return
        top, width = self.scroll_offset.y, self.line_width
        for index in range(top, top + self.size.height):
            if self._look(index, width) != self._on_screen.get(index - top):
                self.refresh_line(index)

    def render_line(self, y: int) -> Strip:
        if not self.rows:
            self._on_screen.clear()
            return self.paint(runs_of(self._empty_line(y)))
        look = self._on_screen[y] = self._look(y + self.scroll_offset.y, self._width)
        if (key := (look, self._base)) not in self._drawn:
            self._drawn[key] = self.paint(*look)
        return self._drawn[key]

    def _look(self, index: int, width: int) -> _Look:
        row = self.rows[index] if index < len(self.rows) else caption("")
        under = ""
        if self.row and self.cursor <= index <= self._last_under_cursor():
            under = "cursor" if self.is_in_use else "resting" * self.keeps_cursor
        if (index, width) not in self._looks:
            aside = joined(" ")
            if row.aside and width > 24:
                tag = joined(" ", pill(row.aside))
                aside = tag if row.is_tagged else joined((f"  {row.aside} ", "muted"))
            room = max(width - 1 - aside.cell_len, 1)
            text = row.text(room) if callable(row.text) else row.text
            text = ruled(text, room) if row.is_ruled else text
            self._looks[index, width] = (*fitted(runs_of(text), room), *runs_of(aside))
        mark = ("▌", ("accent" if under == "cursor" else "muted",)) if under else (" ", ())
        return (mark, *self._looks[index, width]), under

    def on_resize(self) -> None:
        if self._wrapped_for != self.line_width:
            self._wrapped_for = self.line_width
            self.rewrap()
        self._reveal()
        self.call_after_refresh(self._reveal)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Not at the click: by then, taking the focus may have moved the list."""
        offset = event.get_content_offset(self)
        index = offset.y + self.scroll_offset.y if offset else len(self.rows)
        self._is_row_pressed = index < len(self.rows) and not self._is_caption(index)
        if self._is_row_pressed:
            self.move_to(index, -1)
        # Two quick clicks on a tick box toggle it twice, and open nothing.
        self._is_row_pressed &= not offered(event.style)

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2 and self._is_row_pressed:
            self.action_open()

    def action_down(self) -> None:
        self.move_to(self.cursor + 1)

    def action_up(self) -> None:
        self.move_to(self.cursor - 1, -1)

    def action_top(self) -> None:
        self.move_to(0)

    def action_bottom(self) -> None:
        self.move_to(len(self.rows) - 1, -1)

    def action_page_down(self) -> None:
        self.move_to(self.cursor + self.size.height - 1)

    def action_page_up(self) -> None:
        self.move_to(self.cursor - self.size.height + 1, -1)

    def action_open(self) -> None:
        if self.row:
            self.pin()
            self.post_message(self.Opened(self))

    def action_left(self) -> None:
        """Only trees fold."""

    def action_right(self) -> None:
        """Only trees unfold."""

    def action_reader_down(self) -> None:
        self.post_message(self.ReaderScrolled(FEW_LINES))

    def action_reader_up(self) -> None:
        self.post_message(self.ReaderScrolled(-FEW_LINES))
