"""A choice among too many things to list: typing narrows them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from textual import events
from textual.geometry import Size
from textual.widget import Widget

from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.dialog import Dialog
from strata_tui.ui.dialogs.questions import line_box
from strata_tui.ui.shell import shell_of
from strata_tui.ui.widgets.rows import READING, Row, RowList

T = TypeVar("T")
Options = Sequence[tuple[Row, str]]


class Picker(Dialog[T]):
    """Each option is a row, and the words that find it. The box keeps the focus.

    Options that take time are given as a function, which runs while the person types.
    """

    BINDINGS = bindings("Picker", "Other screens")
    AUTO_FOCUS = "Input"
    DEFAULT_CSS = "Picker .-roomy Input { margin-bottom: 1; }"
    TALLEST = 16

    def __init__(
        self,
        title: str,
        options: Options | Callable[[], Options],
        hint: str = "Type to narrow",
        empty: str = "Nothing matches.",
    ) -> None:
        super().__init__(title)
        self._given, self._empty = options, empty
        self._options: Options = ()
        # Enter came before the rows.
        self._is_picked = False
        self.box, self.list = line_box(placeholder=hint), RowList(READING)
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
        if callable(self._given):
            shell_of(self).jobs.start(self, "options", self._given, self._take)
        else:
            self._take(self._given)

    def _take(self, options: Options) -> None:
        self._options, self.list.empty = options, self._empty
        self.on_resize()
        self.on_input_changed()
        if self._is_picked:
            self.action_pick()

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
        self._is_picked = self.list.is_awaited
        if self.list.row:
            self.picked(self.list.row)

    def picked(self, row: Row) -> None:
        self.dismiss(row.value)
