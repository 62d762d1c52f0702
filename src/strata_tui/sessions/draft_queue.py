"""The queue of Drafts that were handed to us and wait for the person, one for each session."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.text import short_digest
from strata_tui.errors import BadInputError, UnreadableError, WriteError
from strata_tui.host.locks import is_locked, shared_lock
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Draft, Part
from strata_tui.sessions.ids import spelled_out
from strata_tui.store.state import files_of, make_private_folder
from strata_tui.store.table import QUEUE


class QueuedDraft(Struct, frozen=True):
    """A Draft in the queue. It is private, and unscanned until the close's Security step."""

    received: datetime
    draft: Draft

    @property
    def title(self) -> str:
        """A line that names it."""
        return next(iter(self.draft.sentences(Part.GOAL)), self.draft.id or "(no goal)")


def read_queue(workspace: Workspace) -> tuple[list[QueuedDraft], list[UnreadableError]]:
    """The Drafts, oldest first, and the files that cannot be read."""
    held, errors = files_of(QUEUE, workspace).read_all(QueuedDraft)
    return sorted(held.values(), key=lambda each: each.received), errors


def hand_in(workspace: Workspace, draft: Draft) -> None:
    """Queue a Draft, in place of any that waits for the same sessions."""
    workspace.refuse_if_read_only()
    if draft.is_empty:
        raise BadInputError("the Draft holds nothing to remember")
    known_by = sorted(draft.sessions) or [draft.id, *(entry.text for entry in draft.entries)]
    files = files_of(QUEUE, workspace)
    own = short_digest("\n".join(known_by).encode(), 16) + ".json"
    others = {name: each for name, each in files.read_all(QueuedDraft)[0].items() if name != own}
    replaced = [n for n, each in others.items() if set(each.draft.sessions) & set(draft.sessions)]
    if len(others) - len(replaced) >= QUEUE.most:
        raise WriteError(f"{QUEUE.most} Drafts are waiting already; close some first")
    files.write(QueuedDraft(workspace.now(), draft), own)
    for name in replaced:
        files.remove(name)


def queued_as(workspace: Workspace, draft: Draft) -> list[str]:
    """The names of the queue's files from which a close's Draft was made."""
    held = files_of(QUEUE, workspace).read_all(QueuedDraft)[0]
    return [name for name, each in held.items() if _became(each.draft, draft)]


def _became(waiting: Draft, closed: Draft) -> bool:
    if waiting.sessions or closed.sessions:
        return set(spelled_out(waiting.sessions, closed.sessions)) == set(closed.sessions)
    # The person may have edited it since, so most of its lines must do.
    held = {entry.identity for entry in closed.entries}
    kept = sum(entry.identity in held for entry in waiting.entries)
    return waiting.id == closed.id and (bool(waiting.id) or kept * 2 >= len(waiting.entries))


@contextmanager
def listening(workspace: Workspace) -> Iterator[None]:
    """Held by an open app, so that `draft` can tell the live agent where the Draft went."""
    with ExitStack() as stack:
        # Without the lock, the agent merely offers to close the session itself.
        with suppress(OSError):
            if not workspace.read_only:
                make_private_folder(_lock(workspace).parent)
                stack.enter_context(shared_lock(_lock(workspace)))
        yield


def app_is_open(workspace: Workspace) -> bool:
    """Whether an app is `listening` in this worktree."""
    return is_locked(_lock(workspace))


def _lock(workspace: Workspace) -> Path:
    return files_of(QUEUE, workspace).path / ".app"
