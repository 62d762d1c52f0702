"""The first files of a project that adopts StrataVarious."""

from __future__ import annotations

from strata_tui.host.workspace import Workspace
from strata_tui.systems.stratavarious import index, working_memory
from strata_tui.systems.stratavarious.home import find_home
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import create

_MARKER = (
    "# This project keeps its memory in StrataVarious's layout.\n"
    "# To stop its sessions being captured, add a line with the one word: disable\n"
)


def start_files(workspace: Workspace, edits: Edits, share: bool) -> None:
    """The first close writes `STRATA.md`: an empty one would pass for today's handoff."""
    home = find_home(workspace.places)
    create(workspace, edits, workspace.project.root / ".strataignore", _MARKER, share)
    # The home is no part of the project, and may be a repository that the person syncs.
    create(workspace, edits, home.working_memory, working_memory.HEADER, share=True)
    create(workspace, edits, home.index, index.TEMPLATE.rstrip("\n") + "\n", share=True)
