"""Building a Plan: a view of the disk in which writes are only remembered."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.encoding import Document
from strata_tui.documents.text import numbered
from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.files import as_document, name_key, read_bytes
from strata_tui.model.plan import Change, ForeignLock, Plan, ServerStep
from strata_tui.store.state import StoreFiles


class _Group(Struct, frozen=True):
    name: str = ""
    optional: bool = False
    best_effort: bool = False


class Edits:
    """Later edits see earlier ones, so several jobs can share one file and one Plan."""

    def __init__(self, title: str, unticked: Container[str] = ()) -> None:
        self.title = title
        self.private: set[Path] = set()
        self.reopens: dict[Path, bytes] = {}
        # Where each moved file came from.
        self.origins: dict[Path, Path] = {}
        # Removed if the edits leave them empty.
        self.spare_folders: list[Path] = []
        self.server_steps: list[ServerStep] = []
        self._unticked_groups = unticked
        self._changes: dict[Path, Change] = {}
        self._found: dict[Path, bytes | None] = {}
        self._unticked: dict[Path, Change] = {}
        self._notices: list[str] = []
        self._group = _Group()

    @property
    def touched(self) -> list[Path]:
        """The files edited so far."""
        return list(self._changes)

    def read_bytes(self, path: Path) -> bytes | None:
        """A file's bytes as they will be."""
        if path in self._changes:
            return self._changes[path].after
        if path not in self._found:
            self._found[path] = read_bytes(path)
        return self._found[path]

    def read(self, path: Path) -> str:
        """A file's text as it will be; empty if there is none."""
        return _document(path, self.read_bytes(path)).text

    def exists(self, path: Path) -> bool:
        """Whether the name will be taken."""
        change = self._changes.get(path)
        return change.after is not None if change else os.path.lexists(path)

    def free_path(self, folder: Path, stem: str, taken: Container[str] = ()) -> Path:
        """A new Markdown file's path, numbered if its name is in use or among `taken`."""
        names = (f"{name}.md" for name in numbered(stem))
        free = (n for n in names if name_key(n) not in taken and not self.exists(folder / n))
        return folder / next(free)

    def write(
        self, path: Path, text: str, keep_mtime: bool = False, mtime_ns: int | None = None
    ) -> None:
        """Give a file this text, in the encoding and line endings that it has."""
        after = _document(path, self.read_bytes(path)).encode(text)
        mtime = path.stat().st_mtime_ns if keep_mtime and path.exists() else mtime_ns
        mode = self._changes[path].mode if path in self._changes else None
        self._put(Change(path, None, after, mtime_ns=mtime, mode=mode))

    def restore(self, path: Path, data: bytes) -> None:
        """Give a file bytes that it held before."""
        self._put(Change(path, None, data, restores=True))

    def remove(self, path: Path) -> None:
        """Remove a file that we made. The person's own files are moved to an archive instead."""
        self._put(Change(path, None, None))

    def move(self, source: Path, target: Path) -> None:
        """Move a file, with its bytes, mode and time."""
        if source.is_symlink():
            raise WriteError(f"{source}: it is a symbolic link; move it yourself")
        data, status = self.read_bytes(source), source.stat()
        mode = stat.S_IMODE(status.st_mode)
        self._put(Change(target, None, data, restores=True, mtime_ns=status.st_mtime_ns, mode=mode))
        self._put(Change(source, None, None))
        self.origins[target] = source

    def edit_under_lock(
        self, path: Path, lock: ForeignLock, edit: Callable[[str], str], names_terms: bool = False
    ) -> None:
        """Edit a file that others keep writing: `edit` runs again at the moment of writing."""
        earlier = self._changes[path].redo if path in self._changes else None

        def apply(data: bytes | None) -> bytes | None:
            document = _document(path, data)
            text = edit(document.text)
            return data if text == document.text else document.encode(text)

        def redo(data: bytes | None) -> bytes | None:
            return apply(earlier(data) if earlier else data)

        after = apply(self.read_bytes(path))
        self._put(Change(path, None, after, lock=lock, redo=redo, names_terms=names_terms))

    def keep(self, files: StoreFiles, value: object, name: str = "") -> None:
        """Write a file of one of our stores, together with the rest. `None` removes it."""
        data = None if value is None else files.encoded(value)
        self._put(Change(files.path / name, None, data, internal=True, mode=0o600))

    def _put(self, change: Change) -> None:
        earlier = self._changes.get(change.path)
        before = earlier.before if earlier else self.read_bytes(change.path)
        group = self._group
        if earlier and group.name:
            group = _Group(earlier.group, earlier.optional, earlier.best_effort)
        self._changes[change.path] = replace(
            change,
            before=before,
            group=group.name,
            optional=group.optional,
            best_effort=group.best_effort,
        )

    @contextmanager
    def group(self, name: str, optional: bool = False, best_effort: bool = False) -> Iterator[None]:
        """Edits that stand or fall together. If they fall, so do the groups inside them."""
        outer, kept = self._group, dict(self._changes)
        self._group = _Group(name, optional, best_effort)
        try:
            yield
        except UnreadableError as error:
            if not best_effort:
                raise
            self._changes = kept
            self.notice(f"Not written: {error}")
        else:
            if optional and name in self._unticked_groups:
                own = {path: c for path, c in self._changes.items() if c.group == name}
                self._unticked |= own
                self._changes = kept
        finally:
            self._group = outer

    def notice(self, text: str) -> None:
        """Tell the person something before they say yes."""
        if text not in self._notices:
            self._notices.append(text)

    def plan(self) -> Plan:
        """The edits that change something."""
        return Plan(
            self.title,
            tuple(change for change in self._changes.values() if change.before != change.after),
            tuple(self._notices),
            tuple(change for change in self._unticked.values() if change.before != change.after),
            frozenset(self.private),
            tuple(self.reopens.items()),
            spare_folders=tuple(self.spare_folders),
            server_steps=tuple(self.server_steps),
        )


def _document(path: Path, data: bytes | None) -> Document:
    return Document() if data is None else as_document(path, data)
