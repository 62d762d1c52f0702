"""Finding words in the conversation on show."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial

from strata_tui.ui.browser.blocks import Block
from strata_tui.ui.browser.conversation import ConversationPane
from strata_tui.ui.shell import shell_of


class Finder:
    """Looks on a thread, one search at a time, into the folds too."""

    def __init__(self, pane: ConversationPane) -> None:
        self._pane = pane
        self.typed = ""
        self._places: list[int] = []
        # Where the cursor was when the typing began, until a match has been shown.
        self._start: int | None = None
        self._answered: tuple[str, Sequence[Block]] = ("", ())
        self._is_looking = False

    @property
    def summary(self) -> str:
        """Which match the cursor is on."""
        if not self.typed or not self._answered[0]:
            return ""
        at = bisect_right(self._places, self._pane.cursor)
        return f"match {at}/{len(self._places)}" if self._places else "no match"

    def find(self, typed: str, start: int = 0) -> None:
        """Go to the first match from a place on. Nothing typed ends the search."""
        self.typed, self._start = typed.strip(), start
        if not self.typed:
            self._places, self._answered = [], ("", ())
        self._pane.mark(self._pattern() if self.typed else None)
        self.catch_up()

    def _pattern(self) -> re.Pattern[str]:
        return re.compile(r"\s+".join(map(re.escape, self.typed.split())), re.IGNORECASE)

    def catch_up(self) -> None:
        """Look again if the words or the blocks have changed."""
        typed, blocks = self.typed, self._pane.blocks
        is_answered = typed == self._answered[0] and blocks is self._answered[1]
        if typed and not is_answered and not self._is_looking:
            self._is_looking, matches = True, self._pattern().search

            def look() -> list[int]:
                return [n for n, b in enumerate(blocks) if b.form != "fold" and matches(b.text)]

            shell_of(self._pane).jobs.start(
                self._pane, "find", look, partial(self._found, typed, blocks)
            )

    def _found(self, typed: str, blocks: Sequence[Block], places: list[int]) -> None:
        self._is_looking = False
        if typed == self.typed and blocks is self._pane.blocks:
            self._places, self._answered = places, (typed, blocks)
            if places and self._start is not None:
                self._pane.leap_to(places[bisect_left(places, self._start) % len(places)])
                self._start = None
            self._pane.follower()
        self.catch_up()

    def step(self, step: int) -> None:
        """To the next match or the previous one, around the ends."""
        places, cursor = self._places, self._pane.cursor
        if places and self._answered[1] is self._pane.blocks:
            at = bisect_right(places, cursor) if step > 0 else bisect_left(places, cursor) - 1
            self._pane.leap_to(places[at % len(places)])
