"""What the person decided about each note. One file a note, so that an undo touches no other."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from msgspec.structs import asdict

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import encode_state, read_each
from strata_tui.systems.ledger import Verdict
from strata_tui.writing.edits import Edits


class NoteReview(Verdict, frozen=True):
    """With `is_gone`, the person accepted that this version was deleted."""

    is_gone: bool = False


class _StoredReview(NoteReview, frozen=True, kw_only=True):
    path: str


def _folder(workspace: Workspace) -> Path:
    # Outside the snapshots' folder: purging old text must not bring back what was ignored.
    return workspace.state / "reviews"


def read_reviews(workspace: Workspace) -> tuple[dict[Path, NoteReview], list[UnreadableError]]:
    """Each note's last review, and the records that cannot be read."""
    held, errors = read_each(_folder(workspace), _StoredReview)
    return {Path(review.path): review for review in held.values()}, errors


def save_review(workspace: Workspace, edits: Edits, note: Path, review: NoteReview) -> None:
    """Plan to record a decision."""
    name = f"{hashlib.sha256(os.fsencode(note)).hexdigest()[:20]}.json"
    edits.write_state(
        _folder(workspace) / name, encode_state({**asdict(review), "path": str(note)})
    )
