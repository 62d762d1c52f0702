"""A conversation as rows. Blocks are wrapped as they are asked for, wherever in it they are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from textual.cache import LRUCache

from strata_tui.ui.browser.blocks import Block
from strata_tui.ui.browser.drawing import lines_above, lines_of
from strata_tui.ui.pages.page import Line, Look
from strata_tui.ui.widgets.canvas import Runs, runs_of
from strata_tui.ui.widgets.reader import wrapped

# A block's place, and one of its rows. The lines of the head have the places below 0.
Position = tuple[int, int]


class Layout:
    """Call `forget_rows` after changing a field."""

    def __init__(self) -> None:
        self.head: Sequence[Line] = ()
        self.blocks: Sequence[Block] = ()
        self.width = 0
        self.marked: re.Pattern[str] | None = None
        self.unfolds_all = self.as_source = False
        # The folds that differ from the rest.
        self.toggled: set[int] = set()

        self._wrapped: LRUCache[int, tuple[int, list[Runs]]] = LRUCache(300)

    def forget_rows(self) -> None:
        self._wrapped.clear()

    def is_unfolded(self, place: int) -> bool:
        return (place in self.toggled) != self.unfolds_all

    def shown(self, place: int) -> int:
        """The nearest place that exists, or the fold that hides it."""
        place = max(min(place, max(len(self.blocks) - 1, 0)), -len(self.head))
        fold = place - self.blocks[place].fold_back if 0 <= place < len(self.blocks) else place
        return place if self.is_unfolded(fold) else fold

    def beside(self, place: int, step: int) -> Iterator[int]:
        """The places on show after or before one."""
        while True:
            if step > 0 and 0 <= place < len(self.blocks) and not self.is_unfolded(place):
                place += self.blocks[place].holds
            if not -len(self.head) <= place + step < len(self.blocks):
                return
            yield (place := self.shown(place + step))

    def rows(self, place: int) -> tuple[int, list[Runs]]:
        """How many of a place's rows stand above its text, and all of them."""
        if place not in self._wrapped:
            above, own, width = list[Line](), list[Line](), max(self.width, 20)
            if 0 <= place < len(self.blocks):
                above = list(lines_above(self.blocks[place]))
                look = Look(width, as_source=self.as_source)
                own = list(lines_of(self.blocks[place], self.is_unfolded(place), look))
                for line in own if self.marked else ():
                    line.text.highlight_regex(self.marked or "", "match")
            elif place < 0:
                own = [self.head[place]]

            upper, lower = (
                [runs_of(row) for line in lines for row in wrapped(line, width)]
                for lines in (above, own)
            )
            self._wrapped[place] = len(upper), [*upper, *(lower or [()])]
        return self._wrapped[place]

    def last_row(self, place: int) -> int:
        return len(self.rows(place)[1]) - 1

    def walk(self, start: Position, step: int) -> Iterator[Position]:
        """Each row from one on, down or up."""
        place, row = start
        yield from (
            (place, n) for n in range(row, self.last_row(place) + 1 if step > 0 else -1, step)
        )
        for each in self.beside(place, step):
            yield from ((each, n) for n in range(self.last_row(each) + 1)[::step])

    def moved(self, start: Position, rows: int) -> Position:
        return [*islice(self.walk(start, 1 if rows > 0 else -1), abs(rows) + 1)][-1]
