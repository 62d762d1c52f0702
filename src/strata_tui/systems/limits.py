"""A file's caps: how much of them it uses, and which of its lines fall past them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from msgspec import Struct

from strata_tui.model.item import Kind
from strata_tui.model.memory import Memory


class Limit(Struct, frozen=True):
    """A file's caps; 0 is none. Past them, text is lost to the model if the reader `cuts`."""

    path: Path
    lines: int = 0
    characters: int = 0
    bytes: int = 0
    line_length: int = 0
    sessions: int = 0
    cuts: bool = False
    # The numbered lines that count, where the reader strips some first.
    counted: Callable[[str], list[tuple[int, str]]] | None = None


class Gauge(Struct, frozen=True):
    """One cap."""

    unit: str
    used: int
    cap: int


class Usage(Struct, frozen=True):
    """`lost` holds the numbered lines that the file's reader drops, and `kept` the rest."""

    gauges: tuple[Gauge, ...]
    lost: tuple[tuple[int, str], ...]
    kept: tuple[tuple[int, str], ...] = ()


class JavaScriptLimit(Limit, frozen=True):
    """Caps whose reader counts UTF-16 units, and both characters of a CRLF."""

    has_crlf: bool = False


def usage_of(limit: Limit, text: str, memory: Memory) -> Usage:
    """Measure a file's text against its caps."""
    numbered = enumerate(text.removesuffix("\n").split("\n") if text else [], 1)
    lines = limit.counted(text) if limit.counted else list(numbered)
    widths, ending = [len(line) for _, line in lines], 1
    if isinstance(limit, JavaScriptLimit):
        if not text.isascii():
            widths = [len(line.encode("utf-16-le", "replace")) // 2 for _, line in lines]
        ending += limit.has_crlf
    # The size of the text up to the end of each line.
    sizes = [size - ending for size in accumulate(width + ending for width in widths)]
    items = memory.everything if limit.sessions else ()
    sessions = sum(item.kind is Kind.SESSION and item.path == limit.path for item in items)
    size = len(text.encode(errors="replace"))
    measured = (
        Gauge("lines", len(lines), limit.lines),
        Gauge("characters", sizes[-1] if sizes else 0, limit.characters),
        Gauge("bytes", size, limit.bytes),
        Gauge("characters in a line", max(widths, default=0), limit.line_length),
        Gauge("sessions", sessions, limit.sessions),
    )
    gauges = tuple(gauge for gauge in measured if gauge.cap)
    if not limit.cuts:
        return Usage(gauges, (), tuple(lines))
    # A reader with a cap on bytes refuses the whole file past it.
    if 0 < limit.bytes < size:
        return Usage(gauges, tuple(lines))
    kept = min(limit.lines or len(lines), len(lines))
    if limit.characters:
        kept = min(kept, bisect_right(sizes, limit.characters))
    if lines and not kept:
        # With no line break to cut at, the cut falls inside the first line.
        number, line = lines[0]
        head, tail = line[: limit.characters], line[limit.characters :]
        return Usage(gauges, ((number, tail), *lines[1:]), ((number, head),))
    return Usage(gauges, tuple(lines[kept:]), tuple(lines[:kept]))
