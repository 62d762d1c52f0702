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
from strata_tui.ui.widgets.rows import Row, caption

_ROOMY_FROM = Size(120, 36)


def is_roomy(window: Size) -> bool:
    """Whether there are lines to spare for air and ornament."""
    return window.width >= _ROOMY_FROM.width and window.height >= _ROOMY_FROM.height


def aired(
    rows: Sequence[Row], window: Size, is_heading: Callable[[Row], bool] = lambda row: row.is_ruled
) -> list[Row]:
    """With an empty line over each heading, where there is room."""
    spaced: list[Row] = []
    for row in rows:
        is_apart = not spaced or (is_heading(row) and not is_heading(spaced[-1])) or row.is_ruled
        spaced += [*[caption("")] * (is_apart and is_roomy(window)), row]
    return spaced


def column(text: Text, width: int) -> Text:
    """Padded or cut to so many cells."""
    text = joined(text)
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def apart(left: Text, right: Text, width: int) -> Text:
    """At the two ends of a line. The left one gives way."""
    return joined(column(left, width - right.cell_len - 1), " ", right)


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
