"""A transcript as a stream of records, past torn lines and lines still being written."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from strata_tui.documents.regex import regex
from strata_tui.errors import UnreadableError, cause_of
from strata_tui.transcripts.claude.records import Record, conformed, decode_record

_RECORD_START = regex(r'\{\s*"(?:parentUuid|type|uuid|sessionId)"')
_SALVAGE_ATTEMPTS = 40
_BUFFER_BYTES = 1 << 18
# The longest real lines hold an image twice, and come to a few megabytes.
MAX_LINE_BYTES = 32 * 1024 * 1024
# Decoded, a line of many small values takes 30 times its size. Images are one value each.
MAX_VALUES = 1_000_000


class RecordStream:
    """Iterates from a byte offset. `offset` never moves past a line still being written."""

    def __init__(
        self, path: Path, start: int = 0, buffer: int = _BUFFER_BYTES, mid_line: bool = False
    ) -> None:
        self.path = path
        self.offset = start
        self.damaged_lines = 0
        # The last line is damaged or unfinished, and will be read again.
        self.ends_torn = False
        self._buffer = buffer
        # `start` is any byte, so what is left of its line is passed over.
        self._mid_line = mid_line

    def __iter__(self) -> Iterator[Record]:
        return chain.from_iterable(self.lines())

    def lines(self, end: int | None = None) -> Iterator[Sequence[Record]]:
        """The records of each line, up to the byte `end`. Only a damaged line has several."""
        if not os.path.isfile(self.path):
            exists = os.path.lexists(self.path)
            raise UnreadableError(self.path, "it is not a file" if exists else "no such file")
        try:
            with self.path.open("rb", buffering=self._buffer) as file:
                file.seek(self.offset)
                if self._mid_line:
                    self._pass_line(file)
                while line := file.readline(MAX_LINE_BYTES):
                    if end is not None and self.offset + len(line.removesuffix(b"\n")) > end:
                        return
                    if len(line) > MAX_VALUES and _is_too_large(line):
                        self._count_damage(self._pass_line(file, line))
                        continue
                    try:
                        records, whole = [decode_record(line)], True
                    except (ValueError, RecursionError):
                        records, whole = _salvage(line)
                    if not whole:
                        self._count_damage(line.endswith(b"\n"))
                    if self.ends_torn:
                        yield records
                        return
                    self.offset += len(line)
                    yield records
        except OSError as error:
            raise UnreadableError(self.path, cause_of(error)) from error

    def _count_damage(self, is_ended: bool) -> None:
        self.damaged_lines += is_ended
        self.ends_torn = not is_ended

    def _pass_line(self, file: BinaryIO, read: bytes = b"") -> bool:
        """Says whether the line has an end yet."""
        while not read.endswith(b"\n"):
            if not (read := file.readline(_BUFFER_BYTES)):
                return False
        self.offset = file.tell()
        return True


def _is_too_large(line: bytes) -> bool:
    is_cut = len(line) == MAX_LINE_BYTES and not line.endswith(b"\n")
    return is_cut or sum(map(line.count, b",[{")) > MAX_VALUES


def _salvage(line: bytes) -> tuple[list[Record], bool]:
    """The whole records in a torn, glued or NUL-filled line, and whether nothing was lost."""
    text = line.replace(b"\0", b"").decode("utf-8", "replace").strip().lstrip("\ufeff")
    records: list[Record] = []
    at, whole = 0, True
    for _ in range(_SALVAGE_ATTEMPTS):
        if at >= len(text):
            return records, whole
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, at)
            # After a tear, an object without a session is only a part of the torn record.
            if not whole and "sessionId" not in value:
                raise ValueError
            records.append(conformed(value))
            at = end
        except (ValueError, TypeError, RecursionError):
            following = _RECORD_START.search(text, at + 1)
            at, whole = following.start() if following else len(text), False
    return records, False
