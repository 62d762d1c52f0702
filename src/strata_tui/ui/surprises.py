"""Keeping keys from a question that appeared by itself, until the person can have seen it."""

from __future__ import annotations

import time
from typing import Any

from textual.screen import Screen

# Longer than a reaction, and than the gap between two keys of one word.
PAUSE_SECONDS = 0.6
# A screen that is covered meanwhile may never report that it was drawn.
_LONGEST_DRAWING_SECONDS = 10


class Surprises:
    """Typing that began before the question was drawn is not for it, however long it goes on."""

    def __init__(self) -> None:
        self._screen: Screen[Any] | None = None
        self._until = 0.0

    def appeared(self, screen: Screen[Any]) -> None:
        def drawn() -> None:
            self._until = time.monotonic() + PAUSE_SECONDS

        self._screen, self._until = screen, time.monotonic() + _LONGEST_DRAWING_SECONDS
        screen.call_after_refresh(drawn)

    def is_unseen(self, screen: Screen[Any], at: float) -> bool:
        return screen is self._screen and at < self._until

    def drops(self, screen: Screen[Any], typed_at: float) -> bool:
        if is_early := self.is_unseen(screen, typed_at):
            self._until = max(self._until, typed_at + PAUSE_SECONDS)
        return is_early
