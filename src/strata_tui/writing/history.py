"""Past changes, each a folder with a record and the bytes of both sides."""

from __future__ import annotations

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.files import names_in
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Change, ForeignLock, ServerStep
from strata_tui.store.state import StoreFiles, files_of, refuse_if_newer, write_private
from strata_tui.store.table import HISTORY

_ID = regex(r"[1-9][0-9]*")


class FileStep(Struct):
    """One file of a change. `target` is `path` with its links followed."""

    number: int
    path: str
    target: str
    existed: bool
    remains: bool
    internal: bool = False
    mode: int | None = None
    atime_ns: int = 0
    mtime_ns: int = 0
    lock: ForeignLock | None = None


class ChangeRecord(Struct):
    """What a change did. `token` names its temporary files."""

    title: str
    at: datetime
    token: str
    steps: list[FileStep] = []
    folders: list[str] = []
    reopens: list[str] = []
    undoes: str = ""
    # Other tools' locks that were taken, also for steps that then dropped out.
    locks: list[ForeignLock] = []
    server_steps: list[ServerStep] = []

    def __post_init__(self) -> None:
        # Recovery acts on these paths, so none of them may depend on the current folder.
        paths = (*(step.target for step in self.steps), *self.folders, *self.reopens)
        if not self.token.isalnum() or not all(p[:1] == "/" and "\0" not in p for p in paths):
            raise ValueError("not a record that we wrote")
        self.at = self.at.astimezone()


class PastChange(Struct, frozen=True):
    """A record in its folder, whose name is the change's id."""

    folder: Path
    record: ChangeRecord
    undone: bool = False

    @property
    def id(self) -> str:
        """What `undo` takes."""
        return self.folder.name

    def save(self) -> None:
        StoreFiles(HISTORY, self.folder).write(self.record, "record.json")

    def keep(self, name: str, data: bytes | None) -> None:
        """Store bytes beside the record."""
        if data is not None:
            write_private(self.folder / name, data)

    def kept(self, name: str) -> bytes:
        """Bytes stored beside the record."""
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise UnreadableError(self.folder / name, "the saved copy is missing") from error

    def change(self, step: FileStep) -> Change:
        before = self.kept(f"{step.number}.before") if step.existed else None
        after = self.kept(f"{step.number}.after") if step.remains else None
        return Change(Path(step.path), before, after, internal=step.internal)

    def shown(self) -> list[Change]:
        """What it did to the person's files."""
        return [self.change(step) for step in self.record.steps if not step.internal]


def read_record(folder: Path) -> ChangeRecord | None:
    """The record in a folder of the history, or in the journal, if it has one."""
    return StoreFiles(HISTORY, folder).read(ChangeRecord, "record.json")


def _folders(parent: Path) -> list[Path]:
    """Newest first."""
    numbers = sorted((int(name) for name in names_in(parent) if _ID.fullmatch(name)), reverse=True)
    return [parent / str(number) for number in numbers]


def read_history(workspace: Workspace) -> tuple[list[PastChange], list[UnreadableError]]:
    """This project's changes, newest first, and the records that could not be read."""
    return changes_in(files_of(HISTORY, workspace).path)


def changes_in(history: Path) -> tuple[list[PastChange], list[UnreadableError]]:
    """The same for any project's history."""
    found, errors, undone = [], [], set[str]()
    for folder in _folders(history):
        try:
            record = read_record(folder)
        except UnreadableError as error:
            errors.append(error)
            continue
        if record:
            found.append(PastChange(folder, record, folder.name in undone))
            if folder.name not in undone:
                undone.add(record.undoes)
    return found, errors


def next_folder(workspace: Workspace) -> Path:
    """Where the next change will be kept."""
    newest = next(iter(_folders(files_of(HISTORY, workspace).path)), None)
    return files_of(HISTORY, workspace).path / str(int(newest.name) + 1 if newest else 1)


def trim_history(workspace: Workspace) -> None:
    """Drop the oldest changes past the limits. The newest always stays."""
    size = 0
    for index, folder in enumerate(_folders(files_of(HISTORY, workspace).path)):
        with suppress(OSError):
            size += sum(path.stat().st_size for path in folder.iterdir())
        if index and (index >= HISTORY.most or size > HISTORY.most_bytes):
            with suppress(OSError, WriteError):
                refuse_if_newer(folder / "record.json", HISTORY.version)
                # The record goes first: without its bytes it would offer an undo that fails.
                (folder / "record.json").unlink(missing_ok=True)
                shutil.rmtree(folder)
