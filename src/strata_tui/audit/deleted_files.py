"""The files that git shows to have left this branch, and where they went."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import cached_property
from posixpath import basename
from typing import NamedTuple

from strata_tui.host.workspace import Workspace
from strata_tui.store.cache import memoised
from strata_tui.store.table import DELETED_FILES

# Bounds the time in a very old repository. Only commits that delete or rename are counted.
_MOST_COMMITS = 5_000
_ALIKE = "R080"
_LOG = ("log", "--no-ext-diff", "--no-textconv", "-z", "--name-status", "--diff-filter=DR")


class DeletedFile(NamedTuple):
    """`successor` is the file's name now, or empty if it has none."""

    path: str
    commit: str
    day: date
    successor: str
    # Git could only see the renames that changed nothing in the file.
    may_be_renamed: bool = False
    # The successor has the same name or nearly the same text, so it is no chance likeness.
    is_sure: bool = False

    @property
    def story(self) -> str:
        """What happened, when and in which commit."""
        what = (
            f"renamed to {self.successor}"
            if self.successor
            else "deleted" + " or renamed" * self.may_be_renamed
        )
        return f"{what} on {self.day} ({self.commit})"


class DeletedFiles:
    """Git is asked only once a question needs it, and raises a GitError if it cannot answer."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # A path was looked for in the history, and not found.
        self.has_missed = False

    @cached_property
    def _present(self) -> dict[str, list[str]]:
        listing = self._workspace.git.ask("ls-files", "-z", "-co", "--exclude-standard")
        return _by_file_name(listing.split("\0"))

    @cached_property
    def _gone(self) -> dict[str, DeletedFile]:
        workspace = self._workspace
        head = workspace.git.ask("rev-parse", "--quiet", "--verify", "HEAD")
        state = f"{head} {workspace.git.shallow_commits()}"
        found = (
            memoised(workspace, DELETED_FILES, state, list[DeletedFile], self._read_log)
            if head
            else []
        )
        return {departure.path: departure for departure in found}

    @cached_property
    def _gone_by_name(self) -> dict[str, list[str]]:
        return _by_file_name(self._gone)

    def _read_log(self) -> list[DeletedFile]:
        git, options = self._workspace.git, (f"-n{_MOST_COMMITS}", "--format=%x01%h %cs", "--")
        output = git.run(*_LOG, "-M", *options)
        is_exact = output is None
        if output is None:
            # A clone without old files' contents can still compare their ids.
            output = git.ask(*_LOG, "-M100%", *options)
        found: dict[str, DeletedFile] = {}
        commit, day, words = "", date.min, iter(output.split("\0"))
        for word in (word.strip("\n") for word in words):
            if word.startswith("\x01"):
                commit, _, written = word[1:].partition(" ")
                with suppress(ValueError):
                    day = date.fromisoformat(written)
            elif word:
                path = next(words, "")
                successor = next(words, "") if word.startswith("R") else ""
                is_sure = word >= _ALIKE or basename(path) == basename(successor)
                # The log runs backwards, so what became of the new name is known already.
                if successor in found and not self._is_tracked(successor):
                    is_sure &= found[successor].is_sure
                    successor = found[successor].successor
                found.setdefault(path, DeletedFile(path, commit, day, successor, is_exact, is_sure))
        return list(found.values())

    def _is_tracked(self, path: str) -> bool:
        return path in self._present.get(path.rpartition("/")[2], ())

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        return _by_file_name(_folders_of(p for paths in self._present.values() for p in paths))

    @cached_property
    def _gone_folders(self) -> dict[str, list[str]]:
        return _by_file_name(_folders_of(self._gone))

    def ending_in(self, cited: str) -> list[str]:
        """The project's files and folders that have this path, or end in it."""
        cited = cited.rstrip("/")
        return _ending_in(self._present, cited) or _ending_in(self._folders, cited)

    def is_present(self, cited: str) -> bool:
        """Whether there is any."""
        return bool(self.ending_in(cited))

    def at(self, path: str) -> DeletedFile | None:
        """The file that had exactly this path."""
        self.has_missed |= path not in self._gone
        return self._gone.get(path)

    def find(self, cited: str, is_whole: bool = False) -> DeletedFile | None:
        """The file or folder that had this path, or else the last that ended in it."""
        name = cited.rstrip("/")
        files = _ending_in(self._gone_by_name, cited)
        paths = files or _ending_in(self._gone_folders, name)
        paths = [name] if name in paths else [] if is_whole else paths
        meant = [self._gone[path] if files else self._folder(path) for path in paths]
        self.has_missed |= not meant
        if len({each.successor for each in meant}) > 1:
            return meant[0]._replace(successor="", may_be_renamed=True)
        return meant[0] if meant else None

    def _folder(self, path: str) -> DeletedFile:
        """It went where most of its files did."""
        files = [each for each in self._gone.values() if each.path.startswith(f"{path}/")]
        moves = Counter(
            each.successor.removesuffix(tail)
            for each in files
            if each.successor.endswith(tail := each.path.removeprefix(path))
        )
        successor = next((to for to, n in moves.most_common(1) if n * 2 > moves.total()), "")
        is_unclear = not successor and any(each.successor or each.may_be_renamed for each in files)
        return DeletedFile(path, files[0].commit, files[0].day, successor, is_unclear)


def _folders_of(paths: Iterable[str]) -> dict[str, None]:
    folders: dict[str, None] = {}
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders[path] = None
    return folders


def _by_file_name(paths: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(path.rpartition("/")[2], []).append(path)
    return found


def _ending_in(by_name: dict[str, list[str]], cited: str) -> list[str]:
    named = by_name.get(cited.rpartition("/")[2], ())
    return [path for path in named if f"/{path}".endswith(f"/{cited}")]
