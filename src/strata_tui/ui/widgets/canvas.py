"""A scrolling card that paints one line of named styles at a time, under a band with its title."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, offering

# Some characters, and the styles that lie on them from the bottom up.
Run = tuple[str, tuple[StyleType, ...]]
Runs = tuple[Run, ...]
# One notch of the wheel, or one key that scrolls the reader.
FEW_LINES = 3


class _Label:
    """A border's title that keeps its named styles, which Textual's own would not know."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._textuals, self._held = vars(Widget)[name], f"_styled_{name}"

    def __get__(self, canvas: Canvas, owner: type) -> Text:
        return getattr(canvas, self._held, None) or Text()

    def __set__(self, canvas: Canvas, label: str | Text) -> None:
        setattr(canvas, self._held, joined(label))
        self._textuals.__set__(canvas, Text(joined(label).plain))


class Canvas(ScrollView, can_focus=True, inherit_bindings=False):
    """The base of the list and the reader. Its scrollbar is always there, if only as a blank."""

    border_title, border_subtitle = _Label(), _Label()  # type: ignore[assignment]
    _base, _width = Style(), 1

    @property
    def is_in_use(self) -> bool:
        """Whether the keys come here."""
        return self.has_focus

    @property
    def line_width(self) -> int:
        """The cells of a line, beside the scrollbar."""
        return max(self.size.width - 1, 1)

    def set_line_count(self, lines: int) -> None:
        """Assigning `virtual_size` would lay the whole screen out again, at every key."""
        self.set_reactive(Widget.virtual_size, Size(1, lines))
        if self.is_mounted:
            self.vertical_scrollbar.window_virtual_size = lines

    def render_lines(self, crop: Region) -> list[Strip]:
        # Each of these walks up the whole tree of widgets, so it is done once a frame.
        self._base, self._width = self.rich_style, self.line_width
        self._painter = shell_of(self).painter
        strips, edges = super().render_lines(crop), self.styles.border
        # Dialogs have a whole frame, as all panes do without colour. Textual draws those.
        width, height = self.outer_size
        if not edges.left[0] and (crop.y == 0 or crop.bottom == height):
            band, foot = self._edges(width, bool(edges.top[0]))
            # A pane of one line would merge with the band of the next.
            ground = "band" if height > 1 else ""
            ends = (edges.top, 0, band, ground), (edges.bottom, height - 1, foot, "backdrop")
            for (kind, _), y, runs, under in ends:
                if kind and y in crop.line_range:
                    edge = strip_of(self._painter, self._base, runs, width, under)
                    for each in self.get_line_filters():
                        edge = edge.apply_filter(each, self.styles.background)
                    strips[y - crop.y] = edge.crop(crop.x, crop.right)
        return strips

    def _edges(self, width: int, has_band: bool) -> tuple[Runs, Runs]:
        """The subtitle ends the band if it fits there, and else stands under the card."""
        title, note = self.border_title.copy(), joined(self.border_subtitle, " ")
        # A title gives way to a few words, but not to a long subtitle.
        kept = note.cell_len + 1 if 1 < note.cell_len <= width // 4 else 0
        title.truncate(max(width - kept - 2, 1), overflow="ellipsis")
        name = joined(" ", title, " ") if title else Text()
        if self.is_in_use:
            name = joined((name.plain, "tab"))
        name.stylize_before("bold")
        note.stylize_before("muted")
        room = width - note.cell_len
        if has_band and name.cell_len < room:
            return (*fitted(runs_of(name), room), *runs_of(note)), ()
        return fitted(runs_of(name), width), fitted(runs_of(joined(" " * room, note)), width)

    def paint(self, runs: Runs, under: str = "") -> Strip:
        """One whole line of the frame being drawn."""
        return strip_of(self._painter, self._base, runs, self._width + 1, under)

    def scroll_by_lines(self, lines: int) -> None:
        """At once, without animation."""
        self.scroll_to(y=self.scroll_offset.y + lines, animate=False, immediate=True)

    def action_reader_down(self) -> None:
        self.scroll_by_lines(FEW_LINES)

    def action_reader_up(self) -> None:
        self.scroll_by_lines(-FEW_LINES)

    def action_page_down(self) -> None:
        self.scroll_by_lines(self.size.height - 1)

    def action_page_up(self) -> None:
        self.scroll_by_lines(1 - self.size.height)


def runs_of(text: Text) -> Runs:
    """A Text, cut wherever a style begins or ends."""
    plain, spans, own = text.plain, text.spans, (text.style,) if text.style else ()
    edges = sorted({0, len(plain), *(edge for span in spans for edge in span[:2])})
    return tuple(
        (plain[start:end], (*own, *(s.style for s in spans if s.start <= start < s.end)))
        for start, end in pairwise(edges)
    )


def fitted(runs: Runs, width: int) -> Runs:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    sizes = [cell_len(text) for text, _ in runs]
    if sum(sizes) <= width:
        return (*runs, (" " * (width - sum(sizes)), ()))
    kept, room = [], width - 1
    for (text, styles), size in zip(runs, sizes, strict=True):
        if size > room:
            kept.append((f"{set_cell_size(text, room)}…", styles))
            break
        kept.append((text, styles))
        room -= size
    return tuple(kept)


@lru_cache(maxsize=512)
def _style(painter: Console, base: Style, styles: tuple[StyleType, ...]) -> Style:
    whole = Style.chain(base, *(offering(s) or painter.get_style(s, default="") for s in styles))
    # Inverted, dim text would be a patch of another shade in its row.
    return whole + Style(dim=False) if whole.reverse else whole


def strip_of(painter: Console, base: Style, runs: Runs, width: int, under: str = "") -> Strip:
    """Exactly `width` cells, on the style `base` or on the one named `under`."""
    base = _style(painter, base, (under,)) if under else base
    segments = [Segment(text, _style(painter, base, styles)) for text, styles in runs if text]
    return Strip(Segment.adjust_line_length(segments, width, base), width)
