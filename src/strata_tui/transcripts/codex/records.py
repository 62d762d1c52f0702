"""A rollout's records, with the two formats brought to one shape."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import chain
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct, field

from strata_tui.transcripts.codex.files import rollout_at
from strata_tui.transcripts.codex.kinds import RecordKind, kind_of
from strata_tui.transcripts.lines import LineStream, Salvager, as_json
from strata_tui.transcripts.values import as_text, objects_in

NOTIFICATION = "<subagent_notification>"
_NOTIFICATION = NOTIFICATION.encode()


class FileChange(Struct, gc=False):
    """What a patch did to one file."""

    type: str = ""
    move_path: str | None = None


class Base(Struct, frozen=True):
    """A file goes on from another's records, up to one."""

    thread_id: str
    end_ordinal_exclusive: int


class _Git(Struct):
    branch: str | None = None


class Body(Struct, gc=False):
    """What we read of a payload, or of the item in it. Each kind has a few of these."""

    id: str | None = None
    turn_id: str | None = None
    cwd: str | None = None
    source: Any = None
    git: _Git | None = None
    history_mode: str | None = None
    history_base: Base | None = None
    parent_thread_id: str | None = None
    subagent_history_start_ordinal: int | None = None
    role: str = ""
    message: str = ""
    text: str = ""
    content: Any = None
    call_id: str | None = None
    name: str = "shell"
    arguments: str = ""
    input: str = ""
    action: Any = None
    output: Any = None
    command: Any = None
    status: str | None = None
    success: bool | None = None
    exit_code: int | None = None
    aggregated_output: str | None = None
    changes: dict[str, FileChange] = {}
    num_turns: int = 0
    item: Body | None = None

    @property
    def key(self) -> str:
        """What pairs a call with its end."""
        return self.call_id or self.id or ""

    @property
    def said(self) -> str:
        return self.message or self.text or text_in(self.content)


class RolloutRecord(Struct, gc=False):
    """A line that we have a use for. `ordinal` is only in the paginated format."""

    body: Body = field(name="payload")
    timestamp: str = ""
    ordinal: int = 0
    kind: RecordKind = RecordKind.MESSAGE


class _Typed(Struct, gc=False):
    type: str = ""
    item: _Typed | None = None


class _Types(Struct, gc=False):
    type: str
    payload: _Typed


_decode_types = msgspec.json.Decoder(_Types).decode
_decode_record = msgspec.json.Decoder(RolloutRecord).decode


def text_in(content: object) -> str:
    """A string, or the text of a list of parts."""
    texts = (as_text(part.get("text")) for part in objects_in(content))
    return as_text(content) or "\n".join(filter(None, texts))


def _records_in(line: bytes) -> Sequence[RolloutRecord]:
    """Most bytes are in records that we do not use, so the types are decoded first."""
    types = _decode_types(line)
    item = types.payload.item
    try:
        kind = kind_of(types.type, types.payload.type, item.type if item else "")
    except KeyError as error:
        raise ValueError("an unknown type of record") from error
    if kind is None or (kind is RecordKind.MESSAGE and _NOTIFICATION not in line):
        return ()
    record = _decode_record(line)
    record.kind, record.body = kind, record.body.item or record.body
    return (record,)


_salvage = Salvager("timestamp", "payload", lambda value: _records_in(as_json(value).encode()))


class RolloutStream(LineStream[RolloutRecord]):
    """A record of an unknown type, or with a value of the wrong one, counts as damage."""

    def _open(self) -> AbstractContextManager[BinaryIO]:
        return rollout_at(self.path, self.offset, self._buffer)

    def _decode(self, line: bytes) -> tuple[Sequence[RolloutRecord], bool]:
        try:
            return _records_in(line), True
        except (ValueError, RecursionError):
            found, is_whole = _salvage(line)
        # An unfinished line is read again, and its records must not be taken twice.
        is_final = is_whole or line.endswith(b"\n")
        return list(chain.from_iterable(found)) if is_final else (), is_whole
