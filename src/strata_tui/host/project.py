"""The project around a folder. Git's own files say this faster than starting git."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.text import one_line, short_digest, slug
from strata_tui.errors import BadInputError, UnreadableError
from strata_tui.host.files import as_stored, names_in, read_bytes, text_or_nothing
from strata_tui.host.git import Git


class Project(Struct, frozen=True):
    """`root` is this worktree, and `main` the checkout that all worktrees share memory with."""

    launch: Path
    root: Path
    main: Path
    worktrees: tuple[Path, ...]
    git_dir: Path | None = None
    common_dir: Path | None = None
    # Where `main` was before it was renamed or moved.
    former: tuple[Path, ...] = ()

    @property
    def name(self) -> str:
        """The folder name by which memory files know the project."""
        folder = self.main.parent if self.main.name in (".bare", ".git") else self.main
        is_bare = self.main == self.common_dir
        return one_line(folder.name.removesuffix(".git") if is_bare else folder.name) or "root"

    @property
    def key(self) -> str:
        """A file name that no other project has."""
        return key_of(self.main)

    @property
    def private_root(self) -> Path:
        """Where files shared by all worktrees are kept. A bare repository has no main one."""
        return self.main if self.main in self.worktrees else self.root

    @property
    def client_root(self) -> Path:
        """What Claude Code files the project under. It disowns a worktree that git has lost."""
        if self.git_dir is None or self.git_dir == self.common_dir:
            return self.root
        listed = _resolved(self.git_dir / _pointer_in(self.git_dir / "gitdir"))
        return self.main if listed.parent == self.root else self.root

    @property
    def branch(self) -> str:
        """The branch checked out now, or the start of a detached commit's id."""
        head = text_or_nothing(self.git_dir / "HEAD").strip() if self.git_dir else ""
        if head == "ref: refs/heads/.invalid":
            # A reftable repository keeps HEAD in its tables, and this in its place.
            git = Git(self.root, os.environ)
            name = (git.run("symbolic-ref", "--quiet", "HEAD") or "").strip()
            head = f"ref: {name}" if name else git.head()
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else head[:7]

    def worktree_of(self, folder: Path) -> Path | None:
        """The worktree that a folder lies in, unless it lies in a repository nested there."""
        if self.git_dir is None:
            return self.root if folder == self.root else None
        for candidate in (folder, *folder.parents):
            if candidate in self.worktrees:
                return candidate
            if _git_dir_in(candidate):
                return None
        return None


@lru_cache(maxsize=64)
def key_of(folder: Path) -> str:
    """A readable, unique file name for a folder."""
    digest = short_digest(os.fsencode(folder), 12)
    return f"{slug(folder.name, 'project', 24)}-{digest}"


def find_project(folder: Path) -> Project:
    """The project that Claude Code would be in if it were started in `folder`."""
    try:
        launch = _resolved(folder)
    except FileNotFoundError as error:
        raise BadInputError("the current folder no longer exists; cd to one that does") from error
    if not os.path.isdir(launch):
        raise BadInputError(f"{folder}: no such folder")
    for root in (launch, *launch.parents):
        if git_dir := _git_dir_in(root):
            shared = _pointer_in(git_dir / "commondir")
            common = _resolved(git_dir / shared)
            main = root if not shared else common.parent if common.name == ".git" else common
            checkouts = [root, *([main] if main != common else []), *_linked_worktrees(common)]
            return Project(launch, root, main, tuple(dict.fromkeys(checkouts)), git_dir, common)
    return Project(launch, launch, launch, (launch,))


def worktree_pointers(project: Project) -> list[Path]:
    """Git's files that change when a worktree is added, moved or removed."""
    folder = project.common_dir and project.common_dir / "worktrees"
    return [folder / name / "gitdir" for name in names_in(folder)] if folder else []


def superproject_of(project: Project) -> Project | None:
    """The repository of which this one is a submodule."""
    for folder in project.main.parents if project.git_dir else ():
        if _git_dir_in(folder):
            rows = (line.partition("=") for line in _pointer_in(folder / ".gitmodules").split("\n"))
            paths = (
                folder / value.strip().strip('"') for key, _, value in rows if key.strip() == "path"
            )
            return find_project(folder) if project.main in paths else None
    return None


def _resolved(path: Path) -> Path:
    """One spelling for each folder, so that it has one key however it was reached."""
    return as_stored(Path(os.path.realpath(path)))


def _pointer_in(path: Path) -> str:
    """The path in one of git's files, which is bytes as the file system has them."""
    try:
        return os.fsdecode((read_bytes(path) or b"").partition(b"\0")[0].strip())
    except UnreadableError:
        return ""


def _git_dir_in(folder: Path) -> Path | None:
    marker = folder / ".git"
    if os.path.isdir(marker):
        return marker if os.path.exists(marker / "HEAD") else None
    pointer = _pointer_in(marker)
    if not pointer.startswith("gitdir:"):
        return None
    return _resolved(folder / pointer.removeprefix("gitdir:").strip())


def _linked_worktrees(common: Path) -> list[Path]:
    found = []
    for name in names_in(common / "worktrees"):
        entry = common / "worktrees" / name
        if pointer := _pointer_in(entry / "gitdir"):
            found.append(_resolved(entry / pointer).parent)
    return found
