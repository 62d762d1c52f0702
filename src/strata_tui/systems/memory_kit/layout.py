"""Where the Kit's files are, whether a folder has them, and the first ones."""

from __future__ import annotations

import os
from pathlib import Path

from strata_tui.errors import BadInputError
from strata_tui.host.files import names_in, spelled, text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.systems.memory_kit import concepts, handoffs, hot_cache
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import create

MEMORY = ".claude/memory/MEMORY.md"
HANDOFFS = "context/handoffs"
PROMPT = "context/next-session-prompt.md"
CONCEPTS = "knowledge/concepts"
INDEX = "knowledge/index.md"
_HANDOFF_FORM = """\
# Handoff — <topic> (<YYYY-MM-DD>)

## 1. What was done
The changes, and the reason for each decision.

## 2. Where things stand
What works now, and what was left unfinished.

## 3. Memory updates
The facts and notes that this session added.

## 4. Next steps
The open work, most urgent first.

## 5. [Opening note for next session]
Where to begin, and what not to try again.
"""


def start_files(workspace: Workspace, edits: Edits, root: Path, share: bool) -> None:
    """No `projects/` is made: that folder alone switches ArcKit's hook on."""
    memory, folder = spelled(root, MEMORY), spelled(root, HANDOFFS)
    if text_or_nothing(memory).strip() and not owns_memory(root):
        raise BadInputError(f"{memory} is not Memory Kit's; move it, and adopt again")
    if handoffs.handoff_files(folder) and not holds_kit(root):
        raise BadInputError(
            f"{folder} holds other documents, which would pass for handoffs; "
            "move them, and adopt again"
        )
    if text_or_nothing(index := spelled(root, INDEX)).strip() and not holds_kit(root):
        raise BadInputError(f"{index} is not Memory Kit's; move it, and adopt again")
    for path, text in (
        (memory, hot_cache.TEMPLATE),
        (spelled(folder, "HANDOFF-TEMPLATE.md"), _HANDOFF_FORM),
        (index, concepts.INDEX_TEMPLATE),
    ):
        create(workspace, edits, path, text, share)


def holds_kit(root: Path) -> bool:
    return _has_handoffs(root) or owns_memory(root)


def _has_handoffs(root: Path) -> bool:
    """An empty folder switches the Kit's hooks on. One full of other documents is not its."""
    folder = spelled(root, HANDOFFS)
    names = [name.lower() for name in names_in(folder) if name[0] != "."]
    if not names or handoffs.TEMPLATE in names:
        return os.path.isdir(folder)
    newest_first = reversed(handoffs.handoff_files(folder))
    return any(handoffs.is_kit_handoff(text_or_nothing(path)) for path in newest_first)


def owns_memory(root: Path) -> bool:
    text = text_or_nothing(spelled(root, MEMORY))
    return bool(text) and hot_cache.is_hot_cache(text, _has_handoffs(root))
