"""A session's records as one stream, however many files hold them.

Its own files follow one another, so an offset stays true when an edited prompt starts a new one.
What a fork inherits takes up no bytes: it comes with the fork's first line.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import chain
from pathlib import Path

from msgspec import Struct

from strata_tui.transcripts.codex.files import files_of_session, plain_size, rollouts_beside
from strata_tui.transcripts.codex.heads import head_of
from strata_tui.transcripts.codex.kinds import RecordKind
from strata_tui.transcripts.codex.records import RolloutRecord, RolloutStream

_UUID_LENGTH = 36
_TEXT_NAMED = 200


def ancestors_of(first: Path) -> list[tuple[Path, int]]:
    """The files that a fork goes on from, oldest first, each with the ordinal at which it ends."""
    head, found = head_of(first), dict[Path, int]()
    if not head or not head.base:
        return []
    paths = {name.file_id: path for path, name in rollouts_beside(first)}
    while head and head.base and head.base.thread_id in paths:
        path = Path(paths.pop(head.base.thread_id))
        found[path] = min([head.base.end_ordinal_exclusive, *found.values()])
        head = head_of(path)
    return [(path, end) for path, end in reversed(found.items()) if path != first]


def _inherited(first: Path) -> Iterator[RolloutRecord]:
    for path, end in ancestors_of(first):
        for record in RolloutStream(path):
            if record.ordinal >= end:
                break
            yield record


class History:
    """Like a `RolloutStream`, over the session whose latest file is given."""

    def __init__(self, latest: Path, start: int = 0) -> None:
        self._files = files_of_session(latest)
        self.offset, self.damaged_lines, self.ends_torn = start, 0, False
        # A later file begins by taking back some of what has been read.
        self.awaits_edit = len(self._files) > 1

    def __iter__(self) -> Iterator[RolloutRecord]:
        return chain.from_iterable(self.lines())

    def lines(self, end: int | None = None) -> Iterator[Iterable[RolloutRecord]]:
        """The records of each line, up to the byte `end`."""
        begins = 0
        for path in self._files[:-1]:
            ends = begins + plain_size(path)
            if self.offset < ends:
                is_cut = end is not None and end < ends
                yield from self._lines_of(path, begins, end if is_cut else ends)
                if is_cut:
                    self.ends_torn = False
                    return
                # Nobody will finish its last line.
                self.damaged_lines += self.ends_torn
                self.offset, self.ends_torn = ends, False
            begins = ends
        yield from self._lines_of(self._files[-1], begins, end)

    def _lines_of(
        self, path: Path, begins: int, end: int | None
    ) -> Iterator[Iterable[RolloutRecord]]:
        stream, damaged = RolloutStream(path, self.offset - begins), self.damaged_lines
        for records in chain(stream.lines(None if end is None else end - begins), [()]):
            self.awaits_edit = path != self._files[-1]
            is_first = self.offset == 0 < stream.offset
            self.offset, self.ends_torn = begins + stream.offset, stream.ends_torn
            self.damaged_lines = damaged + stream.damaged_lines
            yield chain(_inherited(path), records) if is_first else records


class Naming(Struct):
    """Gives records their ids, as the legacy format has none.

    Each is a digest of all since the start of its turn, whose id a fork keeps. So a copy has the
    id of its original, at any offset. Before turns had ids, the digest runs from the session's.
    """

    session: str = ""
    last: str = ""

    def id_of(self, record: RolloutRecord) -> str:
        """Every record must be shown once, in order."""
        body = record.body
        if record.kind is RecordKind.META and body.id != self.session:
            self.session = self.last = body.id or ""
        elif begins_afresh(record):
            self.last = body.turn_id or ""
        named = f"{self.last} {record.kind} {body.key or body.message[:_TEXT_NAMED]}"
        self.last = blake2b(named.encode(), digest_size=10).hexdigest()
        return self.last


def begins_afresh(record: RolloutRecord) -> bool:
    """Whether the ids from here on need nothing that came before. Some turns are only numbered."""
    return record.kind is RecordKind.TURN_START and len(record.body.turn_id or "") == _UUID_LENGTH
