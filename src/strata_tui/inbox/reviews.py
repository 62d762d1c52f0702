"""What the person decided about each note. One file a note, so that an undo touches no other."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in
from strata_tui.host.state import encode_state, read_state
from strata_tui.host.workspace import Workspace
from strata_tui.systems.ledger import State, Verdict
from strata_tui.writing.edits import Edits


@dataclass(frozen=True)
class Review(Verdict):
    """With `is_gone`, the person accepted that this version was deleted."""

    is_gone: bool = False


def _folder(workspace: Workspace) -> Path:
    # Outside the snapshots' folder: purging old text must not bring back what was ignored.
    return workspace.state / "reviews"


def read_reviews(workspace: Workspace) -> tuple[dict[Path, Review], list[UnreadableError]]:
    """Each note's last review, and the records that cannot be read."""
    folder = _folder(workspace)
    reviews, errors = {}, []
    for path in (folder / name for name in names_in(folder) if name.endswith(".json")):
        try:
            if held := read_state(path):
                reviews[Path(held["path"])] = Review(
                    str(held["digest"]),
                    int(held["size"]),
                    State(held["state"]),
                    str(held["reason"]),
                    bool(held["is_gone"]),
                )
        except UnreadableError as error:
            errors.append(error)
        except (KeyError, TypeError, ValueError):
            errors.append(UnreadableError(path, "it is damaged"))
    return reviews, errors


def save_review(workspace: Workspace, edits: Edits, note: Path, review: Review) -> None:
    """Plan to record a decision."""
    name = f"{hashlib.sha256(os.fsencode(note)).hexdigest()[:20]}.json"
    edits.write_state(_folder(workspace) / name, encode_state({"path": str(note), **vars(review)}))
