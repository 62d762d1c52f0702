"""Remembering that the tour was offered."""

from __future__ import annotations

import os

from strata_tui.host.workspace import Workspace
from strata_tui.store.fast import path_in, write_small
from strata_tui.store.table import TOUR_OFFERED


def note_tour_offer(workspace: Workspace) -> bool:
    """True the first time. An offer that cannot be noted would come at every run."""
    path = os.path.normpath(path_in(TOUR_OFFERED, workspace.places.environ, ""))
    if workspace.read_only or os.path.lexists(path):
        return False
    try:
        write_small(TOUR_OFFERED, path, {})
    except OSError:
        return False
    return True
