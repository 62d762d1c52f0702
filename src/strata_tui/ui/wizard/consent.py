"""Asking the person whether Claude may read their sessions, with all that would be sent."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct
from textual.app import ComposeResult
from textual.screen import ModalScreen

from strata_tui.distill.consent import Consent, what_is_sent
from strata_tui.distill.request import size_in_words
from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.page import Line, Page, blank, heading, prose
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.reader import Reader

_ANSWERS = {
    "send_always": "Always, at each close in all projects",
    "send": "This time only",
    "send_never": "Never, in any project",
}


class Sending(Struct, frozen=True):
    """How many sessions would be sent, and the text of each call."""

    sessions: int
    texts: Sequence[str]


class ConsentScreen(ModalScreen[Consent | None]):
    """`ASK` is a yes for this time, and `None` a no for this time."""

    BINDINGS = bindings("Ask Claude")

    def __init__(self, question: Sending) -> None:
        super().__init__()
        self._sessions, self._texts, self.reader = question.sessions, question.texts, Reader()

    def compose(self) -> ComposeResult:
        yield self.reader
        yield KeyBar()

    def on_mount(self) -> None:
        self.reader.add_class("dialog")
        self.reader.show(Page("request", "Have Claude write the Draft?", self._lines))

    def _lines(self, _: int) -> Iterator[Line]:
        shell = shell_of(self)
        size = size_in_words(sum(map(len, self._texts)), len(self._texts))
        yield from prose(
            "It finds the decisions, causes and dead ends that the offline Draft cannot."
        )
        yield blank()
        for name, meaning in _ANSWERS.items():
            yield Line(joined((f"{shell.key(name)}  ", "key"), meaning), 3)
        yield from prose(f"Set-up ({shell.key('setup')}) changes this later.", "muted")
        yield blank()
        yield from prose(what_is_sent(shell.workspace, self._sessions, size))
        yield from heading("The text that is sent")
        for text in self._texts:
            yield from prose(f"{text}\n", "muted")

    def action_send_always(self) -> None:
        self.dismiss(Consent.ALWAYS)

    def action_send(self) -> None:
        self.dismiss(Consent.ASK)

    def action_send_never(self) -> None:
        self.dismiss(Consent.NEVER)

    def action_cancel_sending(self) -> None:
        self.dismiss(None)
