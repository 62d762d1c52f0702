"""Taking a past change back, as a Plan of its own."""

from __future__ import annotations

import os
import re
from pathlib import Path

from msgspec.structs import replace

from strata_tui.errors import BadInputError, WriteError
from strata_tui.host.files import read_bytes
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Change, Plan
from strata_tui.writing.diff import merged
from strata_tui.writing.history import FileStep, PastChange, read_history
from strata_tui.writing.proposal import Proposal
from strata_tui.writing.undo_obstacles import as_shared, refusal


def propose_undo(workspace: Workspace, identifier: str = "") -> Proposal:
    """Undo one change of this project; by default the newest that is not undone or an undo."""

    def planner(_: frozenset[str]) -> Plan:
        stored = _chosen(workspace, identifier)
        if stored is None or stored.undone:
            return Plan("Undo")
        record = stored.record
        made = [
            (step, as_shared(stored.change(step), read_bytes(Path(step.target))))
            for step in record.steps
        ]
        going = {Path(step.path) for step, change in made if change.before is None}
        changes = {}
        for step, change in made:
            try:
                changes[Path(step.target)] = _reverse(
                    step, _still_private(workspace, change, going)
                )
            except WriteError as error:
                raise refusal(workspace, stored, step) from error
        written = {step.target for step in record.steps if step.remains}
        for number, name in enumerate(record.reopens):
            # A newer draft that is waiting there is worth more than the old one.
            now = read_bytes(path := Path(os.path.realpath(name)))
            if now is None or str(path) in written:
                data = stored.kept(f"{number}.reopens")
                changes[path] = Change(path, now, data, internal=True, mode=0o600)
        return Plan(
            f"Undo: {record.title}",
            tuple(change for change in changes.values() if change.before != change.after),
            undoes=stored.id,
            spare_folders=tuple(map(Path, record.folders)),
            server_steps=tuple(replace(s, adds=not s.adds) for s in reversed(record.server_steps)),
        )

    return Proposal(planner)


def _chosen(workspace: Workspace, identifier: str) -> PastChange | None:
    history, errors = read_history(workspace)
    if not identifier:
        newest = next((s for s in history if not s.undone and not s.record.undoes), None)
        # Skipping a damaged record would undo an older change than the person means.
        for error in errors:
            if newest is None or int(error.path.parent.name) > int(newest.id):
                raise error
        return newest
    found = next((stored for stored in history if stored.id == identifier), None)
    if found is None:
        raise BadInputError(f"no change {identifier} in this project; see strata-tui history")
    return found


def _still_private(workspace: Workspace, made: Change, going: set[Path]) -> Change:
    """A file that stays in any worktree keeps its line in `info/exclude`, or git would show it."""
    if made.path.parts[-2:] != ("info", "exclude"):
        return made

    def hides_a_file(line: bytes) -> bool:
        name = re.sub(r"\\(.)", r"\1", os.fsdecode(line.rstrip(b"\r\n"))).lstrip("/")
        paths = (root / name for root in workspace.project.worktrees)
        return any(os.path.lexists(path) and path not in going for path in paths)

    old, lines = (made.before or b"").splitlines(), (made.after or b"").splitlines(keepends=True)
    added = [line for line in lines if line.rstrip(b"\r\n") not in old]
    gone = [line for line in added if not hides_a_file(line)]
    if gone == added:
        return made
    return replace(made, before=b"".join(line for line in lines if line not in gone))


def _reverse(step: FileStep, made: Change) -> Change:
    target = Path(step.target)

    def taken_back(current: bytes | None) -> bytes | None:
        try:
            return merged(made.after, made.before, current)
        except ValueError as error:
            if step.internal:
                return current
            raise WriteError(
                f"{step.path}: it was edited since, in the same lines; nothing was undone"
            ) from error

    current = read_bytes(target)
    restored = taken_back(current)
    is_exact = restored == made.before and step.existed
    return Change(
        target,
        current,
        restored,
        internal=step.internal,
        restores=True,
        mtime_ns=step.mtime_ns if is_exact else None,
        mode=step.mode if current is None else None,
        lock=step.lock,
        redo=taken_back if step.lock else None,
    )
