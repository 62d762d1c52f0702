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
_LOG = ("log", "--no-ext-diff", "--no-textconv", "-z", "--name-status", "-M", "--diff-filter=DR")


class DeletedFile(NamedTuple):
    """`successor` is the file's name now, or empty if it has none."""

    path: str
    commit: str
    day: date
    successor: str

    @property
    def story(self) -> str:
        """What happened, when and in which commit."""
        what = f"renamed to {self.successor}" if self.successor else "deleted"
        return f"{what} on {self.day} ({self.commit})"


class _NoAnswerError(Exception):
    """Git failed or took too long, which must not be remembered as an empty history."""


class DeletedFiles:
    """Git is asked only once a question needs it."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _present(self) -> dict[str, list[str]]:
        listing = self._workspace.git.run("ls-files", "-z", "-co", "--exclude-standard")
        return _by_file_name((listing or "").split("\0"))

    @cached_property
    def _gone(self) -> dict[str, DeletedFile]:
        workspace, head = self._workspace, self._workspace.git.head()
        with suppress(_NoAnswerError):
            found = memoised(workspace, DELETED_FILES, head, list[DeletedFile], self._read_log)
            return {departure.path: departure for departure in found}
        return {}

    @cached_property
    def _gone_by_name(self) -> dict[str, list[str]]:
        return _by_file_name(self._gone)

    def _read_log(self) -> list[DeletedFile]:
        output = self._workspace.git.run(*_LOG, f"-n{_MOST_COMMITS}", "--format=%x01%h %cs", "--")
        if output is None:
            raise _NoAnswerError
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
                found.setdefault(path, DeletedFile(path, commit, day, successor))
        return list(found.values())

    def _is_tracked(self, path: str) -> bool:
        return path in self._present.get(path.rpartition("/")[2], ())

    def is_present(self, cited: str) -> bool:
        """Whether the path is that of a project file, or the end of one."""
        return bool(_ending_in(self._present, cited))

    def at(self, path: str) -> DeletedFile | None:
        """The file that had exactly this path."""
        return self._gone.get(path)

    def find(self, cited: str) -> DeletedFile | None:
        """The one file that the path can have meant. A bare name must be the whole path."""
        if cited in self._gone:
            return self._gone[cited]
        meant = _ending_in(self._gone_by_name, cited) if "/" in cited else []
        return self._gone[meant[0]] if len(meant) == 1 else None


def _by_file_name(paths: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(path.rpartition("/")[2], []).append(path)
    return found


def _ending_in(by_name: dict[str, list[str]], cited: str) -> list[str]:
    named = by_name.get(cited.rpartition("/")[2], ())
    return [path for path in named if f"/{path}".endswith(f"/{cited}")]
