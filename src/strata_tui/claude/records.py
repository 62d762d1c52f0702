"""A transcript as a stream of records, of which only the fields that we use are decoded."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from strata_tui.documents.regex import regex
from strata_tui.documents.text import without_surrogates
from strata_tui.errors import UnreadableError, cause_of

_RECORD_START = regex(r'\{\s*"(?:parentUuid|type|uuid|sessionId)"')
_YEARS = range(2000, 3000)
_SALVAGE_ATTEMPTS = 40
_BUFFER_BYTES = 1 << 18
# The longest real lines hold an image twice, and come to a few megabytes.
MAX_LINE_BYTES = 32 * 1024 * 1024


class Record(msgspec.Struct, rename="camel"):
    """The format is internal and may change, so no field's type is taken on trust."""

    type: Any = None
    uuid: Any = None
    parent_uuid: Any = None
    logical_parent_uuid: Any = None
    timestamp: Any = None
    cwd: Any = None
    message: Any = None
    attachment: Any = None
    # Often holds whole files, so it is decoded only for the tools whose result we read.
    tool_use_result: msgspec.Raw = msgspec.Raw(b"null")
    user_feedback: Any = None
    tool_denial_kind: Any = None
    is_sidechain: Any = None
    is_meta: Any = None
    is_compact_summary: Any = None
    is_api_error_message: Any = None
    team_name: Any = None
    custom_title: Any = None
    ai_title: Any = None
    summary: Any = None
    leaf_uuid: Any = None
    operation: Any = None
    content: Any = None
    pr_number: Any = None
    pr_url: Any = None
    relocated_cwd: Any = None

    @property
    def time(self) -> datetime | None:
        """When it was written, in local time."""
        try:
            moment = datetime.fromisoformat(self.timestamp)
            moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
            # Sums with a date at either end of the calendar would overflow.
            return moment.astimezone() if moment.year in _YEARS else None
        except (TypeError, ValueError, OverflowError):
            return None

    def blocks(self) -> list[dict[str, Any]]:
        """The message's content as blocks, also where it is one string."""
        return as_blocks(self.message.get("content")) if isinstance(self.message, dict) else []

    def result(self) -> dict[str, Any]:
        """A tool's structured result."""
        try:
            value = json.loads(bytes(self.tool_use_result))
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}


def as_blocks(content: object) -> list[dict[str, Any]]:
    """Content that is a string or a list of blocks."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [b for b in content if isinstance(b, dict)] if isinstance(content, list) else []


def as_text(value: object) -> str:
    """A field that should be a string."""
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else without_surrogates(value)


def text_in(content: object) -> str:
    """The text blocks of some content, joined."""
    return "\n".join(as_text(b.get("text")) for b in as_blocks(content) if b.get("type") == "text")


_decode = msgspec.json.Decoder(Record).decode


class RecordStream:
    """Iterates from a byte offset. `offset` never moves past a line still being written."""

    def __init__(
        self, path: Path, start: int = 0, buffer: int = _BUFFER_BYTES, mid_line: bool = False
    ) -> None:
        self.path = path
        self.offset = start
        self.damaged_lines = 0
        self._buffer = buffer
        # `start` is any byte, so what is left of its line is passed over.
        self._mid_line = mid_line

    def __iter__(self) -> Iterator[Record]:
        if not os.path.isfile(self.path):
            exists = os.path.lexists(self.path)
            raise UnreadableError(self.path, "it is not a file" if exists else "no such file")
        try:
            with self.path.open("rb", buffering=self._buffer) as file:
                file.seek(self.offset)
                if self._mid_line:
                    self._pass_line(file)
                while line := file.readline(MAX_LINE_BYTES):
                    if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
                        self.damaged_lines += 1
                        self._pass_line(file)
                        continue
                    try:
                        records, whole = [_decode(line)], True
                    except (ValueError, RecursionError):
                        records, whole = _salvage(line)
                    if whole or line.endswith(b"\n"):
                        self.offset += len(line)
                    self.damaged_lines += not whole
                    yield from records
        except OSError as error:
            raise UnreadableError(self.path, cause_of(error)) from error

    def _pass_line(self, file: BinaryIO) -> None:
        while piece := file.readline(_BUFFER_BYTES):
            if piece.endswith(b"\n"):
                self.offset = file.tell()
                return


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
            records.append(_decode(without_surrogates(json.dumps(value, ensure_ascii=False))))
            at = end
        except (ValueError, TypeError, RecursionError):
            following = _RECORD_START.search(text, at + 1)
            at, whole = following.start() if following else len(text), False
    return records, False
