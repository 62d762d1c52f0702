"""What a model has proposed for memory, until the person accepts or declines it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from enum import Enum, auto
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.sameness import wording
from strata_tui.documents.text import short_digest
from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry
from strata_tui.store.state import files_of
from strata_tui.store.table import SETTLED, SUGGESTIONS

if TYPE_CHECKING:
    from strata_tui.writing.edits import Edits


class Suggestion(Struct, frozen=True):
    """`name` is its file's, and stays the same when the person edits the entry."""

    name: str
    received: datetime
    entry: Entry


class Reception(Enum):
    NEW = auto()
    WAITING = auto()
    DECLINED = auto()
    WRITTEN = auto()


class _Verdict(Struct):
    # The digest of the details that were accepted; none if it was declined.
    written: str = ""


def read_suggestions(workspace: Workspace) -> tuple[list[Suggestion], list[UnreadableError]]:
    """Oldest first, and the files that cannot be read."""
    held, errors = files_of(SUGGESTIONS, workspace).read_all(Suggestion)
    found = (replace(each, name=name) for name, each in held.items())
    return sorted(found, key=lambda each: each.received), errors


def suggest(workspace: Workspace, entry: Entry) -> Reception:
    """Have it wait, if it is new. One that waits is never replaced: it may be on the screen."""
    workspace.refuse_if_read_only()
    name = short_digest(ascii(entry.identity[1] + entry.part).encode(), 16) + ".json"
    files = files_of(SUGGESTIONS, workspace)
    with files.lock(patience=2):
        waiting = files.read_all(Suggestion)[0]
        if name in waiting:
            return Reception.WAITING
        settled = files_of(SETTLED, workspace).read_if_sound(_Verdict, name)
        if settled and settled.written in ("", _digest_of_details(entry)):
            return Reception.WRITTEN if settled.written else Reception.DECLINED
        if len(waiting) >= SUGGESTIONS.most:
            raise WriteError(f"{SUGGESTIONS.most} proposals wait for the person already")
        now = workspace.now()
        source = f"a session's proposal, {now:%d %b %Y}"
        files.write(Suggestion(name, now, replace(entry, source=source, ticked=False)), name)
        _forget_oldest_settled(workspace)
    return Reception.NEW


def still_waiting(workspace: Workspace, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Without those that were settled since they were read, perhaps in another app."""
    waiting = {(each.name, each.received) for each in read_suggestions(workspace)[0]}
    return [each for each in suggestions if (each.name, each.received) in waiting]


def settle(workspace: Workspace, edits: Edits, name: str, is_written: bool) -> None:
    """Plan that it waits no more. As part of the same change, an undo has it wait again."""
    files = files_of(SUGGESTIONS, workspace)
    if as_proposed := files.read(Suggestion, name):
        settled = _Verdict(_digest_of_details(as_proposed.entry) * is_written)
        edits.keep(files_of(SETTLED, workspace), settled, name)
        edits.keep(files, None, name)


def _digest_of_details(entry: Entry) -> str:
    """An accepted title may come again with more to say."""
    said = " ".join(entry.detail(name) for name in ("body", "why", "instead"))
    return short_digest(ascii(wording(said)).encode(), 16)


def _forget_oldest_settled(workspace: Workspace) -> None:
    files = files_of(SETTLED, workspace)
    with suppress(OSError):
        names = sorted(files.names(), key=lambda name: (files.path / name).stat().st_mtime_ns)
        for name in names[: -SETTLED.most]:
            files.remove(name)
