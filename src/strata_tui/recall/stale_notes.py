"""The notes of which the audit warns that they cite a file that is gone."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from strata_tui.audit.checks.stale import stale_paths
from strata_tui.audit.context import AuditContext
from strata_tui.audit.deleted_files import DeletedFiles
from strata_tui.audit.dismissals import dismissed_among
from strata_tui.audit.finding import Severity
from strata_tui.errors import UnreadableError
from strata_tui.host.git import GitError
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory


def stale_notes(
    loader: MemoryLoader, items: Sequence[Item], cited: Sequence[tuple[str, bytes]]
) -> list[str]:
    """Their paths. `cited` has each file that a point names, with the path of the point's file."""
    with suppress(GitError, UnreadableError):
        # The audit reads each file that it is given, so it gets only the suspects.
        files = DeletedFiles(loader.workspace)
        gone = {name for name in dict(cited) if not files.is_present(name) and files.find(name)}
        paths = {os.fsdecode(path) for name, path in cited if name in gone}
        suspects = tuple(i for i in items if i.kind is Kind.NOTE and str(i.path) in paths)
        found = list(stale_paths(AuditContext(loader, Memory(suspects)))) if suspects else []
        dismissed = dismissed_among(loader.workspace, found)
        warned = (f for f in found if f.severity is Severity.WARNING and f.id not in dismissed)
        return sorted({str(finding.path) for finding in warned})
    return []
