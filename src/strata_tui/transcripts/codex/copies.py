"""The events that sessions share. A fork has its parent's, under the same ids."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from strata_tui.model.session import START, Extent
from strata_tui.transcripts.codex.conversation import read_rollout
from strata_tui.transcripts.codex.history import History, Naming
from strata_tui.transcripts.outlines import size_and_time


class _Collector(list[str]):
    """Stands in for the ids to leave out, so that a reading holds no event."""

    def __contains__(self, uuid: object) -> bool:
        self.append(str(uuid))
        return True


def ids_in(path: Path, end: int | None) -> Iterator[str]:
    """The ids of the events up to a byte."""
    read_rollout(path, START, Extent(ids := _Collector(), end, is_whole=True))
    return iter(ids)


def ids_among(path: Path, wanted: frozenset[str]) -> frozenset[str]:
    """Those of a few ids whose records a session holds, and has not taken back."""
    return _held(path, wanted, *size_and_time(path))


@lru_cache(maxsize=256)
def _held(path: Path, wanted: frozenset[str], *_stamp: int) -> frozenset[str]:
    missing = set(wanted)
    for name in map(Naming().id_of, History(path)):
        missing.discard(name)
        if not missing:
            break
    held = wanted - missing
    return held and held - read_rollout(path, START, Extent(_Collector())).abandoned
