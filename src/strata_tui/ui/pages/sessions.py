"""The page of a session that is not closed: what a close would make of it."""

from __future__ import annotations

from collections.abc import Callable

from textual.message_pump import MessagePump

from strata_tui.ritual.marks import read_marks
from strata_tui.ritual.unclosed import Backlog, Unclosed
from strata_tui.ui.look import joined
from strata_tui.ui.pages.drafts import draft_lines
from strata_tui.ui.pages.page import Line, Page, blank, labelled, page_of, prose
from strata_tui.ui.shell import shell_of


class SessionPages:
    """Reads one transcript at a time on a thread, and keeps the last few pages."""

    def __init__(self, owner: MessagePump, on_ready: Callable[[], object]) -> None:
        self._owner, self._on_ready = owner, on_ready
        self._drafts: dict[tuple[str, int], list[Line]] = {}
        self._is_reading = False

    def page(self, unclosed: Unclosed, backlog: Backlog) -> Page:
        """The page as far as it is known. `on_ready` is called when there is more."""
        session, key = unclosed.session, (unclosed.id, unclosed.session.size)
        if key not in self._drafts and not self._is_reading:
            self._read(unclosed, backlog, key)
        state = "went on after its close" if unclosed.start else "not closed"
        when = f"{session.started:%a %d %b %Y, %H:%M}-{session.last_active:%H:%M}"
        running = ", may be running" * unclosed.may_be_running
        lines = [
            labelled("When", when, 6),
            labelled("State", joined(state, (running, "warning")), 6),
            *self._drafts.get(key, [blank(), *prose("Reading the transcript…", "muted")]),
        ]
        return page_of(f"session {unclosed.id}", f"Session {unclosed.id[:8]}", lines)

    def _read(self, unclosed: Unclosed, backlog: Backlog, key: tuple[str, int]) -> None:
        shell = shell_of(self._owner)
        workspace = shell.workspace

        def read() -> list[Line]:
            from strata_tui.ritual.evidence import session_evidence

            found = session_evidence(workspace, unclosed, backlog.all, read_marks(workspace))
            return list(draft_lines(found.entries))

        def keep(lines: list[Line]) -> None:
            self._drafts = {**dict(list(self._drafts.items())[-30:]), key: lines}
            self._is_reading = False
            self._on_ready()

        self._is_reading = True
        shell.jobs.start(
            self._owner, "session", read, keep, lambda e: keep([*prose(str(e), "error")])
        )
