"""Turn competing findings into disjoint ones without uncovering anything."""

from collections.abc import Iterable

from strata_tui.scan.hit import Kind, Span

_PRECEDENCE: tuple[Kind, ...] = ("secret", "sensitive", "injection", "invisible")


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
