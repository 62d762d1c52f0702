"""The names of Codex's sessions, which it keeps apart from their rollouts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from strata_tui.documents.text import one_line
from strata_tui.errors import UnreadableError
from strata_tui.transcripts.codex.files import home_of
from strata_tui.transcripts.lines import LineStream, Salvager, as_json
from strata_tui.transcripts.outlines import size_and_time

INDEX = "session_index.jsonl"
_LONGEST = 300


class _Named(Struct, gc=False):
    id: str
    thread_name: str


_decode = msgspec.json.Decoder(_Named).decode
_salvage = Salvager("id", "thread_name", lambda value: _decode(as_json(value)))


class _Index(LineStream[_Named]):
    def _decode(self, line: bytes) -> tuple[Sequence[_Named], bool]:
        try:
            return [_decode(line)], True
        except (ValueError, RecursionError):
            return _salvage(line)


def title_of(rollout: Path, session: str) -> str:
    """Its last name. Without the index, a session is known by its first request."""
    if not (home := home_of(rollout)):
        return ""
    try:
        return one_line(_titles(home / INDEX, *size_and_time(home / INDEX)).get(session, ""))
    except UnreadableError:
        return ""


@lru_cache(maxsize=1)
def _titles(index: Path, *_stamp: int) -> dict[str, str]:
    return {named.id: named.thread_name[:_LONGEST] for named in _Index(index)}
