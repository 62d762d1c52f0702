"""What a scan finds: stretches of text, how overlapping ones settle, and what replaces them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

Kind = Literal["secret", "sensitive", "invisible", "injection"]

REDACTED = "[REDACTED]"
REMOVED = "[removed]"
REPLACEMENTS: dict[Kind, str] = {
    "secret": REDACTED,
    "sensitive": REDACTED,
    "invisible": "",
    "injection": REMOVED,
}

_PRECEDENCE: tuple[Kind, ...] = ("secret", "sensitive", "injection", "invisible")


class Hit(Struct, frozen=True):
    """One finding: ``text[start:end]`` is the offending value, and ``line`` counts from 1."""

    kind: Kind
    rule: str
    start: int
    end: int
    line: int


class Span(NamedTuple):
    """A finding before overlaps are settled and lines are counted."""

    start: int
    end: int
    kind: Kind
    rule: str


def merge(spans: Iterable[Span]) -> list[Span]:
    """Join overlapping spans; each union takes the rule of the span given first."""
    merged: list[Span] = []
    best = 0
    for rank, span in sorted(enumerate(spans), key=lambda ranked: ranked[1].start):
        if merged and span.start < merged[-1].end:
            last = merged[-1]
            rule = span.rule if rank < best else last.rule
            merged[-1] = Span(last.start, max(last.end, span.end), last.kind, rule)
            best = min(best, rank)
        elif span.start < span.end:
            merged.append(span)
            best = rank
    return merged


def settle(spans: list[Span]) -> list[Span]:
    """Merge within each kind; between kinds, the lesser keeps only what sticks out."""
    settled: list[Span] = []
    taken = bytearray(max((span.end for span in spans), default=0))
    for kind in _PRECEDENCE:
        for span in merge(span for span in spans if span.kind == kind):
            position = span.start
            while (start := taken.find(0, position, span.end)) >= 0:
                blocked = taken.find(1, start, span.end)
                position = span.end if blocked < 0 else blocked
                taken[start:position] = b"\1" * (position - start)
                settled.append(Span(start, position, kind, span.rule))
    return sorted(settled)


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
