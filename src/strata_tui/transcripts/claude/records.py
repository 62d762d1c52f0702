"""A transcript's records, past torn lines and lines still being written.

The format is internal and may change, so a field of another type than ours reads as missing.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TypedDict

import msgspec
from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.text import without_surrogates
from strata_tui.errors import UnreadableError, cause_of

_YEARS = range(2000, 3000)
_LEAD = "team-lead"
_NULL = msgspec.Raw(b"null")

_RECORD_START = regex(r'\{\s*"(?:parentUuid|type|uuid|sessionId)"')
_SALVAGE_ATTEMPTS = 40
_BUFFER_BYTES = 1 << 18
# The longest real lines hold an image twice, and come to a few megabytes.
MAX_LINE_BYTES = 32 * 1024 * 1024
# Decoded, a line of many small values takes 30 times its size. Images are one value each.
MAX_VALUES = 1_000_000
# What a transcript says of its own start is among its first records.
HEAD_RECORDS = 200
_LONGEST_TEXT = 2_000_000
# Of one prompt, reply, command or plan.
TEXT_KEPT = 40_000


class Arguments(TypedDict, total=False):
    """What a close reads of a tool call's input. The text of edits is left undecoded."""

    command: Any
    run_in_background: Any
    file_path: Any
    notebook_path: Any
    todos: Any
    subject: Any
    taskId: Any
    status: Any
    plan: Any
    questions: Any


class ContentBlock(Struct, gc=False):
    """Text, a tool call or a tool's result."""

    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Arguments | None = None
    tool_use_id: str = ""
    is_error: Any = None
    # Results hold whole files, so one is decoded only for the tools whose output we read.
    content: msgspec.Raw = _NULL

    def output(self) -> str:
        """A result's text."""
        try:
            return text_in(_decode_content(self.content))
        except (ValueError, RecursionError):
            return _loose_text(_loosely(self.content))


Content = str | list[ContentBlock] | None


class _Message(Struct, gc=False):
    model: str | None = None
    content: Content = None


class _Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    prompt: Content = None
    system_prompt: msgspec.Raw = _NULL


class _Origin(Struct, rename="camel", gc=False):
    message_uuid: str = ""


class Record(Struct, rename="camel", gc=False):
    """A message, or some of the client's bookkeeping."""

    type: str = ""
    uuid: str = ""
    parent_uuid: str | None = None
    logical_parent_uuid: str | None = None
    forked_from: _Origin | None = None
    timestamp: str = ""
    cwd: str = ""
    git_branch: str = ""
    version: str = ""
    entrypoint: str = ""
    message: _Message | None = None
    attachment: _Attachment | None = None
    tool_use_result: msgspec.Raw = _NULL
    user_feedback: str | None = None
    tool_denial_kind: Any = None
    is_sidechain: Any = None
    is_meta: Any = None
    is_compact_summary: Any = None
    is_api_error_message: Any = None
    team_name: Any = None
    agent_name: Any = None
    custom_title: str = ""
    ai_title: str = ""
    summary: str = ""
    leaf_uuid: str = ""
    explicit: Any = None
    operation: str = ""
    content: Content = None
    pr_number: int | str | None = None
    pr_url: str = ""
    relocated_cwd: str = ""

    @property
    def time(self) -> datetime | None:
        """When it was written, in the zone written. Finding the local one is slow."""
        try:
            moment = datetime.fromisoformat(self.timestamp)
        except ValueError:
            return None
        # Sums with a date at either end of the calendar would overflow.
        if moment.year not in _YEARS:
            return None
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    @property
    def first_id(self) -> str:
        """Its id in the transcript that it was copied from. Some forks renumber their records."""
        return (self.forked_from and self.forked_from.message_uuid) or self.uuid

    @property
    def is_from_the_model(self) -> bool:
        """The client files its own errors and fillers as replies too."""
        is_filler = self.message and self.message.model == "<synthetic>"
        return self.type == "assistant" and not self.is_api_error_message and not is_filler

    @property
    def is_delegated(self) -> bool:
        """Whether it is a subagent's or a teammate's. A team's lead names the team too."""
        is_teammates = self.team_name and self.agent_name and self.agent_name != _LEAD
        return bool(self.is_sidechain or is_teammates)

    def blocks(self) -> list[ContentBlock]:
        """The message's content as blocks, also where it is one string."""
        content = self.message.content if self.message else None
        return [ContentBlock("text", content)] if isinstance(content, str) else content or []

    def result(self) -> dict[str, Any]:
        """A tool's structured result."""
        value = _loosely(self.tool_use_result)
        return value if isinstance(value, dict) else {}


