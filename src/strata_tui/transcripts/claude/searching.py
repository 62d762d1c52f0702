"""Looking through a whole transcript for a few records. As it grows, only the new part is read."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, TypeVar

from strata_tui.errors import UnreadableError, cause_of
from strata_tui.transcripts.claude.records import Record, RecordStream


class Seeker(Protocol):
    """Holds what was found so far, in fields that it replaces and never changes in place."""

    def wants(self, line: bytes) -> bool: ...

    def take(self, record: Record) -> None: ...


S = TypeVar("S", bound=Seeker)


def searched(path: Path, kind: Callable[..., S], *given: Hashable) -> S:
    """A `kind(*given)` that has been shown the whole file."""
    try:
        status = os.stat(path)
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error
    latest = _latest_search(path, status.st_ino, kind, given)
    offset, held = latest[0]
    is_resumed = held is not None and offset <= status.st_size
    seeker: S = copy(held) if is_resumed else kind(*given)
    stream = RecordStream(path, offset if is_resumed else 0)
    for records in stream.lines(wanted=seeker.wants):
        for record in records:
            seeker.take(record)
    latest[0] = stream.offset, seeker
    return seeker


@lru_cache(maxsize=1024)
def _latest_search(*_: Any) -> list[tuple[int, Any]]:
    """A place for one search's offset and findings, which a thread replaces in one step."""
    return [(0, None)]
