"""Reading and writing a store: private, versioned JSON, replaced atomically."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from strata_tui.errors import UnreadableError, WriteError, as_write_error
from strata_tui.host.files import names_in, read_bytes
from strata_tui.host.locks import file_lock
from strata_tui.host.places import Places
from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.store.table import LAUNCH, STORES, Store

# The record of a change to 10,000 files is the largest, at about 4 MiB.
_MAX_STATE_BYTES = 64 * 1024 * 1024

T = TypeVar("T")


class NewerFormatError(UnreadableError):
    """A later release wrote this file, so this one leaves it untouched."""


class StoreFiles(Struct, frozen=True):
    """A store at its path. A `name` is that of a file in it, where it is a folder."""

    store: Store
    path: Path

    def read(self, shape: type[T], name: str = "") -> T | None:
        """A file's value, or `None` if there is no such file. Any other shape is damage."""
        keys = _read_keys(self.path / name, self.store.version)
        try:
            return None if keys is None else msgspec.convert(keys, shape, dec_hook=_as_path)
        except (ValueError, OverflowError) as error:
            raise UnreadableError(self.path / name, "it is damaged") from error

    def read_if_sound(self, shape: type[T], name: str = "") -> T | None:
        """The same, with a damaged file taken for none. A later release's is still refused."""
        try:
            return self.read(shape, name)
        except NewerFormatError:
            raise
        except UnreadableError:
            return None

    def read_or(self, default: T, name: str = "") -> T:
        """For what can be done without: a file that cannot be read counts as none."""
        with suppress(UnreadableError):
            return self.read(type(default), name) or default
        return default

    def names(self, ending: str = ".json") -> list[str]:
        """Its files, in order."""
        return [name for name in names_in(self.path) if name.endswith(ending)]

    def read_all(
        self, shape: type[T], names: Iterable[str] | None = None
    ) -> tuple[dict[str, T], list[UnreadableError]]:
        """Each file's value by its name, and the files that cannot be read."""
        found, errors = {}, []
        for name in self.names() if names is None else names:
            try:
                if (value := self.read(shape, name)) is not None:
                    found[name] = value
            except UnreadableError as error:
                errors.append(error)
        return found, errors

    def encoded(self, value: object) -> bytes:
        """The bytes of a file, for a Plan to write with the rest."""
        keys = msgspec.to_builtins(value, enc_hook=os.fspath)
        return json.dumps({"version": self.store.version, **keys}, indent=1).encode() + b"\n"

    def write(self, value: object, name: str = "") -> None:
        """Save a file now."""
        refuse_if_newer(self.path / name, self.store.version)
        write_private(self.path / name, self.encoded(value))

    def try_to_write(self, workspace: Workspace, value: object) -> None:
        """Save what can be done without, unless the run is read-only or the disk refuses."""
        if not workspace.read_only:
            with suppress(WriteError):
                self.write(value)

    def remove(self, name: str = "") -> None:
        """Delete a file, if it is there."""
        with as_write_error(self.path / name):
            (self.path / name).unlink(missing_ok=True)

    def lock(self, patience: float) -> AbstractContextManager[None]:
        """Keeps other processes from reading and writing the store back meanwhile."""
        with as_write_error(self.path.parent):
            make_private_folder(self.path.parent)
        return file_lock(self.path.with_suffix(".lock"), patience)


def files_of(store: Store, owner: Workspace | Places) -> StoreFiles:
    """A project's part of a store. One that all projects share needs no project."""
    if isinstance(owner, Places):
        return StoreFiles(store, Path(store.home(owner.environ), store.name))
    project = owner.project
    key = key_of(project.launch if store.scope == LAUNCH else project.root)
    home = store.home(owner.places.environ, project.key)
    return StoreFiles(store, Path(home, store.name.replace("*", key)))


def projects_with(store: Store, places: Places) -> dict[str, StoreFiles]:
    """Every project's part of a store, by the project's key."""
    keys = names_in(Path(store.home(places.environ)))
    return {k: StoreFiles(store, Path(store.home(places.environ, k), store.name)) for k in keys}


def area_of(store: Store, workspace: Workspace) -> Path:
    """The file or folder that holds a store for all of a project's worktrees."""
    path = files_of(store, workspace).path
    return path.parent if "*" in store.name else path


def _read_keys(path: Path, newest: int) -> dict[str, Any] | None:
    data = read_bytes(path, _MAX_STATE_BYTES)
    if data is None:
        return None
    try:
        keys = json.loads(data)
        version = int(keys["version"])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise UnreadableError(path, "it is damaged") from error
    if version > newest:
        raise NewerFormatError(path, f"it has format {version}; upgrade strata-tui to use it")
    return dict(keys)


def _as_path(_: type, written: str) -> Path:
    return Path(written)


def refuse_if_newer(path: Path, version: int) -> None:
    """Raise a WriteError if this is a file of a later release, which we must not replace."""
    try:
        if path.suffix == ".json":
            _read_keys(path, version)
    except NewerFormatError as error:
        raise WriteError(str(error)) from error
    except UnreadableError:
        return


def refuse_if_store_is_newer(workspace: Workspace, path: Path) -> None:
    """The same for a file of a Plan or of an undo, whose place tells its store."""
    try:
        refuse_if_newer(path, 1)
    except WriteError:
        areas = ((s, Path(os.path.realpath(area_of(s, workspace)))) for s in STORES)
        refuse_if_newer(
            path, max((s.version for s, a in areas if path.is_relative_to(a)), default=1)
        )


def make_private_folder(folder: Path) -> None:
    """Create a folder, and those above it, for the person's eyes only."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.is_dir()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def write_private(path: Path, data: bytes, is_durable: bool = True) -> None:
    """Replace one of our files. If durable, it holds the old bytes or the new after a power cut."""
    with as_write_error(path):
        make_private_folder(path.parent)
        descriptor, temporary = tempfile.mkstemp(".tmp", f".{os.getpid()}-", path.parent)
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
                if is_durable:
                    file.flush()
                    os.fsync(descriptor)
            os.replace(temporary, path)
        except BaseException:
            Path(temporary).unlink(missing_ok=True)
            raise
