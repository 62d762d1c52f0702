"""Reading the conversation under the cursor on a thread, the opening first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from textual.message_pump import MessagePump

from strata_tui.errors import StrataError
from strata_tui.host.workspace import Workspace
from strata_tui.sessions.catalog import ListedSession, SessionText, read_text
from strata_tui.ui.browser.blocks import Block, blocks_of
from strata_tui.ui.shell import shell_of

# Up to this size, a conversation is read in one go.
_SMALL_BYTES = 1 << 20
# Up to this size, it is read again whenever it grows.
_FOLLOWED_BYTES = 16 << 20
# So long the cursor must rest on a larger one before more than its opening is read.
_REST_SECONDS = 0.25


def size_of(listed: ListedSession) -> int:
    return sum(part.size for part in listed.parts)


class SessionReading:
    """One conversation, as far as it is read."""

    def __init__(self, owner: MessagePump, workspace: Workspace, listed: ListedSession) -> None:
        self.listed, self.text, self.problem = listed, SessionText(), ""
        self.blocks: Sequence[Block] = ()
        self.steps_taken = 0
        self.abandoned = shell_of(owner).jobs.stop_signal()
        self._steps = read_text(workspace, listed)

    def step(self) -> tuple[SessionText, Sequence[Block]] | None:
        """On a thread. None once it is abandoned."""
        if self.abandoned.wait(_REST_SECONDS * (self.steps_taken == 1)):
            return None
        text = next(self._steps)
        while not text.is_complete and size_of(self.listed) <= _SMALL_BYTES:
            text = next(self._steps)
        if self.abandoned.is_set():
            return None
        is_same = text.events is self.text.events
        return text, self.blocks if is_same else blocks_of(self.listed, text)


class Readings:
    """At most two threads: an opening never waits for the slice of a conversation just left."""

    def __init__(
        self, owner: MessagePump, workspace: Workspace, on_more: Callable[[], object]
    ) -> None:
        self._owner, self._workspace, self._on_more = owner, workspace, on_more
        # What a conversation has gained is shown once it has been read to its end.
        self.shown: SessionReading | None = None
        self._wanted: SessionReading | None = None
        self._busy: set[str] = set()

    def want(self, listed: ListedSession | None, is_at_end: bool = False) -> None:
        """Read this one and no other. A huge one that grew is read again only `is_at_end`."""
        held = self._wanted
        is_same = bool(held and listed and held.listed.id == listed.id)
        if held and listed and is_same:
            is_due = held.text.is_complete and (is_at_end or size_of(listed) <= _FOLLOWED_BYTES)
            if size_of(held.listed) == size_of(listed) or not is_due:
                return
        if held:
            held.abandoned.set()
        self._wanted = SessionReading(self._owner, self._workspace, listed) if listed else None
        self.shown = self.shown if is_same else self._wanted
        self._go_on()

    def _go_on(self) -> None:
        reading = self._wanted
        if not reading or reading.text.is_complete:
            return
        if (lane := "rest" if reading.steps_taken else "opening") not in self._busy:
            self._busy.add(lane)
            done, failed = (partial(each, lane, reading) for each in (self._took, self._failed))
            shell_of(self._owner).jobs.start(self._owner, lane, reading.step, done, failed)

    def _failed(self, lane: str, reading: SessionReading, error: StrataError) -> None:
        reading.problem = str(error)
        self._took(
            lane, reading, (SessionText(reading.text.events, is_complete=True), reading.blocks)
        )

    def _took(
        self, lane: str, reading: SessionReading, found: tuple[SessionText, Sequence[Block]] | None
    ) -> None:
        self._busy.remove(lane)
        if found and reading is self._wanted:
            reading.text, reading.blocks = found
            reading.steps_taken += 1
            if reading.text.is_complete or reading is self.shown:
                self.shown = reading
                self._on_more()
        self._go_on()
