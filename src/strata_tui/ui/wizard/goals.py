"""The goals of listed sessions, read on a thread as their rows come on screen."""

from __future__ import annotations

from collections.abc import Callable

from textual.message_pump import MessagePump

from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.shell import shell_of


class Goals:
    """`on_ready` is called whenever more are known."""

    def __init__(self, owner: MessagePump, on_ready: Callable[[], object]) -> None:
        self._owner, self._on_ready = owner, on_ready
        self._known: dict[str, str] = {}
        self._wanted: dict[str, Unclosed] = {}
        self._is_reading = False

    def of(self, unclosed: Unclosed) -> str:
        """The goal, or a mark that stands in for it."""
        if unclosed.id not in self._known:
            self._wanted[unclosed.id] = unclosed
            self._read()
        return self._known.get(unclosed.id, "…")

    def _read(self) -> None:
        if self._is_reading or not self._wanted:
            return
        wanted, self._wanted, self._is_reading = self._wanted, {}, True
        shell_of(self._owner).jobs.start(
            self._owner,
            "goals",
            lambda: {key: each.goal for key, each in wanted.items()},
            self._keep,
        )

    def _keep(self, goals: dict[str, str]) -> None:
        self._known |= goals
        self._is_reading = False
        self._on_ready()
        self._read()
