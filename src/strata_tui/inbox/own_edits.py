"""Keeping the person's own changes to Claude's notes out of the inbox."""

from __future__ import annotations

from collections.abc import Iterable

from strata_tui.claude.paths import ARCHIVE
from strata_tui.inbox.entries import NoteChange, read_inbox
from strata_tui.inbox.versions import (
    NoteReview,
    digest_of,
    read_reviews,
    review_after_undo,
    save_review,
)
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.plan import Change
from strata_tui.systems.ledger import ReviewState
from strata_tui.writing.edits import Edits


def accept_own_edits(
    loader: MemoryLoader, edits: Edits, reason: str = "fixed by the audit"
) -> None:
    """The person sees a Plan as a diff, so it is no news. A note that was waiting still waits."""
    changes = _to_notes(loader, edits.plan().shown)
    if not changes:
        return
    workspace = loader.workspace
    waiting = {entry.path: entry for entry in read_inbox(loader, takes_snapshot=False).entries}
    reviews, _ = read_reviews(workspace)
    for change in changes:
        origin = edits.origins.get(change.path, change.path)
        review, entry = _review_of(change, reason, reviews.get(origin)), waiting.get(origin)
        if entry and change.after is not None and ARCHIVE not in change.path.parts:
            if entry.change is not NoteChange.NEW:
                continue
            # Still new, and not a note that Claude has since rewritten.
            review = NoteReview(review.digest, review.size, ReviewState.PENDING, path=change.path)
        save_review(workspace, edits, review)
    for change in (change for change in changes if change.before is None):
        gone = Change(change.path, change.after, None)
        review_after_undo(workspace, edits, _review_of(gone, "undone", None))


def accept_edit_by_hand(loader: MemoryLoader, edits: Edits, made: Change) -> None:
    """The person had the whole note before them, so nothing in it waits any longer."""
    for change in _to_notes(loader, [made]):
        earlier = read_reviews(loader.workspace)[0].get(change.path)
        save_review(loader.workspace, edits, _review_of(change, "edited by you", earlier))


def _to_notes(loader: MemoryLoader, changes: Iterable[Change]) -> list[Change]:
    indexes = [index.path for index in loader.systems.builtin.indexes()]
    return [
        change
        for change in changes
        if change.path not in indexes and any(i.parent in change.path.parents for i in indexes)
    ]


def _review_of(change: Change, reason: str, earlier: NoteReview | None) -> NoteReview:
    data, state = change.before if change.after is None else change.after, ReviewState.RESOLVED
    if earlier and earlier.state is ReviewState.IGNORED:
        state, reason = earlier.state, earlier.reason
    digest, size = digest_of(data or b""), len(data or b"")
    return NoteReview(digest, size, state, reason, is_gone=change.after is None, path=change.path)
