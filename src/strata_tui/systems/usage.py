"""How much of its caps a file uses, and which of its lines fall past them."""

from __future__ import annotations

from dataclasses import dataclass

from strata_tui.model.item import Kind
from strata_tui.model.memory import Memory
from strata_tui.systems.values import Limit


@dataclass(frozen=True)
class Gauge:
    """One cap."""

    unit: str
    used: int
    cap: int


@dataclass(frozen=True)
class Usage:
    """`lost` holds the numbered lines that the file's reader drops, and `kept` the rest."""

    gauges: tuple[Gauge, ...]
    lost: tuple[tuple[int, str], ...]
    kept: tuple[tuple[int, str], ...] = ()


def usage_of(limit: Limit, text: str, memory: Memory) -> Usage:
    """Measure a file's text against its caps."""
    numbered = enumerate(text.removesuffix("\n").split("\n") if text else [], 1)
    lines = limit.counted(text) if limit.counted else list(numbered)
    items = memory.everything if limit.sessions else ()
    sessions = sum(item.kind is Kind.SESSION and item.path == limit.path for item in items)
    gauges = (
        Gauge("lines", len(lines), limit.lines),
        Gauge("characters", max(sum(len(line) + 1 for _, line in lines) - 1, 0), limit.characters),
        Gauge("bytes", len(text.encode(errors="replace")), limit.bytes),
        Gauge(
            "characters in a line",
            max((len(line) for _, line in lines), default=0),
            limit.line_length,
        ),
        Gauge("sessions", sessions, limit.sessions),
    )
    kept, characters = 0, -1
    for _, line in lines[: limit.lines or None]:
        characters += len(line) + 1
        if limit.characters and characters > limit.characters:
            break
        kept += 1
    # A reader with a cap on bytes refuses the whole file past it.
    kept = 0 if limit.bytes and gauges[2].used > limit.bytes else kept
    kept = kept if limit.cuts else len(lines)
    return Usage(tuple(g for g in gauges if g.cap), tuple(lines[kept:]), tuple(lines[:kept]))
