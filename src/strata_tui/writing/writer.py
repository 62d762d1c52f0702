"""The only way in which a file of memory or of a project is changed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.errors import BlockedError, ConflictError, WriteError, cause_of
from strata_tui.host.locks import file_lock
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Change, Plan
from strata_tui.store.state import files_of, make_private_folder
from strata_tui.store.table import HISTORY, WRITER_LOCK
from strata_tui.writing.history import FileStep, PastChange, trim_history
from strata_tui.writing.journal import recover_journal
from strata_tui.writing.private_copies import keep_copies
from strata_tui.writing.proposal import Proposal, leads_out, objections_to
from strata_tui.writing.purge import remove_kept_text
from strata_tui.writing.server_steps import run_server_steps
from strata_tui.writing.transaction import Transaction

_PATIENCE_SECONDS = 60
_ATTEMPTS = 5


class Receipt(Struct, frozen=True):
    """What was written. `id` is empty when there was nothing to write."""

    id: str
    title: str
    changes: tuple[Change, ...] = ()
    warnings: tuple[str, ...] = ()


def commit(workspace: Workspace, proposal: Proposal, previewed: Plan | None = None) -> Receipt:
    """Plan once more under the lock, and write.

    With `previewed`, a Plan that now differs is a ConflictError: show it and ask again.
    """
    with _exclusive(workspace):
        recovered = recover_journal(workspace)
        for _ in range(_ATTEMPTS - 1):
            try:
                return _write(workspace, proposal, previewed, recovered)
            except ConflictError:
                if previewed is not None:
                    raise
        return _write(workspace, proposal, previewed, recovered)


def _write(
    workspace: Workspace, proposal: Proposal, previewed: Plan | None, recovered: str
) -> Receipt:
    if not os.path.isdir(workspace.project.root):
        raise WriteError(f"{workspace.project.root}: the folder is gone; nothing was written")
    plan = proposal.plan()
    if previewed is not None and (differing := _as_seen(plan) ^ _as_seen(previewed)):
        raise ConflictError(f"{min(path for path, *_ in differing)}: it changed since the preview")
    if previewed is not None and plan.server_steps != previewed.server_steps:
        raise ConflictError("Claude Code's MCP servers changed since the preview")
    if flagged := objections_to(workspace, plan, proposal.allowed):
        rules = ", ".join(sorted({finding.rule for finding in flagged}))
        raise BlockedError(f"the scan found {rules} in text for {flagged[0].path}; take it out")
    warnings = [recovered] if recovered else []
    if not proposal.follow_symlinks:
        plan = _without_outward_links(workspace, plan, warnings)
    if plan.is_empty:
        return Receipt("", plan.title, warnings=tuple(warnings))
    transaction = Transaction(workspace, plan)
    paths = [change.path for change in plan.shown]
    keep_copies(workspace, ())
    identifier = transaction.run()
    keep_copies(workspace, paths, just_written=True)
    trim_history(workspace)
    written = tuple(change for change in transaction.changes.values() if not change.internal)
    warnings += [
        *transaction.warnings,
        *run_server_steps(workspace.places.environ, plan.server_steps),
    ]
    return Receipt(identifier, plan.title, written, tuple(warnings))


def enter_made_change(workspace: Workspace, bookkeeping: Proposal, made: Change) -> Receipt:
    """Put in the history a change that is on disk already. Its time and mode are the old ones.

    It joins the record last, so that no failure of ours can take it back.
    """
    with _exclusive(workspace):
        recover_journal(workspace)
        transaction = Transaction(workspace, plan := bookkeeping.plan())
        identifier, record = transaction.run(), transaction.journal.record
        past = PastChange(files_of(HISTORY, workspace).path / identifier, record)
        number, real = len(plan.changes), os.path.realpath(made.path)
        past.keep(f"{number}.before", made.before)
        past.keep(f"{number}.after", made.after)
        sides = made.before is not None, made.after is not None
        step = FileStep(number, str(made.path), real, *sides, mode=made.mode)
        record.steps.append(replace(step, mtime_ns=made.mtime_ns or 0))
        past.save()
        keep_copies(workspace, [made.path], just_written=True)
        trim_history(workspace)
        return Receipt(identifier, plan.title, (made,))


def _as_seen(plan: Plan) -> set[tuple[Path, bytes | None, bytes | None]]:
    return {(c.path, c.before, c.after) for c in plan.shown if c.redo is None}


def _without_outward_links(workspace: Workspace, plan: Plan, warnings: list[str]) -> Plan:
    kept = []
    for change in plan.changes:
        if real := leads_out(workspace, change):
            why = f"{change.path}: a link leads to {real} (--follow-symlinks writes through it)"
            if not change.best_effort:
                raise WriteError(f"{why}; nothing was written")
            warnings.append(f"Not written: {why}")
        else:
            kept.append(change)
    return replace(plan, changes=tuple(kept))


def settle_journal(workspace: Workspace) -> str:
    """Take back a change that a crash interrupted, and say what was done."""
    with _exclusive(workspace):
        return recover_journal(workspace)


def purge(workspace: Workspace, places: Sequence[Path] = ()) -> None:
    """Forget all the text that we keep of a project, whose memory lies in some places."""
    with _exclusive(workspace):
        recover_journal(workspace)
        remove_kept_text(workspace, places)


@contextmanager
def _exclusive(workspace: Workspace) -> Iterator[None]:
    workspace.refuse_if_read_only()
    lock = files_of(WRITER_LOCK, workspace).path
    try:
        make_private_folder(lock.parent)
    except OSError as error:
        raise WriteError(f"{lock.parent}: {cause_of(error)}; nothing was written") from error
    with file_lock(lock, _PATIENCE_SECONDS):
        yield
