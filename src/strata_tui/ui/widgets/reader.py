"""The reader: a page of styled lines, wrapped as far as it is scrolled."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rich.console import Console
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip

from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.page import Line, Page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain, short_path
from strata_tui.ui.widgets.canvas import Canvas, runs_of

_LINES_AHEAD = 16


def wrapped(line: Line, painter: Console, width: int) -> list[Text]:
    """A line as rows of at most `width` cells."""
    if line.text.cell_len <= width:
        return [line.text]
    hang = min(line.hang, width // 2)
    first, *rest = line.text[hang:].wrap(painter, width - hang, overflow="fold")
    return [joined(line.text[:hang], first), *(joined(" " * hang, part) for part in rest)]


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
        self._unwrapped: Iterator[Line] = iter(())
        self._rows: list[tuple[Text, Line]] = []
        self._link: Line | None = None
        self._wrapped_at = 0

    @property
    def text(self) -> str:
        """All of the page, without styles."""
        return "\n".join(line.text.plain for line in self.page.lines(self.line_width))

    def show(self, page: Page) -> None:
        """A page with the same key as the last one keeps its scroll position."""
        top = self.scroll_offset.y if page.key == self.page.key else None
        self.page = page
        self.border_title = plain(page.title)
        self._restart(top)

    def _restart(self, top: int | None) -> None:
        self.border_subtitle = plain(short_path(self.page.subtitle, self.size.width - 6))
        self._rows, self._link, self._wrapped_at = [], None, self.size.width
        self._unwrapped = iter(self.page.lines(self.line_width - 1) if self.size.width else ())
        if top is None and self.page.start_at:
            while not any(
                line.number == self.page.start_at for _, line in self._rows[-_LINES_AHEAD * 2 :]
            ):
                if not self._wrap(len(self._rows) + _LINES_AHEAD):
                    break
            at = (n for n, (_, line) in enumerate(self._rows) if line.number == self.page.start_at)
            first = next(at, 0)
            top = first - 3 if first >= self.size.height - 3 else 0
        self._wrap((top or 0) + self.size.height + _LINES_AHEAD)
        self.scroll_to(y=top or 0, animate=False, immediate=True, force=True)
        self.refresh()

    def _wrap(self, wanted: int) -> bool:
        """Wrap until there are this many rows. False once the page has run out."""
        painter, width, has_more = shell_of(self).painter, max(self.line_width - 1, 8), True
        while len(self._rows) < wanted:
            line = next(self._unwrapped, None)
            if line is None:
                has_more = False
                break
            self._rows += [(row, line) for row in wrapped(line, painter, width)]
        self.set_line_count(len(self._rows))
        return has_more

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        if index >= len(self._rows):
            return self.paint(())
        text, line = self._rows[index]
        is_chosen = self.has_focus and line is self._link
        is_marked = bool(line.number) and line.number == self.page.start_at
        mark = ("▌", ("accent",)) if is_chosen or is_marked else (" ", ())
        return self.paint((mark, *runs_of(text)), "cursor" if is_chosen else "")

    def on_resize(self) -> None:
        if self.size.width != self._wrapped_at:
            self._restart(self.scroll_offset.y if self._wrapped_at else None)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self._wrap(round(new_value) + self.size.height + _LINES_AHEAD)
        super().watch_scroll_y(old_value, new_value)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = offset.y + self.scroll_offset.y if offset else len(self._rows)
        if index < len(self._rows) and (target := self._rows[index][1].target):
            self.post_message(self.Followed(target))

    def _choose_link(self, step: int) -> None:
        self._wrap(len(self._rows) + 2_000)
        links = {
            id(line): (at, line)
            for at, (_, line) in reversed(list(enumerate(self._rows)))
            if line.target
        }
        ordered = sorted(links.values(), key=lambda pair: pair[0])
        if not ordered:
            return
        held = next((n for n, (_, line) in enumerate(ordered) if line is self._link), None)
        # The first choice is the first link in view, or below the marked line if that is in view.
        top, marked = self.scroll_offset.y, self.page.start_at or None
        shown = enumerate(self._rows[top : top + self.size.height], top)
        first = next((at for at, (_, line) in shown if line.number == marked), top)
        in_view = next((n for n, (at, _) in enumerate(ordered) if at >= first), 0)
        at, self._link = ordered[in_view if held is None else (held + step) % len(ordered)]
        if not 0 <= at - self.scroll_offset.y < self.size.height:
            self.scroll_by_lines(at - self.scroll_offset.y - self.size.height // 2)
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

    def action_reader_down(self) -> None:
        self.scroll_by_lines(3)

    def action_reader_up(self) -> None:
        self.scroll_by_lines(-3)

    def action_page_down(self) -> None:
        self.scroll_by_lines(self.size.height - 1)

    def action_page_up(self) -> None:
        self.scroll_by_lines(1 - self.size.height)

    def action_top(self) -> None:
        self.scroll_by_lines(-self.scroll_offset.y)

    def action_bottom(self) -> None:
        # In steps, so that one key cannot freeze the app on an enormous file.
        self._wrap(len(self._rows) + 20_000)
        self.scroll_by_lines(len(self._rows))
