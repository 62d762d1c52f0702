"""Resolving, ignoring and restoring Claude's notes, and folding them into a Draft."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.paths import memory_folder
from strata_tui.documents.text import count, one_line
from strata_tui.errors import BadInputError
from strata_tui.inbox.entries import Inbox, InboxEntry, note_ledger, read_inbox
from strata_tui.inbox.index_rows import restore_rows
from strata_tui.inbox.versions import NoteReview, digest_of, save_review
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Entry, Part
from strata_tui.scan import mask_secrets
from strata_tui.systems.ledger import LedgerEntry, ReviewState
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose

_SOURCE = "Claude's note "


def propose_resolve(
    loader: MemoryLoader, entries: Sequence[InboxEntry], reason: str = ""
) -> Proposal:
    """Accept the notes as they are. This also ends a quarantine, or an earlier `ignore`."""
    decided = [_decided(entry, ReviewState.RESOLVED, reason) for entry in entries]
    return propose(_title("Resolve", entries), lambda edits: record(loader, edits, decided))


def propose_ignore(loader: MemoryLoader, entries: Sequence[InboxEntry], reason: str) -> Proposal:
    """Never list the notes again, whatever becomes of them."""
    if not reason.strip():
        raise BadInputError("ignoring a note is for good, so it needs a reason")
    decided = [_decided(entry, ReviewState.IGNORED, reason) for entry in entries]
    return propose(_title("Ignore", entries), lambda edits: record(loader, edits, decided))


def propose_restore(loader: MemoryLoader, entries: Sequence[InboxEntry]) -> Proposal:
    """Bring back each note's earlier bytes, and its row in the index."""
    restored = [_restored(entry) for entry in entries]

    def build(edits: Edits) -> None:
        by_index: dict[tuple[Path, bytes], list[Path]] = {}
        for entry in restored:
            edits.restore(entry.path, entry.data or b"")
            if entry.earlier_index:
                by_index.setdefault((entry.index, entry.earlier_index), []).append(entry.path)
        for (index, earlier), notes in by_index.items():
            restore_rows(edits, index, earlier, notes)
        record(loader, edits, restored)

    return propose(_title("Restore", entries), build)


def record(loader: MemoryLoader, edits: Edits, decided: Sequence[InboxEntry]) -> None:
    """Plan to keep the person's decisions, and to enter every note in another tool's ledger."""
    workspace = loader.workspace
    for entry in decided:
        verdict = entry.digest, entry.size, entry.state, entry.reason
        review = NoteReview(*verdict, is_gone=entry.data is None, path=entry.path)
        save_review(workspace, edits, review)
    ledger = note_ledger(loader)
    if ledger is None or ledger.is_off:
        return
    inbox, folder = read_inbox(loader, takes_snapshot=False), memory_folder(workspace)
    own = {(entry.path, entry.digest) for entry in decided}
    rest = [e for e in (*inbox.entries, *inbox.others) if (e.path, e.digest) not in own]
    versions = [
        LedgerEntry(entry.path.name, entry.data, entry.type, entry.state, entry.reason)
        for entry in sorted([*decided, *rest], key=lambda entry: entry.path)
        if entry.path.parent == folder and ledger.follows(entry.type)
    ]
    ledger.record(edits, versions)


def _decided(entry: InboxEntry, state: ReviewState, reason: str) -> InboxEntry:
    return replace(entry, state=state, reason=one_line(mask_secrets(reason)))


def _restored(entry: InboxEntry) -> InboxEntry:
    if entry.earlier is None:
        raise BadInputError(f"{entry.path}: no earlier version of it was kept")
    if entry.state is not ReviewState.IGNORED:
        entry = _decided(entry, ReviewState.RESOLVED, "restored")
    data = entry.earlier or b""
    return replace(entry, data=data, digest=digest_of(data), size=len(data))


def _title(verb: str, entries: Sequence[InboxEntry]) -> str:
    return f"{verb} {entries[0].path.name if len(entries) == 1 else count(len(entries), 'note')}"


def draft_entry(entry: InboxEntry) -> Entry:
    """A note as one line to edit. A line about the person starts unticked."""
    if not entry.can_fold:
        why = f"it is quarantined ({entry.reason})" if entry.data is not None else "it is deleted"
        raise BadInputError(f"{entry.path}: {why}, so it cannot go into a Draft")
    part = Part.PREFERENCES if entry.is_personal else Part.FACTS
    return Entry(part, entry.line, ticked=not entry.is_personal, source=_source_of(entry))


def offered(inbox: Inbox) -> list[Entry]:
    """The unreviewed project notes, unticked, for the wizard's Summary."""
    notes = (entry for entry in inbox.entries if entry.can_fold and entry.type == "project")
    return [replace(draft_entry(entry), ticked=False) for entry in notes]


def record_close(loader: MemoryLoader, edits: Edits, written: Iterable[Entry]) -> None:
    """Resolve the notes that a close's ticked entries came from, and record every note seen."""
    sources = {e.source for e in written if e.ticked and e.source.startswith(_SOURCE)}
    waiting = read_inbox(loader, takes_snapshot=False).entries if sources else ()
    folded = [
        replace(entry, state=ReviewState.RESOLVED, reason="folded into a close")
        for entry in waiting
        if entry.can_fold and _source_of(entry) in sources
    ]
    record(loader, edits, folded)


def _source_of(entry: InboxEntry) -> str:
    """It names the version, so a note that changes after it was folded stays in the inbox."""
    return f"{_SOURCE}{mask_secrets(entry.path.name)} ({entry.digest[:7]})"
