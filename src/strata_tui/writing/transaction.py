"""Writing one Plan under the journal."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec.structs import replace

from strata_tui.errors import ConflictError, UnreadableError, WriteError, cause_of
from strata_tui.host.files import excess_of, read_bytes
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Change, Plan
from strata_tui.scan import mask_secrets
from strata_tui.store.state import files_of, make_private_folder, refuse_if_store_is_newer
from strata_tui.store.table import JOURNAL
from strata_tui.writing import disk
from strata_tui.writing.history import ChangeRecord, FileStep, PastChange, next_folder
from strata_tui.writing.journal import STAGED_MARK, discard_staged, roll_back, staged_file


class Transaction:
    """All of a Plan or none of it, except that a best-effort group may drop out with a warning."""

    def __init__(self, workspace: Workspace, plan: Plan) -> None:
        self.workspace = workspace
        self.plan = plan
        self.warnings: list[str] = []
        self._applied: set[int] = set()
        # Removals go last, so that text being moved exists somewhere at every moment.
        self.changes = dict(enumerate(sorted(plan.changes, key=lambda c: c.after is None)))
        self.steps = {number: _step(number, change) for number, change in self.changes.items()}
        record = ChangeRecord(mask_secrets(plan.title), workspace.now(), secrets.token_hex(4))
        record.undoes = plan.undoes
        record.reopens = [str(path) for path, _ in plan.reopens]
        record.locks = [change.lock for change in plan.changes if change.lock]
        record.server_steps = list(plan.server_steps)
        record.folders = _missing_folders(self.steps)
        self.journal = PastChange(files_of(JOURNAL, workspace).path, record)

    def run(self) -> str:
        """Write, and return the change's id in the history."""
        kept = next_folder(self.workspace)
        try:
            with _or_nothing(self.journal.folder):
                self._save_journal()
            # Released before the journal goes, so that recovery meets any that a crash leaves.
            with ExitStack() as locks:
                for number in self._remaining():
                    with self._attempt(number):
                        self._prepare(number, locks)
                with _or_nothing(kept.parent):
                    self._mark_staged(kept.parent)
                for number in self._remaining():
                    with self._attempt(number):
                        self._apply(number)
            with _or_nothing(kept.parent):
                self._move_into_history(kept)
        except BaseException:
            roll_back(self.workspace, self.journal)
            raise
        return kept.name

    def _mark_staged(self, history: Path) -> None:
        """All that needs room on the disk is done before the first file is replaced."""
        make_private_folder(history)
        for number, (_, data) in enumerate(self.plan.reopens):
            self.journal.keep(f"{number}.reopens", data)
        self._save_journal()
        disk.sync_folders(Path(step.target).parent for step in self.steps.values())
        self.journal.keep(STAGED_MARK, b"")
        disk.sync_folders([self.journal.folder, self.journal.folder.parent])

    def _remaining(self) -> Iterator[int]:
        return (number for number in list(self.changes) if number in self.changes)

    def _save_journal(self) -> None:
        self.journal.record.steps = list(self.steps.values())
        self.journal.save()

    @contextmanager
    def _attempt(self, number: int) -> Iterator[None]:
        change = self.changes[number]
        try:
            yield
        except ConflictError:
            raise
        except (OSError, UnreadableError, WriteError) as error:
            why = f"{change.path}: {cause_of(error)}" if isinstance(error, OSError) else str(error)
            if not change.best_effort:
                raise WriteError(f"{why}; nothing was written") from error
            self.warnings.append(f"Not written: {why}")
            for other in [n for n, c in self.changes.items() if c.group == change.group]:
                if other not in self._applied and self.changes[other].best_effort:
                    self._drop(other)

    def _drop(self, number: int) -> None:
        discard_staged(self.journal, self.steps.pop(number))
        del self.changes[number]

    def _prepare(self, number: int, locks: ExitStack) -> None:
        change, step = self.changes[number], self.steps[number]
        target = Path(step.target)
        if change.internal:
            refuse_if_store_is_newer(self.workspace, target)
            make_private_folder(target.parent)
        elif change.after is not None:
            target.parent.mkdir(parents=True, exist_ok=True)
        if change.lock:
            locks.enter_context(disk.holding(change.lock))
        if change.redo:
            current = read_bytes(target)
            change = replace(change, before=current, after=change.redo(current))
            if change.before == change.after:
                self._drop(number)
                return
            self.changes[number], self.steps[number] = change, _step(number, change)
        if excess := excess_of(change.path, change.after or b""):
            # We could neither read it back nor undo it.
            raise WriteError(f"{change.path}: it would be {excess}; shorten or split it")
        self.journal.keep(f"{number}.before", change.before)
        self.journal.keep(f"{number}.after", change.after)
        if change.after is not None:
            times = None if change.mtime_ns is None else (change.mtime_ns, change.mtime_ns)
            disk.stage(staged_file(self.journal, step), target, change.after, change.mode, times)

    def _apply(self, number: int) -> None:
        change, step = self.changes[number], self.steps[number]
        if read_bytes(Path(step.target)) != change.before:
            raise ConflictError(f"{change.path}: it changed while we were writing")
        if change.after is None:
            os.unlink(step.target)
        else:
            os.replace(staged_file(self.journal, step), step.target)
        self._applied.add(number)

    def _move_into_history(self, kept: Path) -> None:
        """The rename at the end is the moment at which the change has happened."""
        disk.sync_folders(Path(step.target).parent for step in self.steps.values())
        disk.remove_empty([*self.journal.record.folders, *self.plan.spare_folders])
        if len(self.steps) != len(self.journal.record.steps):
            self._save_journal()
        os.rename(self.journal.folder, kept)
        disk.sync_folders([kept.parent, self.journal.folder.parent])


@contextmanager
def _or_nothing(path: Path) -> Iterator[None]:
    """A failure in our own files stops the change."""
    try:
        yield
    except (OSError, WriteError) as error:
        why = f"{path}: {cause_of(error)}" if isinstance(error, OSError) else str(error)
        raise WriteError(f"{why}; nothing was written") from error


def _step(number: int, change: Change) -> FileStep:
    target = os.path.realpath(change.path)
    existed, remains = change.before is not None, change.after is not None
    step = FileStep(number, str(change.path), target, existed, remains, change.internal)
    step.lock = change.lock
    if os.path.exists(target):
        status = os.stat(target)
        step.mode = status.st_mode & 0o7777
        step.atime_ns, step.mtime_ns = status.st_atime_ns, status.st_mtime_ns
    return step


def _missing_folders(steps: dict[int, FileStep]) -> list[str]:
    written = (Path(step.target) for step in steps.values() if step.remains and not step.internal)
    return sorted({str(up) for path in written for up in path.parents if not os.path.lexists(up)})
