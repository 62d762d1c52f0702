"""The table of moves that brings a file under its caps."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from strata_tui.audit.moves import Move, MoveTable
from strata_tui.audit.rows import MovableRow
from strata_tui.audit.run import propose_fixes
from strata_tui.documents.text import count
from strata_tui.systems.limits import Gauge, Usage
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import Page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import bar, is_roomy, joined, plain, thousands
from strata_tui.ui.widgets.banner import Banner
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import Listing

_MEANINGS = {
    Move.KEEP: "where it is",
    Move.NOTE: "a link stays",
    Move.RULE: "loaded in every session",
    Move.MERGE: "into its own note",
    Move.SHORTEN: "the whole line is kept in a note",
    Move.UP: "above the cut",
    Move.ARCHIVE: "into one note with others",
}


class MovesScreen(Listing[None]):
    """Starts from the suggested moves, and shows the size before and after."""

    BINDINGS = bindings("Moves")
    OPENS = ""

    def __init__(
        self, table: MoveTable, choices: dict[MovableRow, Move], written: Callable[[], object]
    ) -> None:
        super().__init__(f"Make room in {table.path.name}")
        self._table, self.choices, self._sizes = table, choices, Banner(self._size_lines)
        self._on_written, self._after = written, table.before
        self.list.border_title = "Entries"

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self._sizes
        yield self.split
        yield KeyBar()

    def on_mount(self) -> None:
        table = self._table
        rows = [
            Row(str(e.line), partial(self._text, e), e, "cut" * table.is_lost(e))
            for e in table.rows
        ]
        self.list.show(rows, str(min((entry.line for entry in self.choices), default="")))
        self.call_after_refresh(self._scroll_to_moves)
        self._measure()

    def _scroll_to_moves(self) -> None:
        """The cursor is on the first move, and the others lie under it."""
        self.list.scroll_by_lines(self.list.cursor - 1 - self.list.scroll_offset.y)

    def _text(self, entry: MovableRow, width: int) -> Text:
        move = self.choices.get(entry, Move.KEEP)
        style = "muted" if move is Move.KEEP else "pill.accent"
        return joined((f" {move:<9}", style), " ", plain(entry.title))

    def _measure(self) -> None:
        self.summarise(count(sum(move is not Move.KEEP for move in self.choices.values()), "move"))
        work = partial(self._table.after, dict(self.choices))
        shell_of(self).jobs.start(self, "measure", work, self._show_sizes)

    def _show_sizes(self, after: Usage) -> None:
        self._after = after
        self._sizes.redraw()

    def _size_lines(self, width: int) -> list[Text]:
        """Where room is short, only the caps that are or were passed."""
        has_air = is_roomy(self.app.size)
        pairs = zip(self._table.before.gauges, self._after.gauges, strict=True)
        shown = (pair for pair in pairs if has_air or max(g.used for g in pair) > pair[0].cap)
        return [*[Text()] * has_air, *(_size(old, new, width) for old, new in shown)]

    def page(self) -> Page:
        entry: MovableRow = self.list.value
        return Page(
            str(entry.line), f"Line {entry.line}", lambda _: markdown_lines(entry.text, entry.line)
        )

    def on_row_list_opened(self) -> None:
        self.action_choose_move()

    def action_choose_move(self) -> None:
        entry = self.list.value

        def keep(move: Move | None) -> None:
            if move:
                self.choices[entry] = move
                self.list.repaint()
                self._measure()

        moves = self._table.moves_for(entry)
        options = [(move, move.capitalize(), _MEANINGS[move]) for move in moves]
        start = next((n for n, move in enumerate(moves) if move is self.choices.get(entry)), 0)
        self.app.push_screen(Choice("Where should it go?", options, start), keep)

    def action_preview_moves(self) -> None:
        preview(
            shell_of(self),
            propose_fixes(shell_of(self).loader, [self._table.fix(self.choices)], ["over-limit"]),
            self._written,
        )

    def _written(self) -> None:
        self._on_written()
        self.dismiss(None)


def _size(old: Gauge, new: Gauge, width: int) -> Text:
    said = f" {thousands(old.used)} → {thousands(new.used)} of {thousands(new.cap)} {new.unit}"
    full = bar(new.used, new.cap, max(width - 32, 4))
    return joined(full, (said, "error" if new.used > new.cap else "good"))
