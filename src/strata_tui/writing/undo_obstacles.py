"""Why a change cannot be undone, and which later ones must be undone first."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.files import read_bytes
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Change
from strata_tui.store.state import projects_with
from strata_tui.store.table import HISTORY
from strata_tui.writing.diff import merged, opens_an_entry
from strata_tui.writing.history import FileStep, PastChange, changes_in


def as_shared(made: Change, current: bytes | None) -> Change:
    """A log that the change began, and to which others added entries, keeps its header."""
    if made.before is not None or not made.after or made.internal:
        return made
    header, first_entry, _ = made.after.partition(b"\n## ")
    if first_entry and current and current.startswith(made.after):
        return replace(made, before=header) if opens_an_entry(current[len(made.after) :]) else made
    return made


def refusal(workspace: Workspace, blocked: PastChange, step: FileStep) -> WriteError:
    """It names the changes of ours, in any project, whose undoing clears the way."""
    projects = {
        past.folder: (past, key)
        for key, files in projects_with(HISTORY, workspace.places).items()
        for past in changes_in(files.path)[0]
        if past.record.at > blocked.record.at and not (past.undone or past.record.undoes)
    }
    later = sorted((past for past, _ in projects.values()), key=_order, reverse=True)

    def named(past: PastChange) -> str:
        key = projects[past.folder][1]
        where = "" if key == workspace.project.key else f" in the project {key.rpartition('-')[0]}"
        return f"change {past.id}{where} ({past.record.title})"

    fate, chain = "edited", list[PastChange]()
    with suppress(UnreadableError):
        fate = _fate(workspace, step, later)
        chain = _chain(blocked, later)
    first = f". First undo {', then '.join(map(named, chain))}" * bool(chain)
    lines = " since, in the same lines" * (fate == "edited")
    name = workspace.label(Path(step.path))
    return WriteError(f"{name}: it was {fate}{lines}; nothing was undone{first}")


def _order(past: PastChange) -> tuple[datetime, int]:
    return past.record.at, int(past.id)


def _chain(blocked: PastChange, later: Sequence[PastChange]) -> list[PastChange]:
    """Found by undoing in memory. Empty if an edit that is not ours would still be in the way."""
    files: dict[str, bytes | None] = {}
    pending, chain, left = [blocked], list[PastChange](), list(later)
    while pending:
        past, undone = pending[-1], {}
        for step in (step for step in past.record.steps if not step.internal):
            now = files[step.target] if step.target in files else read_bytes(Path(step.target))
            made = as_shared(past.change(step), now)
            try:
                undone[step.target] = merged(made.after, made.before, now)
            except ValueError:
                last = next((each for each in left if _step_at(each, step.target)), None)
                if last is None or last.record.at < past.record.at:
                    return []
                left.remove(last)
                pending.append(last)
                break
        else:
            files |= undone
            chain.append(pending.pop())
    return chain[:-1]


def _step_at(past: PastChange, target: str) -> FileStep | None:
    return next((step for step in past.record.steps if step.target == target), None)


def _fate(workspace: Workspace, step: FileStep, later: Sequence[PastChange]) -> str:
    """What became of the file, as far as our history tells."""
    old = Path(step.target)
    if read_bytes(old) is not None:
        return "edited" if step.remains else "made again"
    last = next((past for past in later if _step_at(past, step.target)), None)
    gone = _step_at(last, step.target) if last else None
    if not last or not gone or gone.remains:
        return "moved or removed"
    made = [Path(s.target) for s in last.record.steps if not (s.existed or s.internal)]
    if moved := [path for path in made if path.name == old.name]:
        return f"moved to {workspace.label(moved[0].parent)}"
    beside = [path for path in made if path.parent == old.parent]
    return f"renamed to {beside[0].name}" if len(beside) == 1 else "moved or removed"
