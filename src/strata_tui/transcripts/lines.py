"""A file of JSON lines, past torn lines and lines still being written."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Generic, TypeVar

from strata_tui.documents.regex import regex
from strata_tui.documents.text import without_surrogates
from strata_tui.errors import UnreadableError, cause_of

_SALVAGE_ATTEMPTS = 40
BUFFER_BYTES = 1 << 18
# The longest real lines hold an image twice, and come to a few megabytes.
MAX_LINE_BYTES = 32 * 1024 * 1024
# Decoded, a line of many small values takes 30 times its size. Images are one value each.
MAX_VALUES = 1_000_000

R = TypeVar("R")


class LineStream(Generic[R]):
    """Iterates from a byte offset. `offset` never moves past a line still being written."""

    def __init__(
        self, path: Path, start: int = 0, buffer: int = BUFFER_BYTES, mid_line: bool = False
    ) -> None:
        self.path = path
        self.offset = start
        self.damaged_lines = 0
        # The last line is damaged or unfinished, and will be read again.
        self.ends_torn = False
        self._buffer = buffer
        # `start` is any byte, so what is left of its line is passed over.
        self._mid_line = mid_line

    def _decode(self, line: bytes) -> tuple[Sequence[R], bool]:
        """A line's records, and whether nothing of it was lost."""
        raise NotImplementedError

    def _open(self) -> AbstractContextManager[BinaryIO]:
        return opened_at(self.path, self.offset, self._buffer)

    def __iter__(self) -> Iterator[R]:
        return chain.from_iterable(self.lines())

    def lines(
        self, end: int | None = None, wanted: Callable[[bytes], bool] | None = None
    ) -> Iterator[Sequence[R]]:
        """The records of each line, up to the byte `end`. Only a damaged line has several.

        Lines that are not `wanted` are passed over without being decoded.
        """
        if not os.path.isfile(self.path):
            exists = os.path.lexists(self.path)
            raise UnreadableError(self.path, "it is not a file" if exists else "no such file")
        try:
            with self._open() as file:
                if self._mid_line:
                    self._pass_line(file)
                while line := file.readline(MAX_LINE_BYTES):
                    if end is not None and self.offset + len(line.removesuffix(b"\n")) > end:
                        return
                    if wanted and not wanted(line) and line.endswith(b"\n"):
                        self.offset += len(line)
                        continue
                    if len(line) > MAX_VALUES and _is_too_large(line):
                        self._count_damage(self._pass_line(file, line))
                        continue
                    records, whole = self._decode(line)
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
        length = len(read)
        while not read.endswith(b"\n"):
            if not (read := file.readline(BUFFER_BYTES)):
                return False
            length += len(read)
        self.offset += length
        return True


@contextmanager
def opened_at(path: Path, offset: int, buffer: int) -> Iterator[BinaryIO]:
    with path.open("rb", buffering=buffer) as file:
        file.seek(offset)
        yield file


def _is_too_large(line: bytes) -> bool:
    is_cut = len(line) == MAX_LINE_BYTES and not line.endswith(b"\n")
    return is_cut or sum(map(line.count, b",[{")) > MAX_VALUES


def as_json(value: object) -> str:
    """JSON that a strict decoder takes."""
    return without_surrogates(json.dumps(value, ensure_ascii=False))


class Salvager(Generic[R]):
    """Finds the whole records in a torn, glued or NUL-filled line."""

    def __init__(self, first_keys: str, own_key: str, conform: Callable[[Any], R]) -> None:
        """A record starts with one of `first_keys`. Only a record has `own_key`, not its parts."""
        self._start = regex(rf'\{{\s*"(?:{first_keys})"')
        self._own_key, self._conform = own_key, conform

    def __call__(self, line: bytes) -> tuple[list[R], bool]:
        """The records, and whether nothing was lost."""
        text = line.replace(b"\0", b"").decode("utf-8", "replace").strip().lstrip("\ufeff")
        records: list[R] = []
        at, whole = 0, True
        for _ in range(_SALVAGE_ATTEMPTS):
            if at >= len(text):
                return records, whole
            try:
                value, end = json.JSONDecoder(strict=False).raw_decode(text, at)
                if not whole and self._own_key not in value:
                    raise ValueError
                records.append(self._conform(value))
                at = end
            except (ValueError, TypeError, RecursionError):
                following = self._start.search(text, at + 1)
                at, whole = following.start() if following else len(text), False
        return records, False
