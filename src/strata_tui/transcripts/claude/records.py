"""A transcript's records.

The format is internal and may change, so a field of another type than ours reads as missing.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict

import msgspec
from msgspec import Struct

from strata_tui.documents.json_objects import object_in
from strata_tui.transcripts.lines import LineStream, Salvager, as_json
from strata_tui.transcripts.values import as_text, moment_of, two_ends

_LEAD = "team-lead"
_NULL = msgspec.Raw(b"null")

# What a transcript says of its own start is among its first records.
HEAD_RECORDS = 200
_LONGEST_TEXT = 2_000_000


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
        """When it was written."""
        return moment_of(self.timestamp)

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
        return object_in(bytes(self.tool_use_result).decode(errors="replace"))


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
    return decode_record(as_json(_fitting(value, decode_record)))


def _fitting(keys: dict[str, Any], decode: Any) -> dict[str, Any]:
    def fits(some: dict[str, Any]) -> bool:
        try:
            decode(as_json(some))
        except msgspec.DecodeError:
            return False
        return True

    return keys if fits(keys) else {key: value for key, value in keys.items() if fits({key: value})}


def _loosely(raw: msgspec.Raw) -> object:
    try:
        return json.loads(bytes(raw).decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def _loose_text(content: object) -> str:
    blocks = (b for b in content if isinstance(b, dict)) if isinstance(content, list) else ()
    texts = (as_text(block.get("text")) for block in blocks if block.get("type") == "text")
    return as_text(content) or "\n".join(texts)


def text_in(content: Content) -> str:
    """The text blocks of some content, joined."""
    if isinstance(content, str):
        return content
    return "\n".join([block.text for block in content or () if block.type == "text"])


_salvage = Salvager("parentUuid|type|uuid|sessionId", "sessionId", conformed)


class RecordStream(LineStream[Record]):
    """The records of one of Claude Code's transcripts."""

    def _decode(self, line: bytes) -> tuple[Sequence[Record], bool]:
        try:
            records, whole = [decode_record(line)], True
        except (ValueError, RecursionError):
            records, whole = _salvage(line)
        if len(line) > _LONGEST_TEXT:
            _shorten(records)
        return records, whole


def _shorten(records: list[Record]) -> None:
    """One emoji makes a text take four times its size, and a reader holds two records at once."""
    for message in (record.message for record in records if record.message):
        if isinstance(message.content, str):
            message.content = two_ends(message.content, _LONGEST_TEXT)
        else:
            for block in message.content or ():
                block.text = two_ends(block.text, _LONGEST_TEXT)
