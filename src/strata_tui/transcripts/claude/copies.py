"""The records that transcripts share. A fork copies the history under the same ids."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from strata_tui.transcripts.claude.records import RecordStream


def ids_in(path: Path, end: int | None) -> Iterator[str]:
    """The ids of the records up to a byte."""
    return (record.uuid for line in RecordStream(path).lines(end) for record in line if record.uuid)
