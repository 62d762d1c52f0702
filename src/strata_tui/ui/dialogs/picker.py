"""A choice among too many things to list: typing narrows them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.questions import line_box
from strata_tui.ui.styles import plain
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.rows import Row, RowList

T = TypeVar("T")


class Picker(ModalScreen[T | None], Generic[T]):
    """Each option is a row, and the words that find it. The box keeps the focus."""

    BINDINGS = bindings("Picker", "Other screens")
    AUTO_FOCUS = "Input"

    def __init__(
        self,
        title: str,
        options: Sequence[tuple[Row, str]],
        hint: str = "Type to narrow",
        empty: str = "Nothing matches.",
    ) -> None:
        super().__init__()
        self._title, self._options = title, options
        self.box, self.list = line_box(placeholder=hint), RowList(empty)
        self.list.can_focus, self.list.is_steered = False, True

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = plain(self._title)
            yield self.box
            yield self.list
        yield KeyBar()

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.list.show(self.rows_for(self.box.value.casefold().split()), "")

    def rows_for(self, words: Sequence[str]) -> list[Row]:
        """The options that have all of these words."""
        return [row for row, said in self._options if all(w in said.casefold() for w in words)]

    def on_key(self, event: events.Key) -> None:
        self.list.steer(event)

    def on_row_list_opened(self) -> None:
        self.action_pick()

    def action_pick(self) -> None:
        if self.list.row:
            self.dismiss(self.list.value)

    def action_back(self) -> None:
        self.dismiss(None)
