"""Notes on their way into a Draft, and what a close then records about them."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from strata_tui.errors import BadInputError
from strata_tui.inbox.actions import record
from strata_tui.inbox.entries import Inbox, InboxEntry, read_inbox
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Entry, Part
from strata_tui.scan import mask_secrets
from strata_tui.systems.ledger import ReviewState
from strata_tui.writing.edits import Edits

_SOURCE = "Claude's note "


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
    waiting = read_inbox(loader, keep_books=False).entries if sources else ()
    folded = [
        replace(entry, state=ReviewState.RESOLVED, reason="folded into a close")
        for entry in waiting
        if entry.can_fold and _source_of(entry) in sources
    ]
    record(loader, edits, folded)


def _source_of(entry: InboxEntry) -> str:
    """It names the version, so a note that changes after it was folded stays in the inbox."""
    return f"{_SOURCE}{mask_secrets(entry.path.name)} ({entry.digest[:7]})"
