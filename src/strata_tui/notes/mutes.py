"""The items that the person does not want recalled, known by a digest of where they are."""

from __future__ import annotations

from contextlib import suppress

from msgspec import Struct

from strata_tui.documents.text import short_digest
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import MUTED
from strata_tui.writing.edits import Edits


class _Muted(Struct):
    keys: list[str] = []


def recall_key(item_key: str, line: str = "") -> str:
    return short_digest(ascii((item_key, line)).encode(), 16)


def muted_keys(workspace: Workspace) -> frozenset[str]:
    return frozenset((files_of(MUTED, workspace).read_if_sound(_Muted) or _Muted()).keys)


def set_muted(workspace: Workspace, key: str, is_muted: bool) -> None:
    """It holds at once, in running sessions too. The brief and search still have the item."""
    workspace.refuse_if_read_only()
    keys = muted_keys(workspace)
    files_of(MUTED, workspace).write(_Muted(sorted(keys | {key} if is_muted else keys - {key})))


def carry_mutes(workspace: Workspace, edits: Edits, to: Workspace) -> None:
    """Plan for the muted notes that a Plan moves to be muted in the project `to`.

    The old key stays, so that an undo finds the note muted whatever was muted since.
    """
    with suppress(UnreadableError):
        muted = muted_keys(workspace)
        moved = (new for new, old in edits.origins.items() if recall_key(str(old)) in muted)
        if keys := {recall_key(str(new)) for new in moved}:
            edits.keep(files_of(MUTED, to), _Muted(sorted(muted_keys(to) | keys)))
