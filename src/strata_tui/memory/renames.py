"""Knowing a project again after its folder was renamed or moved, and bringing its state along."""

from __future__ import annotations

import json
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.files import names_in, read_bytes
from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of, projects_with, write_private
from strata_tui.store.table import HISTORY, WHEREABOUTS
from strata_tui.writing.history import changes_in

# A file's name, size and time in nanoseconds. A move keeps all three, and a clone does not.
Landmark = tuple[str, int, int]


class Whereabouts(Struct):
    """Where a project is, how to know it, and where it was."""

    path: Path
    landmarks: list[Landmark] = []
    former: list[Path] = []


def former_folders(workspace: Workspace) -> tuple[Path, ...]:
    """Where this project was. A folder that exists again is another project's."""
    held = _recorded(workspace)
    former = held.former if held else list(_found(workspace, is_new=True))
    return tuple(path for path in dict.fromkeys(former) if not os.path.isdir(path))


def settle_whereabouts(workspace: Workspace) -> None:
    """Take over the state of the folder that this one was, and note how to know it again."""
    held, main = _recorded(workspace), workspace.project.main
    former = list(held.former if held else ())
    # Without it, a later rename is only not followed.
    with suppress(WriteError, UnreadableError):
        for old in _found(workspace, is_new=held is None):
            if old not in former:
                _copy_state(workspace, old)
                former.append(old)
        is_known = held and held.landmarks and all(_is_at(main, each) for each in held.landmarks)
        now = Whereabouts(main, held.landmarks if held and is_known else _landmarks(main), former)
        if now != held:
            files_of(WHEREABOUTS, workspace).write(now, f"{workspace.project.key}.json")


def _recorded(workspace: Workspace) -> Whereabouts | None:
    with suppress(UnreadableError):
        return files_of(WHEREABOUTS, workspace).read(Whereabouts, f"{workspace.project.key}.json")
    return None


def _landmarks(folder: Path) -> list[Landmark]:
    """The files that have gone unchanged the longest."""
    names = [*names_in(folder), ".git/description", ".git/config"]
    found = filter(None, (_landmark(folder, name) for name in names))
    return sorted(found, key=lambda landmark: landmark[2])[: WHEREABOUTS.most]


def _landmark(folder: Path, name: str) -> Landmark | None:
    with suppress(OSError):
        status = os.lstat(folder / name)
        # Whole seconds come from an archive, which gives every unpacked copy the same ones.
        if stat.S_ISREG(status.st_mode) and status.st_mtime_ns % 10**9:
            return name, status.st_size, status.st_mtime_ns
    return None


def _is_at(folder: Path, landmark: Landmark) -> bool:
    return _landmark(folder, landmark[0]) == landmark


def _found(workspace: Workspace, is_new: bool) -> Iterator[Path]:
    main, places = workspace.project.main, workspace.places
    projects = files_of(WHEREABOUTS, places).read_all(Whereabouts)[0]
    for known in projects.values():
        if not os.path.isdir(known.path):
            matches = sum(_is_at(main, each) for each in known.landmarks)
            if matches * 2 > len(known.landmarks):
                yield from (old for old in (known.path, *known.former) if old != main)
    for key, files in projects_with(HISTORY, places).items() if is_new else ():
        if f"{key}.json" not in projects and key != workspace.project.key:
            with suppress(UnreadableError):
                yield from _shown_by_history(main, key, files.path)


def _shown_by_history(main: Path, key: str, history: Path) -> Iterator[Path]:
    """The first release noted no landmarks, but a file that it wrote has come along."""
    for past in changes_in(history)[0]:
        for step in past.record.steps:
            path = Path(step.path)
            old = next((up for up in path.parents if key_of(up) == key), None)
            if old and os.path.isdir(old):
                return
            written = past.change(step).after if old and path.suffix == ".md" else None
            if old and written and read_bytes(main / path.relative_to(old)) == written:
                yield old
                return


def _copy_state(workspace: Workspace, old: Path) -> None:
    """A copy, since the old folder may only be on a disk that is not mounted."""
    environ, project = workspace.places.environ, workspace.project
    source, target = (Path(HISTORY.home(environ, key)) for key in (key_of(old), project.key))
    was, now = (json.dumps(str(path))[:-1] for path in (old, project.main))
    spellings = {f'{was}"': f'{now}"', f"{was}/": f"{now}/", key_of(old): project.key}
    for path in (path for path in source.rglob("*") if path.is_file()):
        copy = target / str(path.relative_to(source)).replace(key_of(old), project.key)
        if not copy.exists():
            data = read_bytes(path, HISTORY.most_bytes) or b""
            for before, after in spellings.items() if data.startswith(b'{\n "version"') else ():
                data = data.replace(before.encode(), after.encode())
            write_private(copy, data)
