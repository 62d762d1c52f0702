"""Taking a past change back, as a Plan of its own."""

from __future__ import annotations

from pathlib import Path

from strata_tui.errors import BadInputError, WriteError
from strata_tui.host.files import read_bytes
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Change, Plan
from strata_tui.writing.diff import merged
from strata_tui.writing.history import Step, Stored, read_history
from strata_tui.writing.proposal import Proposal


def propose_undo(workspace: Workspace, identifier: str = "") -> Proposal:
    """Undo one change of this project; by default the newest that is not undone or an undo."""

    def planner(_: frozenset[str]) -> Plan:
        stored = _chosen(workspace, identifier)
        if stored is None or stored.undone:
            return Plan("Undo")
        record = stored.record
        changes = {Path(step.target): _reverse(stored, step) for step in record.steps}
        for number, name in enumerate(record.reopens):
            # A newer draft that is waiting there is worth more than the old one.
            if read_bytes(path := Path(name)) is None:
                data = stored.kept(f"{number}.reopens")
                changes[path] = Change(path, None, data, internal=True, mode=0o600)
        return Plan(
            f"Undo: {record.title}",
            tuple(change for change in changes.values() if change.before != change.after),
            undoes=stored.id,
            spare_folders=tuple(map(Path, record.folders)),
        )

    return Proposal(planner)


def _chosen(workspace: Workspace, identifier: str) -> Stored | None:
    history, errors = read_history(workspace)
    if not identifier:
        newest = next((s for s in history if not s.undone and not s.record.undoes), None)
        # Skipping a damaged record would undo an older change than the person means.
        for error in errors:
            if newest is None or int(Path(error.path).parent.name) > int(newest.id):
                raise error
        return newest
    found = next((stored for stored in history if stored.id == identifier), None)
    if found is None:
        raise BadInputError(f"no change {identifier} in this project; see strata-tui history")
    return found


def _reverse(stored: Stored, step: Step) -> Change:
    target, made = Path(step.target), stored.change(step)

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
