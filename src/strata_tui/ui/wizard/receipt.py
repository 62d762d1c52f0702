"""The end of a close: what was kept, where the next session starts, and the way to take it back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct
from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Digits, Label

from strata_tui.documents.text import count
from strata_tui.model.draft import Entry, Part
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import PreviewScreen
from strata_tui.ui.dialogs.questions import PageDialog
from strata_tui.ui.flows.setup import set_up
from strata_tui.ui.pages.diffs import with_moves
from strata_tui.ui.pages.page import Line, Page, answer, blank, bullet, heading, prose
from strata_tui.ui.results import result_of
from strata_tui.ui.shell import Shell
from strata_tui.ui.styles import column, is_roomy, joined, plain, veiled
from strata_tui.writing.undo import propose_undo
from strata_tui.writing.writer import Receipt

_COUNTED = {
    Part.NEXT_STEPS: "next step",
    Part.NOTES: "note",
    Part.DEAD_ENDS: "dead end",
    Part.PREFERENCES: "preference",
}
_ROWS_FOR_A_STEP, _TILE_HEIGHT = 4, 5


class Tally(Struct, frozen=True):
    sessions: int
    threads: int
    entries: list[Entry]
    promoted: int
    caution: str


class ReceiptScreen(PageDialog[None]):
    """Its figures are large where there is room, and else a line."""

    BINDINGS = bindings("Receipt")
    DEFAULT_CSS = """
    ReceiptScreen {
        & #tiles { height: 5; padding: 0 1 1 1; }
        & Digits, & Label { width: 100%; text-align: center; }
        & Digits { color: $accent; }
        & Label { color: $foreground-muted; }
    }
    """
    WIDEST = 72

    def __init__(self, shell: Shell, receipt: Receipt, tally: Tally, offers_setup: bool) -> None:
        super().__init__(Page("receipt", result_of(receipt.title), self._lines))
        self._shell, self._receipt, self._tally = shell, receipt, tally
        self._offers_setup, parts = offers_setup, Counter(entry.part for entry in tally.entries)
        numbers = {"thread": tally.threads} | {noun: parts[p] for p, noun in _COUNTED.items()}
        numbers["promotion"] = tally.promoted
        self._figures = [count(number, noun) for noun, number in numbers.items() if number]
        pairs = (figure.split(" ", 1) for figure in self._figures)
        self._tiles = Horizontal(
            *(Vertical(Digits(n), Label(noun)) for n, noun in pairs), id="tiles"
        )

    def body(self) -> Iterable[Widget]:
        return self._tiles, self.reader

    def fit(self, room: Size) -> int:
        self._tiles.display = bool(self._figures) and is_roomy(self.app.size)
        return super().fit(room.with_height(room.height - _TILE_HEIGHT * self._tiles.display))

    def _lines(self, width: int) -> Iterator[Line]:
        tally, key = self._tally, self._shell.key
        closed = f"{count(tally.sessions, 'session')} closed, " * bool(tally.sessions)
        files = count(len(with_moves(self._receipt.changes)), "file")
        yield Line(joined((f"✓ {closed}{files} written", "ink.good")), 2)
        if self._figures and not self._tiles.display:
            yield Line(joined("  ", ", ".join(self._figures)), 2)
        warnings = filter(None, (tally.caution, *self._receipt.warnings))
        yield from (bullet(plain(warning, "warning"), "!") for warning in warnings)
        if self._offers_setup:
            offer = "connects Claude Code, so that the next session starts from this handoff."
            yield from (blank(), answer(key, "connect", offer))
        if steps := [e for e in tally.entries if e.part is Part.NEXT_STEPS and not e.ends]:
            yield from heading("Next time", "caption")
        most = self.app.size.height // _ROWS_FOR_A_STEP
        for step in steps[:most]:
            yield Line(column(joined(("→ ", "accent"), plain(veiled(step.text))), width))
        if rest := steps[most:]:
            yield from prose(f"  and {len(rest)} more", "muted")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"connect": self._offers_setup, "back": False}.get(action, True)

    def action_done(self) -> None:
        self.dismiss(None)

    def action_undo_close(self) -> None:
        shell = self._shell
        self.dismiss(None)
        shell.push_screen(PreviewScreen(propose_undo(shell.workspace, self._receipt.id)))

    def action_connect(self) -> None:
        self.dismiss(None)
        set_up(self._shell)
