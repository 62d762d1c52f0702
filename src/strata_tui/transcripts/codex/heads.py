"""What a rollout's first record says of its session."""

from __future__ import annotations

from datetime import datetime
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.transcripts.codex.kinds import RecordKind
from strata_tui.transcripts.codex.records import Base, RolloutStream
from strata_tui.transcripts.outlines import size_and_time
from strata_tui.transcripts.values import as_text, branch_name, moment_of

# The first line holds the system prompt, of some 20 KB.
HEAD_BYTES = 1 << 15
_HEAD_LINES = 4


class Head(Struct, frozen=True):
    """`parent` is the session that started a subagent."""

    id: str
    cwd: str
    started: datetime | None
    branch: str
    is_headless: bool
    is_subagent: bool
    parent: str
    base: Base | None
    # A subagent's records before this one are copies of its parent's.
    own_from: int


def head_of(path: Path) -> Head | None:
    """`None` unless the file can be read and starts as a rollout does."""
    try:
        return _read_head(path, *size_and_time(path))
    except UnreadableError:
        return None


@lru_cache(maxsize=4096)
def _read_head(path: Path, *_stamp: int) -> Head | None:
    lines = islice(RolloutStream(path, buffer=HEAD_BYTES).lines(), _HEAD_LINES)
    record = next(chain.from_iterable(lines), None)
    if record is None or record.kind is not RecordKind.META or not record.body.id:
        return None
    meta, spawned = record.body, _at(record.body.source, "subagent")
    return Head(
        record.body.id,
        meta.cwd or "",
        moment_of(record.timestamp),
        branch_name((meta.git and meta.git.branch) or ""),
        meta.source == "exec",
        spawned is not None,
        meta.parent_thread_id or as_text(_at(_at(spawned, "thread_spawn"), "parent_thread_id")),
        meta.history_base,
        meta.subagent_history_start_ordinal or 0,
    )


def _at(value: object, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None
