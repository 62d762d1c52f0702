"""The head of a screen that goes in steps: which are done, where it is, and the way on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct
from rich.text import Text
from textual import events
from textual.message import Message

from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import apart, column, is_roomy, joined, offer, offered, plain, spaced
from strata_tui.ui.widgets.banner import Banner

_GAP = 2


class Steps(Struct, frozen=True):
    """Each of `stages` is a name, and what it is for or what came of it."""

    title: str
    stages: Sequence[tuple[str, str]] = ()
    at: int = 0
    # The button's action and its words.
    onward: tuple[str, str] = ("", "")
    note: str = ""
    # How much of the current stage is done, if that can be told.
    share: float = 1


class Stepper(Banner):
    """One line where room is short, or where there are no stages."""

    @dataclass
    class WentBack(Message):
        """The person clicked on a finished stage."""

        stages: int

    def __init__(self, title: str) -> None:
        super().__init__(self._all_lines)
        self._steps = Steps(title)

    def show(self, steps: Steps) -> None:
        if steps != self._steps:
            self._steps = steps
            self.redraw()

    def _all_lines(self, width: int) -> list[Text]:
        steps, places = self._steps, range(len(self._steps.stages))
        title, note = plain(steps.title, "heading"), plain(steps.note, "muted")
        if not places:
            return [apart(title, spaced(note, self._button(), between="  "), width)]
        if not is_roomy(self.app.size):
            head = spaced(title, *map(self._name_of, places), note, between="  ")
            if head.cell_len + 3 * len(places) > width:
                head = spaced(title, note or self._name_of(steps.at), between="  ")
            each = max(min((width - head.cell_len) // len(places) - 1, 8), 1)
            return [apart(head, spaced(*(self._track(n, each) for n in places)), width)]
        each = (width + _GAP) // len(places) - _GAP
        rows = (
            [self._name_of(n) for n in places],
            [self._track(n, each) for n in places],
            [
                plain(said, "" if n == steps.at else "muted")
                for n, (_, said) in enumerate(steps.stages)
            ],
        )
        return [
            apart(spaced(title, note, between="  "), self._button(), width),
            Text(),
            *(spaced(*(column(cell, each) for cell in row), between=" " * _GAP) for row in rows),
        ]

    def _name_of(self, place: int) -> Text:
        name, at = self._steps.stages[place][0], self._steps.at
        if place < at:
            return offer(joined(("✓ ", "ink.good"), name), str(place))
        return plain(f"{place + 1} {name}", "bold" if place == at else "muted")

    def _track(self, place: int, width: int) -> Text:
        at = self._steps.at
        done = round(width * self._steps.share) if place == at else width * (place < at)
        rest = "─" * (width - done), "accent" if place == at else "rule"
        track = joined(("━" * done, "good" if place < at else "accent"), rest)
        return offer(track, str(place)) if place < at else track

    def _button(self) -> Text:
        action, said = self._steps.onward
        if not (action and is_roomy(self.app.size)):
            return Text()
        key = shell_of(self).key(action)
        return offer(joined((f" {key} ", "tab"), (f" {said} ", "pill.accent")), action)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (place := offered(event.style)).isdigit():
            self.post_message(self.WentBack(self._steps.at - int(place)))
