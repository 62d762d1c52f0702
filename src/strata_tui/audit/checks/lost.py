"""`lost`: a private file that git has deleted or overwritten, and that we have a copy of."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.host.workspace import Workspace
from strata_tui.memory.losses import losses, text_in_copy
from strata_tui.scan import mask_secrets
from strata_tui.store.state import files_of
from strata_tui.store.table import PRIVATE_COPIES
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import keep_private
from strata_tui.writing.private_copies import PrivateCopy

_MOST_LINES_SHOWN = 40


def lost(context: AuditContext) -> Iterator[Finding]:
    """Restoring is no safe fix: the person may have deleted the file themselves."""
    workspace = context.workspace
    for number, copy in enumerate(losses(workspace, context.memory)):
        if not os.path.isdir(copy.worktree):
            what = "it went with its worktree"
        else:
            what = "another file has taken its place" if copy.path.exists() else "it is gone"
        yield Finding(
            "lost",
            Severity.WARNING,
            copy.path,
            1,
            f"{what}, and git has no copy; strata-tui kept one",
            (
                Fix("restore", partial(_restore, workspace, copy)),
                Fix("forget the copy", partial(_forget, workspace, copy)),
            ),
            evidence=tuple(mask_secrets(text_in_copy(copy)).split("\n")[:_MOST_LINES_SHOWN]),
            ordinal=number,
        )


def _restore(workspace: Workspace, copy: PrivateCopy, edits: Edits) -> None:
    """Never into the file that took its place, which git would publish."""
    root = copy.worktree if os.path.isdir(copy.worktree) else workspace.project.private_root
    path = root / copy.path.relative_to(copy.worktree)
    if edits.exists(path):
        path = edits.free_path(path.parent, f"{path.stem}.private")
    keep_private(workspace, edits, path)
    edits.restore(path, copy.data)
    _forget(workspace, copy, edits)


def _forget(workspace: Workspace, copy: PrivateCopy, edits: Edits) -> None:
    edits.keep(files_of(PRIVATE_COPIES, workspace), None, copy.name)
