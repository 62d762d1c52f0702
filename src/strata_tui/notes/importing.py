"""Making the `@imports` of instructions and rules follow the files that move."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from strata_tui.claude.instructions import imports_in
from strata_tui.host.workspace import Workspace


class NewPlace(NamedTuple):
    """A forgotten note is only named there, for an import would keep it in every session."""

    path: Path
    is_loaded: bool = True


def with_imports_followed(
    workspace: Workspace, source: Path, home: Path, moves: Mapping[Path, NewPlace], text: str
) -> str:
    """A text that was written at `source`, as it has to read at `home`."""
    lines, real = text.split("\n"), {os.path.realpath(old): new for old, new in moves.items()}
    for each, column in reversed(list(imports_in(workspace, source, text))):
        new = real.get(os.path.realpath(each.target))
        if new is None and source.parent != home.parent and os.path.isfile(each.target):
            new = NewPlace(each.target)
        if new is None or (new == NewPlace(each.target) and source.parent == home.parent):
            continue
        path = _spelled_like(each.written, new.path, home, workspace.places.expand("~/"))
        written = "@" + path.replace(" ", "\\ ") if new.is_loaded else f"`{path}`"
        line, end = lines[each.line - 1], column + 1 + len(each.written.replace(" ", "\\ "))
        lines[each.line - 1] = line[:column] + written + line[end:]
    return "\n".join(lines)


def _spelled_like(written: str, path: Path, source: Path, user_home: Path) -> str:
    if written.startswith("~") and user_home in path.parents:
        return f"~/{path.relative_to(user_home)}"
    if written.startswith(("~", "/")):
        return str(path)
    near = os.path.relpath(path, source.parent)
    if near.startswith("..") or os.path.islink(source):
        # The client starts from where the file really is.
        near = os.path.relpath(os.path.realpath(path), Path(os.path.realpath(source)).parent)
    # It also takes an import only if that opens with one of a few characters.
    needs_dot = written.startswith("./") or not near[0].isascii()
    return f"./{near}" if needs_dot and not near.startswith("..") else near
