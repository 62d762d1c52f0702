"""A question that takes one key."""

from __future__ import annotations

from collections.abc import Callable

from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.questions import PageDialog
from strata_tui.ui.pages.page import page_of, prose


class YesOrNo(PageDialog[None]):
    """`agreed` is called only at a yes. Enter is none, so that a stray one does no harm."""

    BINDINGS = bindings("Questions")
    WIDEST = 64

    def __init__(self, title: str, text: str, verb: str, agreed: Callable[[], object]) -> None:
        super().__init__(page_of("question", title, prose(text)))
        self._verb, self._agreed = verb, agreed

    def key_labels(self) -> dict[str, str]:
        return {"agree": self._verb, "back": "cancel"}

    def action_agree(self) -> None:
        self.dismiss(None)
        self._agreed()
