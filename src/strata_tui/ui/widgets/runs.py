"""A line as runs of named styles: quicker to cut and paint than a Text, and comparable."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text
from textual.strip import Strip

# Some characters, and the styles that lie on them from the bottom up.
Run = tuple[str, tuple[StyleType, ...]]
Runs = tuple[Run, ...]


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
    whole = Style.chain(base, *(painter.get_style(style, default="") for style in styles))
    # Inverted, dim text would be a patch of another shade in its row.
    return whole + Style(dim=False) if whole.reverse else whole


def strip_of(painter: Console, base: Style, runs: Runs, width: int, under: str = "") -> Strip:
    """Exactly `width` cells, on the style `base` or on the one named `under`."""
    base = _style(painter, base, (under,)) if under else base
    segments = [Segment(text, _style(painter, base, styles)) for text, styles in runs if text]
    return Strip(Segment.adjust_line_length(segments, width, base), width)
