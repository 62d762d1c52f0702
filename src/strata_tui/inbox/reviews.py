"""What the person decided about each note. One file a note, so that an undo touches no other."""

from __future__ import annotations

import os
from pathlib import Path

from strata_tui.documents.text import short_digest
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import REVIEWS
from strata_tui.systems.ledger import Verdict
from strata_tui.writing.edits import Edits


class NoteReview(Verdict, frozen=True, kw_only=True):
    """With `is_gone`, the person accepted that this version was deleted."""

    is_gone: bool = False
    path: Path


def read_reviews(workspace: Workspace) -> tuple[dict[Path, NoteReview], list[UnreadableError]]:
    """Each note's last review, and the records that cannot be read."""
    held, errors = files_of(REVIEWS, workspace).read_all(NoteReview)
    return {review.path: review for review in held.values()}, errors


def save_review(workspace: Workspace, edits: Edits, review: NoteReview) -> None:
    """Plan to record a decision."""
    name = f"{short_digest(os.fsencode(review.path), 20)}.json"
    edits.keep(files_of(REVIEWS, workspace), review, name)
