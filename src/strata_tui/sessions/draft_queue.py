"""The queue of Drafts that were handed to us and wait for the person, one for each session."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from strata_tui.errors import READ_ONLY, BadInputError, UnreadableError, WriteError, cause_of
from strata_tui.host.locks import is_locked, shared_lock
from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Draft, Part
from strata_tui.store.state import make_private_folder, read_each, write_state

_MOST_WAITING = 100


class QueuedDraft(Struct, frozen=True):
    """A Draft in the queue. It is private, and unscanned until the close's Security step."""

    draft: Draft
    received: datetime
    path: Path

    @property
    def title(self) -> str:
        """A line that names it."""
        return next(iter(self.draft.sentences(Part.GOAL)), self.draft.id or "(no goal)")


class _StoredDraft(Struct):
    received: datetime
    draft: Draft


def queue_folder(workspace: Workspace) -> Path:
    """This worktree's queue. It exists for as long as an app is `listening`."""
    return workspace.state / "waiting" / key_of(workspace.project.root)


def read_queue(workspace: Workspace) -> tuple[list[QueuedDraft], list[UnreadableError]]:
    """The Drafts, oldest first, and the files that cannot be read."""
    held, errors = read_each(queue_folder(workspace), _StoredDraft)
    found = (QueuedDraft(each.draft, each.received, path) for path, each in held.items())
    return sorted(found, key=lambda each: each.received), errors


def hand_in(workspace: Workspace, draft: Draft) -> QueuedDraft:
    """Queue a Draft, in place of any that waits for the same sessions."""
    if workspace.read_only:
        raise WriteError(READ_ONLY)
    if draft.is_empty:
        raise BadInputError("the Draft holds nothing to remember")
    known_by = sorted(draft.sessions) or [draft.id, *(entry.text for entry in draft.entries)]
    name = hashlib.sha256("\n".join(known_by).encode()).hexdigest()[:16]
    new = QueuedDraft(draft, workspace.now(), queue_folder(workspace) / f"{name}.json")
    others = [each for each in read_queue(workspace)[0] if each.path != new.path]
    replaced = [each for each in others if set(each.draft.sessions) & set(draft.sessions)]
    if len(others) - len(replaced) >= _MOST_WAITING:
        raise WriteError(f"{_MOST_WAITING} Drafts are waiting already; close some first")
    write_state(new.path, msgspec.to_builtins(_StoredDraft(new.received, draft)))
    for each in replaced:
        discard(workspace, each)
    return new


def discard(workspace: Workspace, waiting: QueuedDraft) -> None:
    """Forget a Draft that the person does not want."""
    if workspace.read_only:
        raise WriteError(READ_ONLY)
    try:
        waiting.path.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"{waiting.path}: {cause_of(error)}") from error


def queued_as(workspace: Workspace, draft: Draft) -> list[QueuedDraft]:
    """The queue's Drafts from which a close's Draft was made."""
    return [each for each in read_queue(workspace)[0] if _became(each.draft, draft)]


def _became(waiting: Draft, closed: Draft) -> bool:
    if waiting.sessions or closed.sessions:
        # The close spells out an id that the Draft shortened.
        named = {
            min((key for key in closed.sessions if key.startswith(given)), key=len, default=given)
            for given in waiting.sessions
        }
        return named == set(closed.sessions)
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
                make_private_folder(queue_folder(workspace))
                stack.enter_context(shared_lock(_lock(workspace)))
        yield


def app_is_open(workspace: Workspace) -> bool:
    """Whether an app is `listening` in this worktree."""
    return is_locked(_lock(workspace))


def _lock(workspace: Workspace) -> Path:
    return queue_folder(workspace) / ".app"
