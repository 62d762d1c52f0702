"""A capture's events: one JSON line each, in a file that only grows."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from strata_tui.errors import as_write_error
from strata_tui.model.session import AnyEvent, Event, ToolCall
from strata_tui.store.state import write_private
from strata_tui.transcripts.lines import LineStream
from strata_tui.transcripts.values import is_plausible

_BATCH_BYTES = 4 << 20
_OPENING_BYTES = 64
MOST_TURNS = 1 << 31
_ENCODER = msgspec.json.Encoder()
_decode = msgspec.json.Decoder(AnyEvent).decode


class _WholeLines(LineStream[bytes]):
    def _decode(self, line: bytes) -> tuple[Sequence[bytes], bool]:
        return ((line,), True) if line.endswith(b"\n") else ((), False)


class EventLog:
    """Its first line is random, so that a reader can tell that the file was written afresh."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.damaged_lines = 0

    @property
    def size(self) -> int:
        return os.path.getsize(self.path) if os.path.isfile(self.path) else 0

    @property
    def edition(self) -> bytes:
        return next(iter(_WholeLines(self.path, buffer=_OPENING_BYTES)), b"")

    def batches(self, offset: int = 0) -> Iterator[tuple[list[Event], int]]:
        """The events from a byte on, each batch with the byte at which it ends."""
        start = offset or len(self.edition)
        lines, events = _WholeLines(self.path, start), list[Event]()
        for line in lines:
            try:
                events.append(_event_in(line))
            except (ValueError, RecursionError):
                self.damaged_lines += 1
            if lines.offset - start >= _BATCH_BYTES:
                yield events, (start := lines.offset)
                events = []
        self.damaged_lines += lines.damaged_lines
        if lines.offset > start:
            yield events, lines.offset

    def events(self) -> list[Event]:
        """All of them, each call once."""
        return with_calls_answered(event for events, _ in self.batches() for event in events)

    def append(self, events: list[Event]) -> None:
        with as_write_error(self.path), self.path.open("ab") as file:
            file.write(_opening() * (not file.tell()) + _ENCODER.encode_lines(events))

    def cut(self, size: int) -> None:
        """Drop what follows a byte, such as the half line that a crash left."""
        with as_write_error(self.path):
            os.truncate(self.path, size)

    def replace(self, events: list[Event]) -> None:
        write_private(self.path, _opening() + _ENCODER.encode_lines(events))


def _event_in(line: bytes) -> Event:
    event: Event = _decode(line)
    if event.turn > MOST_TURNS or event.turn < 0 or not is_plausible(event.time):
        raise ValueError("no session has such an event")
    return event


def _opening() -> bytes:
    return b'{"edition":"%b"}\n' % os.urandom(8).hex().encode()


def with_calls_answered(events: Iterable[Event]) -> list[Event]:
    """A call comes again when it is answered. The answered one takes the first one's place."""
    found: list[Event] = []
    places: dict[tuple[str, str], int] = {}
    for event in events:
        place = len(found)
        if isinstance(event, ToolCall) and event.id:
            place = places.setdefault((event.uuid, event.id), place)
        if place == len(found):
            found.append(event)
        elif isinstance(event, ToolCall) and event.outcome != "unanswered":
            found[place] = event
    return found
