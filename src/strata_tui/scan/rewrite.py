"""Text with spans replaced, and the way back to the original offsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from strata_tui.scan.hit import REPLACEMENTS, Span


class Rewrite:
    """``source`` with each of the sorted, disjoint ``spans`` redacted."""

    def __init__(self, source: str, spans: Iterable[Span]) -> None:
        # Each kept stretch of the source, and where it starts in the new text.
        self._kept: list[tuple[int, int]] = []
        self._offsets: list[int] = []
        pieces: list[str] = []
        position = length = 0
        for span in (*spans, Span(len(source), len(source), "invisible", "")):
            self._kept.append((position, span.start))
            self._offsets.append(length)
            pieces.append(source[position : span.start] + REPLACEMENTS[span.kind])
            length += len(pieces[-1])
            position = span.end
        self.text = "".join(pieces)

    def in_source(self, span: Span) -> Span:
        """Map a span of the new text back; an end inside a marker stops at that marker."""
        start = self._source_offset(span.start, bisect_right(self._offsets, span.start) - 1)
        end = self._source_offset(span.end, bisect_left(self._offsets, span.end) - 1)
        return Span(start, end, span.kind, span.rule)

    def _source_offset(self, offset: int, stretch: int) -> int:
        start, end = self._kept[stretch]
        return min(start + offset - self._offsets[stretch], end)
