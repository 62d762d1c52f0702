"""What is new in a project's sessions, for an index: from our copies, or else the transcripts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct

from strata_tui.documents.text import count, short_digest
from strata_tui.errors import UnreadableError, WriteError
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Session
from strata_tui.sessions.captures import OUTLINE, Capture, captured_sessions, log_of, name_of
from strata_tui.sessions.capturing import is_keeping
from strata_tui.sessions.copying import in_todays_form, keep_copy, rescanned
from strata_tui.sessions.copying_ahead import copying_ahead
from strata_tui.sessions.following import Gain, Gist, Position, gains_of, terms_digest
from strata_tui.sessions.pauses import Pauses, read_pauses, why_capture_is_off
from strata_tui.sessions.size_limit import drop_announced, dropped_ids
from strata_tui.sessions.unclosed import has_work
from strata_tui.store.state import files_of
from strata_tui.store.table import CAPTURES
from strata_tui.transcripts.readers import list_sessions


class _InCopy(Struct, tag=True):
    edition: bytes
    offset: int


class _InTranscript(Struct, tag=True):
    position: Position
    terms: str


_decode_place = msgspec.json.Decoder(_InCopy | _InTranscript).decode


class HistoryFeed:
    """One pass. `stamps` are those under which the caller holds each session so far."""

    def __init__(self, loader: MemoryLoader, stamps: Mapping[str, str]) -> None:
        self._loader = loader
        self._wait_for: Callable[[Session], int] = lambda _: 0
        workspace = self._workspace = loader.workspace
        self.why_off = why_capture_is_off(loader)
        self.is_keeping = not (self.why_off or workspace.read_only) and is_keeping(workspace)
        self._pauses = Pauses() if self.why_off else read_pauses(workspace)
        if self.is_keeping:
            with suppress(WriteError):
                drop_announced(workspace)
        self._dropped, self._terms = dropped_ids(workspace), terms_digest(workspace)
        self._kept = set(files_of(CAPTURES, workspace).names(OUTLINE))
        self.listed, errors = list_sessions(workspace)
        self.problems, self._damaged = list(map(str, errors)), dict[Session, int]()
        # While capture is off, what was read before stays, and no transcript is read further.
        readable = [] if self.why_off else list(filter(has_work, self.listed))
        settled = {
            s.id for s in self.listed if self.why_off and self._terms in stamps.get(s.id, "")
        }
        settled |= {key for key, stamp in stamps.items() if stamp == self._stamp_of_copy(key)}
        settled -= {session.id for session in readable}
        self._copies, errors = captured_sessions(workspace, {*settled, *(s.id for s in readable)})
        self.problems += map(str, errors)
        sessions = [*readable, *(copy.session for copy in self._copies.values())]
        self.present = {*settled, *(session.id for session in sessions)}
        # Newest first, and an original before its forks.
        sessions.sort(key=lambda s: (-s.started.timestamp(), s.last_active))
        self.changed = [s for s in sessions if stamps.get(s.id) != self.stamp_of(s)]

    def stamp_of(self, session: Session) -> str:
        """Changes with all that could give more to read."""
        if session.id in self._copies:
            return self._stamp_of_copy(session.id)
        keeps = self._should_keep(session), name_of(session.id, OUTLINE) in self._kept
        copied = keeps[0] and log_of(self._workspace, session.id).size
        read = session.path, session.size, session.last_active.timestamp(), session.title
        state = ascii((read, keeps, copied))
        return f"{self._terms} {short_digest(state.encode(), 16)}"

    def _stamp_of_copy(self, session: str) -> str:
        return f"{self._terms} copy" if name_of(session, OUTLINE) in self._kept else "none"

    def _should_keep(self, session: Session) -> bool:
        return self.is_keeping and session.id not in self._dropped

    def file_of(self, session: Session) -> str:
        """Where the session can be read."""
        is_gone = session.id in self._copies
        return str(log_of(self._workspace, session.id).path if is_gone else session.path)

    def gains(self, session: Session, place: bytes | None) -> Iterator[tuple[Gain, bytes | None]]:
        """Each with the place to go on from. A failure is noted, and ends them."""
        then = None
        self._damaged[session] = self._wait_for(session)
        self._look_again()
        if self.why_off and session.id not in self._copies:
            return
        with suppress(ValueError, RecursionError):
            then = _decode_place(place or b"")
        try:
            if copy := self._copy_of(session):
                yield from self._from_copy(copy, then if isinstance(then, _InCopy) else None)
                return
            is_same = isinstance(then, _InTranscript) and then.terms == self._terms
            position = then.position if isinstance(then, _InTranscript) and is_same else None
            for gain in gains_of(self._workspace, session, self._pauses, position):
                self._damaged[session] = gain.damaged_lines
                now = gain.position and _InTranscript(gain.position, self._terms)
                yield gain, msgspec.json.encode(now) if now else None
        except UnreadableError as error:
            self.problems.append(str(error))

    @contextmanager
    def with_workers(self) -> Iterator[None]:
        """For a caller that will ask for the gains of all that changed, in order."""
        wanted = [s for s in self.changed if self._should_keep(s) and s.id not in self._copies]
        # Those that have a copy have mostly gained little.
        new = [s for s in wanted if name_of(s.id, OUTLINE) not in self._kept]
        with copying_ahead(self._workspace, new) as self._wait_for:
            yield

    def _look_again(self) -> None:
        """A first pass is long enough for the person to pause or purge in it."""
        self.why_off = self.why_off or why_capture_is_off(self._loader)
        self.is_keeping = self.is_keeping and not self.why_off and is_keeping(self._workspace)

    def _copy_of(self, session: Session) -> Capture | None:
        copy = self._copies.get(session.id)
        try:
            if copy and not self._workspace.read_only:
                return rescanned(self._workspace, copy)
            if not copy and self._should_keep(session):
                kept, skipped = keep_copy(self._workspace, session, self._pauses)
                self._damaged[session] += skipped
                if kept and kept.holds(self._workspace, session):
                    self._kept.add(name_of(session.id, OUTLINE))
                    return kept
        except WriteError as error:
            # A full disk must not cost the search its answer.
            self.problems.append(f"no more sessions are kept: {error}")
            self.is_keeping = False
        return copy

    def _from_copy(
        self, copy: Capture, then: _InCopy | None
    ) -> Iterator[tuple[Gain, bytes | None]]:
        if copy.terms != self._terms:
            copy, events = in_todays_form(self._workspace, copy)
            yield Gain(events, copy.gist or Gist(), True, True), None
            return
        log, gist = log_of(self._workspace, copy.session.id), copy.gist or Gist()
        edition = log.edition
        offset = then.offset if then and then.edition == edition and then.offset <= log.size else 0
        for events, end in log.batches(offset):
            yield Gain(events, gist, not offset, False), msgspec.json.encode(_InCopy(edition, end))
            offset = end
        yield Gain([], gist, not offset, True), msgspec.json.encode(_InCopy(edition, offset))
        self._damaged[copy.session] = self._damaged.get(copy.session, 0) + log.damaged_lines

    @property
    def warnings(self) -> list[str]:
        """One line for each file that could not be read, and one for all skipped records."""
        damaged = {session: lines for session, lines in self._damaged.items() if lines}
        if not damaged:
            return self.problems
        where = next(iter(damaged)).path if len(damaged) == 1 else count(len(damaged), "session")
        skipped = count(sum(damaged.values()), "damaged or unknown record")
        return [*self.problems, f"{skipped} skipped in {where}"]
