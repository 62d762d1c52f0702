"""Committed links that lead out of a project. A clone can bring one to any of the person's files.

A project's folders are fenced once, so that no reader of a file has to remember to ask.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from strata_tui.errors import UnreadableError
from strata_tui.host.git import Git


class _Fence(NamedTuple):
    roots: tuple[Path, ...]
    git_index: Path
    environ: Mapping[str, str]


_fences: dict[str, _Fence] = {}


def fence_in(roots: tuple[Path, ...], git_dir: Path, environ: Mapping[str, str]) -> None:
    """From now on, refuse the committed links that leave these worktrees."""
    fence = _Fence(roots, git_dir / "index", environ)
    _fences.update({f"{root}/": fence for root in roots})


def unfence(roots: tuple[Path, ...]) -> None:
    for root in roots:
        _fences.pop(f"{root}/", None)


def refuse_outward_link(path: Path | str) -> None:
    """Raise an UnreadableError if such a link lies on the way. The person's own links pass."""
    written = os.fspath(path)
    for top, fence in list(_fences.items()):
        if written.startswith(top) and "\0" not in written and _passes_a_link(written, top):
            for link in _links_on_the_way(Path(written), fence, set()):
                real = Path(os.path.realpath(link))
                is_inside = any(map(real.is_relative_to, fence.roots)) and ".git" not in real.parts
                if not is_inside and _is_committed(
                    link, top, _changed(link), _changed(fence.git_index)
                ):
                    why = f"a committed link leads out of the project, to {real}; it is not read"
                    raise UnreadableError(path, why)


def _passes_a_link(path: str, top: str) -> bool:
    while len(path) >= len(top):
        if os.path.islink(path):
            return True
        path = path.rpartition("/")[0]
    return False


def _links_on_the_way(path: Path, fence: _Fence, met: set[Path]) -> list[Path]:
    found = []
    for step in (*reversed(path.parents), path):
        if os.path.islink(step):
            link = Path(os.path.realpath(step.parent), step.name)
            if link not in met and any(map(link.is_relative_to, fence.roots)):
                met.add(link)
                found += [link, *_links_on_the_way(link.parent / os.readlink(link), fence, met)]
    return found


def _changed(path: Path) -> int:
    return os.lstat(path).st_ctime_ns if os.path.lexists(path) else 0


@lru_cache(maxsize=1024)
def _is_committed(link: Path, top: str, *stamps: int) -> bool:
    """Also if git cannot say."""
    git = Git(link.parent, _fences[top].environ)
    return git.run("--literal-pathspecs", "ls-files", "--", link.name) != ""
