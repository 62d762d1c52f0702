"""The inbox's entries: each note as it is now, against the version that was last reviewed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec import Struct

from strata_tui.claude.paths import ARCHIVE, memory_folder
from strata_tui.documents.text import clip, one_line
from strata_tui.errors import BadInputError, StrataError, UnreadableError
from strata_tui.host.files import name_key, read_bytes
from strata_tui.inbox.versions import (
    NoteHistory,
    NoteReview,
    NoteVersions,
    digest_of,
    read_reviews,
    snapshot,
)
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import PERSONAL_TYPES
from strata_tui.model.plan import Change
from strata_tui.scan import mask_secrets, scan
from strata_tui.systems.ledger import NoteLedger, ReviewState, Verdict
from strata_tui.systems.markdown_files import read_markdown
from strata_tui.writing.diff import text_of, unified_diff

_LINE_LIMIT = 240


class NoteChange(StrEnum):
    """What happened to a note. The values are public."""

    NEW = "new"
    APPENDED = "appended"
    REWRITTEN = "rewritten"
    DELETED = "deleted"


class InboxEntry(Struct, frozen=True, dict=True):
    """One note. An action applies to the version here, even if the file has moved on since."""

    path: Path
    change: NoteChange
    state: ReviewState
    # Why it is quarantined, which never quotes a secret, or why it was ignored.
    reason: str
    type: str
    # Its description or its title, never its body. Empty while it is quarantined.
    line: str
    # Of its last content, also once it is deleted.
    digest: str
    size: int
    data: bytes | None
    # What a restore brings back, if a copy was kept, and the index as it was then.
    earlier: bytes | None
    earlier_index: bytes | None
    index: Path

    @property
    def difference(self) -> Change:
        """From the earlier version to this one."""
        return Change(self.path, self.earlier, self.data)

    @cached_property
    def diff(self) -> str:
        """With secrets masked."""
        return unified_diff(self.difference)

    @property
    def can_fold(self) -> bool:
        """Whether its line may go into a Draft."""
        return bool(self.line) and self.data is not None

    @property
    def can_restore(self) -> bool:
        """Whether an earlier version is at hand."""
        return self.earlier is not None

    @property
    def is_personal(self) -> bool:
        """Whether it is about the person, and so not for a file that git would publish."""
        return self.type in PERSONAL_TYPES


class Inbox(Struct, frozen=True):
    """`entries` wait for the person. `others` were reviewed, or are of a type not followed."""

    entries: tuple[InboxEntry, ...] = ()
    others: tuple[InboxEntry, ...] = ()
    warnings: tuple[str, ...] = ()
    # Why nothing is listed, where another tool's settings switch reviewing off.
    is_off: str = ""

    def find(self, reference: str, folder: Path) -> InboxEntry:
        """The note that a path from `folder`, the end of a path or a file name means."""
        everything, wanted = (*self.entries, *self.others), name_key(reference)
        exact = (folder / reference).resolve() if "\0" not in reference else None
        found = [entry for entry in everything if entry.path.resolve() == exact]
        for entries in (self.entries, everything):
            found = found or [
                entry
                for entry in entries
                if name_key(str(entry.path)).endswith((f"/{wanted}", f"/{wanted}.md"))
            ]
        if len(found) > 1:
            paths = ", ".join(str(entry.path) for entry in found)
            raise BadInputError(f"{reference}: several notes have this name; give one of {paths}")
        if not found:
            raise BadInputError(f"{reference}: no such note was seen; see strata-tui inbox")
        return found[0]


def note_ledger(loader: MemoryLoader) -> NoteLedger | None:
    """The ledger that the inbox has to agree with, if a system keeps one."""
    return next(filter(None, (system.note_ledger() for system in loader.systems)), None)


def read_inbox(loader: MemoryLoader, takes_snapshot: bool = True) -> Inbox:
    """The inbox now. It writes only snapshots, and without `takes_snapshot` nothing at all."""
    seen = snapshot(loader) if takes_snapshot else NoteVersions(loader)
    reader = _InboxReader(loader, seen)
    waiting: list[InboxEntry] = []
    others: list[InboxEntry] = []
    entries = list(reader.entries())
    # Moving a note to the archive, as the audit does, is neither a loss nor a new note.
    archived = {e.digest for e in entries if e.data is not None and _is_archived(e)}
    for entry in entries:
        was_moved = entry.digest in archived and (entry.data is None or _is_archived(entry))
        (waiting if reader.lists(entry) and not was_moved else others).append(entry)
    is_off = reader.ledger.is_off if reader.ledger else ""
    return Inbox(tuple(waiting), tuple(others), tuple(map(str, reader.errors)), is_off)


def _is_archived(entry: InboxEntry) -> bool:
    return ARCHIVE in entry.path.relative_to(entry.index.parent).parts


class _InboxReader:
    def __init__(self, loader: MemoryLoader, seen: NoteVersions) -> None:
        self.ledger = note_ledger(loader)
        self._seen = seen
        self._terms = loader.workspace.sensitive_terms
        self._ledger_folder = memory_folder(loader.workspace)
        self._reviews, unread = read_reviews(loader.workspace)
        self.errors: list[StrataError] = [*seen.errors, *unread]
        self._verdicts: Mapping[str, Sequence[Verdict]] = {}
        try:
            self._verdicts = self.ledger.verdicts() if self.ledger else {}
        except UnreadableError as error:
            self.errors.append(error)

    def lists(self, entry: InboxEntry) -> bool:
        if self.ledger is None or not entry.state.is_open:
            return entry.state.is_open
        # A loss matters whatever the note's type.
        return not self.ledger.is_off and (entry.data is None or self.ledger.follows(entry.type))

    def entries(self) -> Iterator[InboxEntry]:
        for path in sorted(self._seen.here):
            history = self._seen.histories[path]
            try:
                data = None if history.gone else read_bytes(path)
            except UnreadableError as error:
                self.errors.append(error)
            else:
                yield self._entry(path, history, data)

    def _entry(self, path: Path, history: NoteHistory, data: bytes | None) -> InboxEntry:
        last, review = history.versions[-1], self._reviews.get(path)
        rows = self._verdicts.get(path.name, ()) if path.parent == self._ledger_folder else ()
        digest, size = (last.digest, last.size) if data is None else (digest_of(data), len(data))
        verdict = _verdict_on(digest, data is None, review, rows)
        is_open = verdict is None or verdict.state.is_open
        base = last.digest, last.size
        if data is not None:
            base = _baseline(history, review, rows) if is_open else _previous(history, digest)
        earlier = self._seen.content(base[0])
        if data is None:
            change = NoteChange.DELETED
        elif base[0] == digest:
            change, earlier = NoteChange.NEW, None
        elif digest_of(data[: base[1]]) == base[0]:
            change, earlier = NoteChange.APPENDED, data[: base[1]]
        else:
            change = NoteChange.REWRITTEN
        text = text_of(earlier if data is None else data)
        state, reason = (verdict.state, verdict.reason) if verdict else (ReviewState.PENDING, "")
        if (
            state is ReviewState.PENDING
            and data is not None
            and (reason := self._objection(path, text))
        ):
            state = ReviewState.QUARANTINED
        page = read_markdown(text)
        said = page.header.get("description", "name") or page.title or path.stem
        return InboxEntry(
            path,
            change,
            state,
            reason,
            page.header.get("type").lower(),
            ""
            if state is ReviewState.QUARANTINED
            else clip(one_line(mask_secrets(said)), _LINE_LIMIT),
            digest,
            size,
            data,
            earlier,
            self._seen.content(_index_of(history, base[0])) if earlier is not None else None,
            Path(history.index),
        )

    def _objection(self, path: Path, text: str) -> str:
        if self.ledger and (reason := self.ledger.objection(text)):
            return reason
        return _scan_objection(f"{path.stem}\n{text}", self._terms)


# The app reads the inbox again at every change of any file.
@lru_cache(maxsize=2048)
def _scan_objection(text: str, terms: tuple[str, ...]) -> str:
    hits = {hit.kind: hit for hit in reversed(scan(text, terms))}
    if secret := hits.get("secret"):
        return f"possible secret: {secret.rule}"
    return "sensitive term" if "sensitive" in hits else ""


def _verdict_on(
    digest: str, is_gone: bool, review: NoteReview | None, rows: Sequence[Verdict]
) -> Verdict | None:
    """Ours holds for one version, unless the note is ignored. A ledger knows of no deletions."""
    if review and (
        review.state is ReviewState.IGNORED or (review.digest, review.is_gone) == (digest, is_gone)
    ):
        return review
    return None if is_gone else next((row for row in rows if row.digest == digest), None)


def _baseline(
    history: NoteHistory, review: NoteReview | None, rows: Sequence[Verdict]
) -> tuple[str, int]:
    """The version last reviewed in either tool, else the first that either saw."""
    digests = [row.digest for row in rows]
    if review:
        later = rows[digests.index(review.digest) + 1 :] if review.digest in digests else ()
        known = [review, *(row for row in later if row.state is ReviewState.RESOLVED)]
    else:
        known = [row for row in rows if not row.state.is_open]
    if known:
        return known[-1].digest, known[-1].size
    first = history.versions[0]
    if rows and len(history.versions) == 1:
        return rows[0].digest, rows[0].size
    return first.digest, first.size


def _previous(history: NoteHistory, digest: str) -> tuple[str, int]:
    """For a reviewed note, the version before this one."""
    versions = history.versions
    version = next((v for v in reversed(versions) if v.digest != digest), versions[-1])
    return version.digest, version.size


def _index_of(history: NoteHistory, digest: str) -> str:
    """The index of a version's time. A version that it never listed takes an older one's."""
    versions = history.versions
    at = max((n for n, version in enumerate(versions) if version.digest == digest), default=-1)
    return next((v.index for v in reversed(versions[: at + 1]) if v.index), "")
