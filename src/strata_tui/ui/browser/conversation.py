"""A conversation with a cursor. It scrolls by blocks, so a leap into a huge one costs nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import islice

from textual import events
from textual.geometry import Region
from textual.strip import Strip

from strata_tui.ui.actions import bindings
from strata_tui.ui.browser.blocks import Block
from strata_tui.ui.browser.drawing import is_persons
from strata_tui.ui.browser.layout import Layout, Position
from strata_tui.ui.pages.page import Line
from strata_tui.ui.shell import shell_of
from strata_tui.ui.widgets.canvas import FEW_LINES, Canvas
from strata_tui.ui.widgets.reader import Reader


class ConversationPane(Canvas):
    """A head of facts and links, then the blocks."""

    BINDINGS = bindings("Conversation", "Lists and reader")

    def __init__(self) -> None:
        super().__init__()
        self.cursor = 0
        # The other end of the selection.
        self.selected_from: int | None = None
        self.follower: Callable[[], object] = lambda: None
        # None stays at the very start, however the head changes.
        self._top: Position | None = None
        self._layout = Layout()
        self._is_leaping = False
        self._on_screen: list[Position] = []

    def on_mount(self) -> None:
        shell_of(self).redrawn.subscribe(self, lambda _: self._redraw())

    def clear(self) -> None:
        """For another conversation."""
        self.cursor, self._top, self.selected_from, self._layout.toggled = 0, None, None, set()
        self.show((), ())

    def show(self, head: Sequence[Line], blocks: Sequence[Block]) -> None:
        """The same conversation, or more of it."""
        self._layout.head, self._layout.blocks = head, blocks
        self._redraw()

    def mark(self, pattern: re.Pattern[str] | None) -> None:
        """Highlight what matches."""
        self._layout.marked = pattern
        self._redraw()

    def _redraw(self) -> None:
        self._layout.width = self.line_width - 3
        self._layout.as_source = shell_of(self).shows_source
        self._layout.forget_rows()
        self.cursor = self._layout.shown(self.cursor)
        if self._top:
            place = self._layout.shown(self._top[0])
            self._top = place, min(self._top[1], self._layout.last_row(place))
        self.refresh()
        self.follower()

    @property
    def blocks(self) -> Sequence[Block]:
        return self._layout.blocks

    @property
    def block(self) -> Block | None:
        """The one under the cursor."""
        return self.blocks[self.cursor] if 0 <= self.cursor < len(self.blocks) else None

    @property
    def link(self) -> object:
        """Where the line under the cursor leads."""
        return (
            self._layout.head[self.cursor].target
            if -len(self._layout.head) <= self.cursor < 0
            else None
        )

    @property
    def passage(self) -> Sequence[Block]:
        """The selection, or else the block under the cursor; with all that a last fold holds."""
        first, last = self._selection()
        if not 0 <= last < len(self.blocks):
            return ()
        return self.blocks[max(first, 0) : last + self.blocks[last].holds + 1]

    def take_passage(self) -> Sequence[Block]:
        """The same, and the selection ends."""
        passage, self.selected_from = self.passage, None
        self._put_cursor(self.cursor)
        return passage

    @property
    def is_in_open_fold(self) -> bool:
        block = self.block
        return bool(
            block and (block.fold_back or (block.holds and self._layout.is_unfolded(self.cursor)))
        )

    def _selection(self) -> tuple[int, int]:
        other = self.cursor if self.selected_from is None else self.selected_from
        return min(other, self.cursor), max(other, self.cursor)

    def _window(self) -> list[Position]:
        top = self._top or (-len(self._layout.head), 0)
        return [*islice(self._layout.walk(top, 1), max(self.size.height, 1))]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._on_screen = self._window()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if y >= len(self._on_screen):
            return self.paint(())
        (place, row), (first, last) = self._on_screen[y], self._selection()
        above, rows = self._layout.rows(place)
        has_cursor = self.has_focus or self._layout.marked is not None
        is_chosen = (
            has_cursor and (first, self._layout.rows(first)[0]) <= (place, row) and place <= last
        )
        if is_chosen:
            return self.paint(
                (("▌", ("accent",)), (" ", ()), *rows[row]), "cursor" * (row >= above)
            )
        block = self.blocks[place] if 0 <= place < len(self.blocks) else None
        # The gap over a speaker's name belongs to neither side.
        if block and is_persons(block) and (row or not block.speaker):
            return self.paint((("▎ ", ("name",)), *rows[row]), "panel")
        return self.paint((("  ", ()), *rows[row]))

    def on_resize(self) -> None:
        self._redraw()
        if self._is_leaping:
            self.leap_to(self.cursor)

    def leap_to(self, place: int) -> None:
        """Put the cursor on a block, unfolding it, with a little of what led up to it."""
        if (
            not self._layout.is_unfolded(fold := place - self.blocks[place].fold_back)
            and fold != place
        ):
            self._toggle(fold)
        window, height = self._window(), self.size.height
        if (
            not height
            or (place, 0) < window[0]
            or (place, self._layout.last_row(place)) > window[-1]
        ):
            lead = min(height // 4, max(height - 1 - self._layout.last_row(place), 0))
            self._top = self._layout.moved((place, 0), -lead)
        # Out of sight, it does not know its size yet.
        self._is_leaping = not height
        self._put_cursor(place)

    def _put_cursor(self, place: int) -> None:
        self.cursor = place
        self.refresh()
        self.follower()

    def _step(self, step: int) -> None:
        """A block that is taller than the pane is scrolled through before the cursor leaves it."""
        layout, window = self._layout, self._window()
        edge, row = window[-1 if step > 0 else 0]
        is_cut = edge == self.cursor and row != (layout.last_row(edge) if step > 0 else 0)
        stops = (p for p in layout.beside(self.cursor, step) if p >= 0 or layout.head[p].target)
        if is_cut or (place := next(stops, None)) is None:
            self.scroll_by_lines(step * FEW_LINES)
            return
        start, end = (place, 0), (place, layout.last_row(place))
        if start < window[0] or end > window[-1]:
            # As far as shows all of it, but never past the end that the cursor enters by.
            self._top = (min if step > 0 else max)(start, layout.moved(end, 1 - self.size.height))
        self._put_cursor(place)

    def scroll_by_lines(self, lines: int) -> None:
        """The cursor stays in sight."""
        window = self._window()
        if lines > 0:
            self._top = self._layout.moved(self._layout.moved(window[-1], lines), 1 - len(window))
        else:
            self._top = self._layout.moved(window[0], lines)
        window = self._window()
        nearest = min(max(self.cursor, window[0][0]), window[-1][0])
        self._put_cursor(
            nearest if nearest >= 0 or self._layout.head[nearest].target else self.cursor
        )

    def _toggle(self, fold: int) -> None:
        self._layout.toggled ^= {fold}
        self._redraw()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by_lines(FEW_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by_lines(-FEW_LINES)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y < len(self._on_screen):
            self._put_cursor(self._on_screen[offset.y][0])
            if self.link or (self.block and self.block.holds):
                self.action_open()

    def action_open(self) -> None:
        if self.link:
            self.post_message(Reader.Followed(self.link))
        elif self.block and (self.block.holds or self.block.fold_back):
            self._toggle(self.cursor - self.block.fold_back)

    def action_right(self) -> None:
        if self.block and self.block.holds and not self._layout.is_unfolded(self.cursor):
            self.action_open()

    def action_left(self) -> None:
        if self.is_in_open_fold:
            self.action_open()

    def action_unfold_all(self) -> None:
        self._layout.unfolds_all, self._layout.toggled = not self._layout.unfolds_all, set()
        self._redraw()
        if self.block:
            self.leap_to(self.cursor)

    def action_select_passage(self) -> None:
        self.selected_from = self.cursor if self.selected_from is None and self.block else None
        self._put_cursor(self.cursor)

    def _leap_to_turn(self, places: range) -> None:
        if (
            place := next((p for p in places if self.blocks[p].speaker == "You"), None)
        ) is not None:
            self.leap_to(place)

    def action_next_turn(self) -> None:
        self._leap_to_turn(range(max(self.cursor + 1, 0), len(self.blocks)))

    def action_previous_turn(self) -> None:
        self._leap_to_turn(range(self.cursor - 1, -1, -1))

    def action_down(self) -> None:
        self._step(1)

    def action_up(self) -> None:
        self._step(-1)

    def action_top(self) -> None:
        self._top = None
        self._put_cursor(0)

    def action_bottom(self) -> None:
        last = self._layout.shown(len(self.blocks))
        self._top = self._layout.moved((last, self._layout.last_row(last)), 1 - self.size.height)
        self._put_cursor(last)
