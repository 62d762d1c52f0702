"""The change being written, kept so that a crash leaves all of it or none.

The journal is a history folder that has not been moved into the history yet. Every new
version is first staged beside its file, and then the `staged` mark is set. From there on, a
step whose staged file is gone has been applied.
"""

from __future__ import annotations

import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from strata_tui.errors import UnreadableError, WriteError, as_write_error, cause_of
from strata_tui.host.files import read_bytes
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import NewerFormatError, files_of, make_private_folder
from strata_tui.store.table import INTERRUPTED, JOURNAL
from strata_tui.writing import disk
from strata_tui.writing.diff import merged
from strata_tui.writing.history import FileStep, PastChange, read_record

STAGED_MARK = "staged"


def staged_file(journal: PastChange, step: FileStep) -> Path:
    """Where a step's new version waits."""
    return disk.staged_path(step.target, f"{journal.record.token}-{step.number}")


def recover_journal(workspace: Workspace) -> str:
    """Settle a change that a crash interrupted, and say what was done. Hold the writer's lock."""
    folder = files_of(JOURNAL, workspace).path
    try:
        record = read_record(folder)
    except NewerFormatError as error:
        raise WriteError(str(error)) from error
    except UnreadableError as error:
        return f"{error}. What it held is in {_set_aside(workspace, folder)}."
    if record is None:
        # Before its record is saved, and after it is dropped, a journal holds nothing of worth.
        if not os.path.lexists(folder / STAGED_MARK):
            shutil.rmtree(folder, ignore_errors=True)
        if os.path.lexists(folder):
            return f"{folder}: it is damaged. What it held is in {_set_aside(workspace, folder)}."
        return ""
    return roll_back(workspace, PastChange(folder, record))


def roll_back(workspace: Workspace, journal: PastChange) -> str:
    """Take back the applied steps, keeping what others wrote since, and drop the journal."""
    try:
        with ExitStack() as locks:
            # Taking a lock also clears one that the killed process left.
            for lock in dict.fromkeys(journal.record.locks):
                with suppress(WriteError):
                    locks.enter_context(disk.holding(lock))
            stuck = _take_back_applied(journal)
        for step in journal.record.steps:
            discard_staged(journal, step)
    except OSError as error:
        raise WriteError(
            f"{error.filename}: {cause_of(error)}; an interrupted change will be taken back "
            "on the next run"
        ) from error
    disk.remove_empty(journal.record.folders)
    told = f"An interrupted change ({journal.record.title}) was taken back"
    if stuck:
        kept = _set_aside(workspace, journal.folder)
        return f"{told}, except in {', '.join(stuck)}, edited since. Both versions are in {kept}."
    (journal.folder / "record.json").unlink(missing_ok=True)
    shutil.rmtree(journal.folder, ignore_errors=True)
    return f"{told}."


def _take_back_applied(journal: PastChange) -> list[str]:
    """Returns the files that were edited since in a way that does not let us."""
    if not (journal.folder / STAGED_MARK).exists():
        return []
    steps = journal.record.steps
    applied = [step for step in reversed(steps) if not os.path.lexists(staged_file(journal, step))]
    stuck = [step.path for step in applied if not _take_back(journal, step)]
    disk.sync_folders(Path(step.target).parent for step in steps)
    (journal.folder / STAGED_MARK).unlink()
    return stuck


def discard_staged(journal: PastChange, step: FileStep) -> None:
    if os.path.lexists(staged_file(journal, step)):
        staged_file(journal, step).unlink()


def _take_back(journal: PastChange, step: FileStep) -> bool:
    target = Path(step.target)
    temporary = disk.staged_path(step.target, f"{journal.record.token}-back")
    if os.path.lexists(temporary):
        temporary.unlink()
    try:
        change, current = journal.change(step), read_bytes(target)
        # A removal leaves no staged file; if the file is there, it had not happened yet.
        not_removed = change.after is None and current is not None
        wanted = current if not_removed else merged(change.after, change.before, current)
    except (UnreadableError, ValueError):
        return False
    if wanted is None and current is not None:
        target.unlink()
    elif wanted is not None and wanted != current:
        times = (step.atime_ns, step.mtime_ns) if wanted == change.before else None
        target.parent.mkdir(parents=True, exist_ok=True)
        disk.stage(temporary, target, wanted, step.mode, times)
        os.replace(temporary, target)
    return True


def _set_aside(workspace: Workspace, folder: Path) -> Path:
    kept = files_of(INTERRUPTED, workspace).path / f"{workspace.now():%Y%m%d-%H%M%S-%f}"
    with as_write_error(folder):
        make_private_folder(kept.parent)
        folder.rename(kept)
    return kept
