"""A few lines over a screen's content, drawn for the width: a stepper, a gauge."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined
from strata_tui.ui.widgets.canvas import runs_of, strip_of


class Banner(Widget):
    """It is as high as its lines, which `draw` gives for the width inside its margins."""

    DEFAULT_CSS = "Banner { height: auto; }"

    def __init__(self, draw: Callable[[int], Sequence[Text]]) -> None:
        super().__init__()
        self._draw = draw
        self._lines: Sequence[Text] = ()

    def redraw(self) -> None:
        """After a change to what `draw` reads."""
        height, self._lines = len(self._lines), self._draw(self.size.width - 2)
        self.refresh(layout=height != len(self._lines))

    def on_resize(self) -> None:
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._lines = self._draw(width - 2)
        return len(self._lines)

    def render_line(self, y: int) -> Strip:
        runs = runs_of(joined(" ", *self._lines[y : y + 1]))
        return strip_of(shell_of(self).painter, self.rich_style, runs, self.size.width)
