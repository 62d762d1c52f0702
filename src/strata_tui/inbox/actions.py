"""Resolving, ignoring and restoring entries. Each is a Proposal, so each can be undone."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.paths import memory_folder
from strata_tui.documents.encoding import NotTextError, decode
from strata_tui.documents.text import count, one_line
from strata_tui.errors import BadInputError
from strata_tui.host.files import markdown_files
from strata_tui.inbox.entries import InboxEntry, note_ledger, read_inbox
from strata_tui.inbox.index_rows import with_rows_back
from strata_tui.inbox.reviews import NoteReview, read_reviews, save_review
from strata_tui.inbox.versions import digest_of
from strata_tui.memory.loader import MemoryLoader
from strata_tui.scan import mask_secrets
from strata_tui.systems.ledger import LedgerEntry, ReviewState
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose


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
            _restore_rows(edits, index, earlier, notes)
        record(loader, edits, restored)

    return propose(_title("Restore", entries), build)


def accept_own_edits(loader: MemoryLoader, edits: Edits) -> None:
    """The person sees a fix as a diff, so it is no news. A note that was waiting still waits."""
    indexes = [index.path for index in loader.systems.builtin.indexes()]
    notes = [
        path
        for path in edits.touched
        if path not in indexes and any(index.parent in path.parents for index in indexes)
    ]
    if not notes:
        return
    waiting = {entry.path for entry in read_inbox(loader, keep_books=False).entries}
    reviews, _ = read_reviews(loader.workspace)
    for path in notes:
        is_ignored = path in reviews and reviews[path].state is ReviewState.IGNORED
        if path not in waiting and not is_ignored and (data := edits.read_bytes(path)) is not None:
            review = NoteReview(
                digest_of(data), len(data), ReviewState.RESOLVED, "fixed by the audit", path=path
            )
            save_review(loader.workspace, edits, review)


def record(loader: MemoryLoader, edits: Edits, decided: Sequence[InboxEntry]) -> None:
    """Plan to keep the person's decisions, and to enter every note in another tool's ledger."""
    workspace = loader.workspace
    for entry in decided:
        review = NoteReview(
            entry.digest,
            entry.size,
            entry.state,
            entry.reason,
            is_gone=entry.data is None,
            path=entry.path,
        )
        save_review(workspace, edits, review)
    ledger = note_ledger(loader)
    if ledger is None or ledger.is_off:
        return
    inbox, folder = read_inbox(loader, keep_books=False), memory_folder(workspace)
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


def _restore_rows(edits: Edits, index: Path, earlier: bytes, notes: Sequence[Path]) -> None:
    with edits.group("index", best_effort=True):
        current = edits.read(index)
        try:
            old = decode(earlier)
        except NotTextError:
            return
        if not edits.exists(index):
            # An index of only these rows would hide the notes that were never lost.
            notes = [*notes, *markdown_files(index.parent)]
        text = with_rows_back(current, old.text, index.parent, notes)
        if text != current:
            form = decode(edits.read_bytes(index) or earlier)
            edits.restore(index, earlier if text == old.text else form.encode(text))


def _title(verb: str, entries: Sequence[InboxEntry]) -> str:
    return f"{verb} {entries[0].path.name if len(entries) == 1 else count(len(entries), 'note')}"
