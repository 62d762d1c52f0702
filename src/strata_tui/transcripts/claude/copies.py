"""The records that transcripts share. A fork copies the history, mostly under the same ids."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from strata_tui.transcripts.claude.records import Record, RecordStream
from strata_tui.transcripts.claude.searching import searched

# For more ids than this, decoding a line is faster than searching it for each.
_MOST_SEARCHED = 16


def ids_in(path: Path, end: int | None) -> Iterator[str]:
    """The ids of the records up to a byte."""
    for records in RecordStream(path).lines(end):
        for record in records:
            if record.uuid:
                yield from {record.uuid, record.first_id}


def ids_among(path: Path, wanted: frozenset[str]) -> frozenset[str]:
    """Those of a few ids whose records a transcript holds."""
    return wanted - searched(path, _Missing, wanted).ids


class _Missing(Struct):
    ids: frozenset[str]

    def wants(self, line: bytes) -> bool:
        return len(self.ids) > _MOST_SEARCHED or any(key.encode() in line for key in self.ids)

    def take(self, record: Record) -> None:
        self.ids -= {record.uuid, record.first_id}
