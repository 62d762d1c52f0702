"""The frame of every dialog: a title, a body that it fits, and its keys as buttons."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget

from strata_tui.ui.styles import is_roomy, joined, plain
from strata_tui.ui.widgets.bars import KeyBar, Piece

T = TypeVar("T")
# What a list or a reader takes from a line: its cursor mark, margin and scrollbar.
MARGINS = 3
# From so many lines on, an empty one parts the body from the buttons.
_GAP_FROM = 24


class Buttons(KeyBar):
    """The first key is the default, and stands out at the right."""

    def layout_for(self, width: int) -> tuple[Sequence[Piece], Text]:
        pieces = [self._piece(name, *bound) for name, bound in self._active]
        if pieces:
            pieces[0] = joined((f" {pieces[0][0].plain.rstrip()} ", "tab")), pieces[0][1]
        # The last is the way out.
        while (gap := width - 2 - sum(text.cell_len for text, _ in pieces)) < 0 and pieces[2:]:
            del pieces[-2]
        return [(Text(" " * gap), None), *reversed(pieces)], Text()


class Dialog(ModalScreen[T | None], Generic[T]):
    """Subclasses give the `body`, and `fit` it into the room that there is."""

    DEFAULT_CSS = """
    Dialog > #frame {
        height: auto;
        background: $background;
        border: round $accent;
        border-title-color: $background;
        border-title-background: $accent;
        border-title-style: bold;
        border-subtitle-color: $foreground-muted;
    }
    Dialog > #frame:nocolor { border-title-style: bold reverse; }
    Dialog > #frame.-roomy { padding: 1 1 0 1; }
    """
    WIDEST = 80

    def __init__(self, title: str) -> None:
        super().__init__()
        self.frame, self._buttons = Vertical(id="frame"), Buttons()
        self.frame.border_title = plain(title)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def fit(self, room: Size) -> int:
        """Give the body its height, and return its width."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.body()
            yield self._buttons

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        (width, height), has_air = self.app.size, is_roomy(self.app.size)
        has_gap = height >= _GAP_FROM
        self._buttons.styles.margin = int(has_gap), 0, 0, 0
        sides, ends = (4, 9) if has_air else (2, 3 + has_gap)
        room = Size(min(width - sides, self.WIDEST), max(height - ends, 1))
        self.frame.set_class(has_air, "-roomy").styles.width = self.fit(room) + sides

    def action_back(self) -> None:
        self.dismiss(None)