decode_record = msgspec.json.Decoder(Record).decode
_decode_content = msgspec.json.Decoder(Content).decode
_decode_block = msgspec.json.Decoder(ContentBlock).decode


def conformed(value: object) -> Record:
    """A record from any JSON object, without the fields that do not fit."""
    if not isinstance(value, dict):
        raise ValueError("a record is an object")
    for holder, key in ((value.get("message"), "content"), (value.get("attachment"), "prompt")):
        if isinstance(holder, dict) and isinstance(blocks := holder.get(key), list):
            holder[key] = [_fitting(b, _decode_block) for b in blocks if isinstance(b, dict)]
    if isinstance(message := value.get("message"), dict):
        value["message"] = _fitting(message, msgspec.json.Decoder(_Message).decode)
    return decode_record(_as_json(_fitting(value, decode_record)))


def _fitting(keys: dict[str, Any], decode: Any) -> dict[str, Any]:
    def fits(some: dict[str, Any]) -> bool:
        try:
            decode(_as_json(some))
        except msgspec.DecodeError:
            return False
        return True

    return keys if fits(keys) else {key: value for key, value in keys.items() if fits({key: value})}


def _as_json(value: object) -> str:
    return without_surrogates(json.dumps(value, ensure_ascii=False))


def _loosely(raw: msgspec.Raw) -> object:
    try:
        return json.loads(bytes(raw).decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def _loose_text(content: object) -> str:
    blocks = (b for b in content if isinstance(b, dict)) if isinstance(content, list) else ()
    texts = (as_text(block.get("text")) for block in blocks if block.get("type") == "text")
    return as_text(content) or "\n".join(texts)


def as_text(value: object) -> str:
    """A value inside a tool's input or result that should be a string."""
    return without_surrogates(value) if isinstance(value, str) else ""


def two_ends(text: str, limit: int) -> str:
    """A long text without its middle."""
    return text if len(text) <= limit else f"{text[: limit // 2]}\n…\n{text[-limit // 2 :]}"


def text_in(content: Content) -> str:
    """The text blocks of some content, joined."""
    if isinstance(content, str):
        return content
    return "\n".join([block.text for block in content or () if block.type == "text"])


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

    def lines(
        self, end: int | None = None, wanted: Callable[[bytes], bool] | None = None
    ) -> Iterator[Sequence[Record]]:
        """The records of each line, up to the byte `end`. Only a damaged line has several.

        Lines that are not `wanted` are passed over without being decoded.
        """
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
                    if wanted and not wanted(line) and line.endswith(b"\n"):
                        self.offset += len(line)
                        continue
                    if len(line) > MAX_VALUES and _is_too_large(line):
                        self._count_damage(self._pass_line(file, line))
                        continue
                    try:
                        records, whole = [decode_record(line)], True
                    except (ValueError, RecursionError):
                        records, whole = _salvage(line)
                    if len(line) > _LONGEST_TEXT:
                        _shorten(records)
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


def _shorten(records: list[Record]) -> None:
    """One emoji makes a text take four times its size, and a reader holds two records at once."""
    for message in (record.message for record in records if record.message):
        if isinstance(message.content, str):
            message.content = two_ends(message.content, _LONGEST_TEXT)
        else:
            for block in message.content or ():
                block.text = two_ends(block.text, _LONGEST_TEXT)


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
