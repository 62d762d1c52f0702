"""The files that git shows to have left this branch, and where they went."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import NamedTuple

from strata_tui.host.workspace import Workspace
from strata_tui.store.cache import memoised
from strata_tui.store.table import DELETED_FILES

# Bounds the time in a very old repository. Only commits that delete or rename are counted.
_MOST_COMMITS = 5_000
_LOG = ("log", "--no-ext-diff", "--no-textconv", "-z", "--name-status", "--diff-filter=DR")


class DeletedFile(NamedTuple):
    """`successor` is the file's name now, or empty if it has none."""

    path: str
    commit: str
    day: date
    successor: str
    # Git could only see the renames that changed nothing in the file.
    may_be_renamed: bool = False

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
                # The log runs backwards, so what became of the new name is known already.
                if successor in found and not self._is_tracked(successor):
                    successor = found[successor].successor
                found.setdefault(path, DeletedFile(path, commit, day, successor, is_exact))
        return list(found.values())

    def _is_tracked(self, path: str) -> bool:
        return path in self._present.get(path.rpartition("/")[2], ())

    def is_present(self, cited: str) -> bool:
        """Whether the path is that of a project file, or the end of one."""
        return bool(_ending_in(self._present, cited))

    def at(self, path: str) -> DeletedFile | None:
        """The file that had exactly this path."""
        self.has_missed |= path not in self._gone
        return self._gone.get(path)

    def find(self, cited: str) -> DeletedFile | None:
        """The one file that the path can have meant. A bare name must be the whole path."""
        if cited in self._gone:
            return self._gone[cited]
        meant = _ending_in(self._gone_by_name, cited) if "/" in cited else []
        self.has_missed |= not meant
        return self._gone[meant[0]] if len(meant) == 1 else None


def _by_file_name(paths: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(path.rpartition("/")[2], []).append(path)
    return found


def _ending_in(by_name: dict[str, list[str]], cited: str) -> list[str]:
    named = by_name.get(cited.rpartition("/")[2], ())
    return [path for path in named if f"/{path}".endswith(f"/{cited}")]
