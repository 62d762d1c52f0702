"""Asking the person whether Claude may read their sessions, with all that would be sent."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from strata_tui.distill.consent import Consent, what_is_sent
from strata_tui.distill.request import size_in_words
from strata_tui.ui.actions import bindings, labels
from strata_tui.ui.dialogs.questions import PageDialog
from strata_tui.ui.pages.page import answer, blank, prose
from strata_tui.ui.pages.sending import sending_page
from strata_tui.ui.shell import Shell

_ANSWERS = {
    "send": "This time only",
    "send_always": "Always, at each close in all projects",
    "send_never": "Never, in any project",
}


class Sending(Struct, frozen=True):
    """How many sessions would be sent, and the text of each call."""

    sessions: int
    texts: Sequence[str]


class ConsentScreen(PageDialog[Consent]):
    """`ASK` is a yes for this time, and `None` a no for this time."""

    BINDINGS = bindings("Ask Claude")

    def __init__(self, shell: Shell, question: Sending) -> None:
        size = size_in_words(sum(map(len, question.texts)), len(question.texts))
        lead = [
            *prose("It finds the decisions, causes and dead ends that the offline Draft cannot."),
            blank(),
            *(answer(shell.key, name, meaning) for name, meaning in _ANSWERS.items()),
            *prose(f"Set-up ({shell.key('setup')}) changes this later.", "muted"),
        ]
        cost = what_is_sent(shell.workspace, question.sessions, size)
        super().__init__(sending_page("Have Claude write the Draft?", lead, cost, question.texts))

    def key_labels(self) -> dict[str, str]:
        return labels("send")

    def action_send_always(self) -> None:
        self.dismiss(Consent.ALWAYS)

    def action_send(self) -> None:
        self.dismiss(Consent.ASK)

    def action_send_never(self) -> None:
        self.dismiss(Consent.NEVER)

    def action_cancel_sending(self) -> None:
        self.dismiss(None)
