"""A choice among too many things to list: typing narrows them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar

from textual import events
from textual.geometry import Size
from textual.widget import Widget

from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.dialog import Dialog
from strata_tui.ui.dialogs.questions import line_box
from strata_tui.ui.widgets.rows import Row, RowList

T = TypeVar("T")


class Picker(Dialog[T]):
    """Each option is a row, and the words that find it. The box keeps the focus."""

    BINDINGS = bindings("Picker", "Other screens")
    AUTO_FOCUS = "Input"
    DEFAULT_CSS = "Picker .-roomy Input { margin-bottom: 1; }"
    TALLEST = 16

    def __init__(
        self,
        title: str,
        options: Sequence[tuple[Row, str]],
        hint: str = "Type to narrow",
        empty: str = "Nothing matches.",
    ) -> None:
        super().__init__(title)
        self._options = options
        self.box, self.list = line_box(placeholder=hint), RowList(empty)
        self.list.can_focus, self.list.is_steered = False, True

    def body(self) -> Iterable[Widget]:
        return self.box, self.list

    def fit(self, room: Size) -> int:
        """For all the options, so that it stands still while they narrow."""
        self.list.styles.height = max(min(self.line_count, self.TALLEST, room.height - 1), 2)
        return room.width

    @property
    def line_count(self) -> int:
        return len(self._options)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.list.show(self.rows_for(self.box.value.casefold().split()), "")
        shown, total = len(self.list.rows), len(self._options)
        self.frame.border_subtitle = f"{shown:,} of {total:,}" * (
            shown < total or total > self.TALLEST
        )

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
