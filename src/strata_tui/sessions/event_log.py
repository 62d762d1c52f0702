"""A capture's events: one JSON line each, in a file that only grows."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from strata_tui.errors import UnreadableError, as_write_error, cause_of
from strata_tui.host.unix import NO_WAIT
from strata_tui.model.session import AnyEvent, Event, ToolCall
from strata_tui.store.state import write_private

_BATCH_BYTES = 4 << 20
_ENCODER = msgspec.json.Encoder()
_decode = msgspec.json.Decoder(AnyEvent).decode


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
        return next((lines[0] for lines, _ in self._lines(0, 1)), b"")

    def batches(self, offset: int = 0) -> Iterator[tuple[list[Event], int]]:
        """The events from a byte on, each batch with the byte at which it ends."""
        for lines, end in self._lines(offset or len(self.edition), _BATCH_BYTES):
            events: list[Event] = []
            for line in lines:
                try:
                    events.append(_decode(line))
                except (ValueError, RecursionError):
                    self.damaged_lines += 1
            yield events, end

    def events(self) -> list[Event]:
        """All of them, each call once."""
        return with_calls_answered(event for events, _ in self.batches() for event in events)

    def _lines(self, offset: int, most_bytes: int) -> Iterator[tuple[list[bytes], int]]:
        try:
            with open(os.open(self.path, os.O_RDONLY | NO_WAIT), "rb") as file:
                file.seek(offset)
                while lines := [each for each in file.readlines(most_bytes) if each[-1:] == b"\n"]:
                    offset += sum(map(len, lines))
                    yield lines, offset
        except OSError as error:
            raise UnreadableError(self.path, cause_of(error)) from error

    def append(self, events: list[Event]) -> None:
        with as_write_error(self.path), self.path.open("ab") as file:
            file.write(_opening() * (not file.tell()) + _ENCODER.encode_lines(events))

    def cut(self, size: int) -> None:
        """Drop what follows a byte, such as the half line that a crash left."""
        with as_write_error(self.path):
            os.truncate(self.path, size)

    def replace(self, events: list[Event]) -> None:
        write_private(self.path, _opening() + _ENCODER.encode_lines(events))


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
