"""Choosing what the wizard starts from."""

from __future__ import annotations

from pathlib import Path

from msgspec.structs import replace

from strata_tui.close.choices import Close
from strata_tui.close.saved import discard, resume, save
from strata_tui.errors import UnreadableError
from strata_tui.host.project import find_project
from strata_tui.inbox.entries import read_inbox
from strata_tui.inbox.to_draft import offered
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Entry
from strata_tui.sessions.draft_queue import queued_as, read_queue
from strata_tui.store.state import NewerFormatError, files_of
from strata_tui.store.table import QUEUE


def open_close(loader: MemoryLoader, only: str = "") -> tuple[Close, str]:
    """The saved draft if there is one, else a new Close, with a remark for the person."""
    close, remark = Close.begin(loader), ""
    try:
        if resume(close):
            remark = "Going on with your draft."
    except NewerFormatError:
        raise
    except UnreadableError as error:
        remark = f"{error}; starting afresh."
    waiting = read_queue(loader.workspace)[0]
    if only:
        close.choose(each for each in close.backlog.unclosed if each.id == only)
    elif waiting and not any(entry.edited for entry in close.draft.entries):
        close.evidence.clear()
        close.supply(waiting[0].draft)
        remark = "This Draft was written by Claude."
    elif not close.chosen and not close.is_saved and (due := close.backlog.due):
        # Only here: a headless close run twice must not go on to another day.
        close.choose(each for each in due if each.day == due[0].day)
    return close, remark


def moved_to(worktree: Path, close: Close) -> tuple[Close, str]:
    """The same sessions, to be closed in the worktree where they ran."""
    workspace = close.loader.workspace
    moved = Close.begin(MemoryLoader(replace(workspace, project=find_project(worktree))))
    moved.choose(close.chosen.values())
    moved.skipped = close.skipped
    return moved, f"Closing in {worktree.name}, where the work was done."


def fold_into_draft(loader: MemoryLoader, entry: Entry) -> None:
    """Put an entry into the draft of the next close."""
    close, _ = open_close(loader)
    close.draft.entries = [held for held in close.draft.entries if held.source != entry.source]
    close.draft.entries.append(entry)
    save(close)


def offer_inbox(close: Close) -> None:
    """Add Claude's unreviewed project notes to the Draft, unticked."""
    held = {entry.source for entry in close.draft.entries}
    close.draft.entries += [e for e in offered(read_inbox(close.loader)) if e.source not in held]


def start_over(close: Close) -> None:
    """Forget the saved draft, and the waiting Draft that it was made from."""
    workspace = close.loader.workspace
    discard(workspace)
    for name in queued_as(workspace, close.draft) if close.is_supplied else ():
        files_of(QUEUE, workspace).remove(name)
