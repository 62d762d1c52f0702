"""What the wizard asks of a step."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from textual import events
from textual.message import Message

from strata_tui.close.choices import Close
from strata_tui.errors import StrataError
from strata_tui.model.progress import Progress
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import plain
from strata_tui.ui.widgets.split import Split

T = TypeVar("T")


class WizardStep(Split):
    """Shows one side of the Close, and changes it in place."""

    TITLE: ClassVar[str]
    PURPOSE: ClassVar[str]
    close: Close
    # While a thread works on the Close, the step shows no rows and the wizard waits.
    is_busy = False
    # Whether its keys count only once the person can have seen what they answer.
    MUST_BE_SEEN: ClassVar[bool] = False
    shown_at = 0.0

    @dataclass
    class Changed(Message):
        """The person changed something that is worth keeping."""

    @dataclass
    class Ready(Message):
        """The step's slow work is done."""

    def enter(self) -> None:
        """Show the Close as it is now."""
        raise NotImplementedError

    @property
    def outcome(self) -> str:
        """What came of it, in a few words, once the wizard has gone on."""
        return ""

    def focus_first(self) -> None:
        """Put the focus where the person starts."""
        self.list.focus()

    @property
    def asks_nothing(self) -> bool:
        """Whether it has looked and found nothing, so that the wizard passes over it."""
        return False

    def on_key(self, event: events.Key) -> None:
        if self.MUST_BE_SEEN and event.time < self.shown_at:
            bound = self.screen.active_bindings.get(event.key)
            if bound and bound.node is self:
                event.stop()

    def obstacle(self) -> str:
        """Why the wizard cannot go on yet, if it cannot."""
        return ""

    def goes_back(self) -> bool:
        """Whether Esc is the wizard's to take."""
        if self.reader.has_focus:
            self.list.focus()
            return False
        return True

    def changed(self) -> None:
        """Note a change by the person."""
        self.list.pin()
        self.post_message(self.Changed())

    def work(self, doing: str, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Run `work`, which may report its progress, and then `done`."""
        shell = shell_of(self)

        def show_progress(number: int, total: int) -> None:
            if self.is_busy and total > 1:
                self.list.empty = f"{doing}… {number + 1} of {total}"
                self.list.refresh()

        def finish(result: T) -> None:
            self.is_busy, self.shown_at = False, time.monotonic()
            done(result)
            self.post_message(self.Ready())

        def fail(error: StrataError) -> None:
            self.is_busy, self.list.empty = False, plain(str(error)).plain
            self.list.refresh()
            self.post_message(self.Ready())

        self.is_busy, self.list.empty = True, f"{doing}…"
        self.list.show([])
        progress = shell.progress_for(show_progress)
        shell.jobs.start(self, "step", lambda: work(progress), finish, fail)
