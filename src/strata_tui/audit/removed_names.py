"""The scripts, targets, commands and symbols whose definitions git shows to have been removed."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import msgspec

from strata_tui.audit.citations import CitedName, mention_of
from strata_tui.audit.definitions import DEFINING, MANIFESTS, defined_in
from strata_tui.host.files import text_or_nothing
from strata_tui.host.git import Git, GitError
from strata_tui.host.workspace import Workspace
from strata_tui.store.cache import BlobCache
from strata_tui.store.table import REMOVED_NAMES

_COMMITS_AT_ONCE = 50
# What is not read in this time is left to the next audit.
_PATIENCE_SECONDS = 5
_PATCHES = (
    # Git takes a larger file for binary, which leaves out bundles and generated code.
    *("-c", "core.bigFileThreshold=512k", "-c", "core.quotePath=false", "log", "--no-walk"),
    *("--stdin", "--patch", "--unified=0", "--diff-filter=MDR", "-M", "--no-prefix"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--format=%x00%H %h %cs"),
)


class RemovedName(NamedTuple):
    """`successor` took its place on an otherwise equal line."""

    name: CitedName
    path: str
    commit: str
    day: date
    successor: str

    @property
    def story(self) -> str:
        """What happened, where, when and in which commit."""
        what = f"renamed to {self.successor} in" if self.successor else "removed from"
        return f"{what} {self.path} on {self.day} ({self.commit})"


class RemovedNames:
    """Each commit is read once, and what it removed is kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # Why part of the history was not read, if so.
        self.gap = ""

    def among(self, names: Collection[CitedName]) -> dict[CitedName, RemovedName]:
        """Those that were defined once, and that no worktree has now."""
        found = {each.name: each for each in reversed(self._history()) if each.name in names}
        found = {name: each for name, each in found.items() if not self._is_back(each)}
        renamed = {name: name._replace(name=each.successor) for name, each in found.items()}
        missing = self._missing({*found, *(new for new in renamed.values() if new.name)})
        return {
            name: each._replace(successor="") if renamed[name] in missing else each
            for name, each in found.items()
            if name in missing
        }

    def _is_back(self, removed: RemovedName) -> bool:
        """Most only moved within their file, which is far quicker to see than to search for."""
        text = text_or_nothing(self._workspace.project.root / removed.path)
        return removed.name.kind == "symbol" and bool(mention_of(removed.name.name).search(text))

    def _history(self) -> list[RemovedName]:
        """Newest first."""
        git, cache = self._workspace.git, BlobCache(self._workspace, REMOVED_NAMES)
        if git.is_unborn():
            return []
        commits = git.ask(
            "rev-list", "--no-merges", f"-n{REMOVED_NAMES.most}", "HEAD", "--"
        ).split()
        held, known = cache.read(), dict[str, list[RemovedName]]()
        decoder = msgspec.msgpack.Decoder(list[RemovedName])
        for commit in commits:
            with suppress(KeyError, TypeError, msgspec.DecodeError):
                known[commit] = decoder.decode(held.pop(commit.encode()))
        fresh = self._read([commit for commit in commits if commit not in known])
        added = {commit.encode(): msgspec.msgpack.encode(fresh[commit]) for commit in fresh}
        # Other branches' commits are kept until there are too many.
        cache.update(added, held if len(held) > REMOVED_NAMES.most else ())
        known |= fresh
        return [each for commit in commits for each in known.get(commit, [])]

    def _read(self, commits: list[str]) -> dict[str, list[RemovedName]]:
        found: dict[str, list[RemovedName]] = {}
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for start in range(0, len(commits), _COMMITS_AT_ONCE):
            if time.monotonic() > deadline:
                self.gap = f"{len(commits) - start:,} older commits are left for the next audit"
                break
            some = commits[start : start + _COMMITS_AT_ONCE]
            try:
                log = self._workspace.git.ask(*_PATCHES, "--", *DEFINING, stdin="\n".join(some))
            except GitError as error:
                self.gap = str(error)
                break
            found |= {commit: [] for commit in some}
            for patch in f"\n{log}".encode(errors="replace").decode().split("\n\0")[1:]:
                commit, short, day = patch.partition("\n")[0].split()
                with suppress(ValueError):
                    found[commit] = list(_removed_by(patch, short, date.fromisoformat(day)))
        return found

    def _missing(self, names: set[CitedName]) -> set[CitedName]:
        """A symbol that any file but Markdown still mentions may have moved to a library."""
        workspace = self._workspace
        for root in dict.fromkeys((workspace.project.root, *workspace.project.worktrees)):
            if not root.is_dir():
                continue
            git = Git(root, workspace.git.environ)
            if any(name.kind != "symbol" for name in names):
                listed = git.ask("ls-files", "-z", "-co", "--exclude-standard", "--", *MANIFESTS)
                for path in listed.split("\0"):
                    lines = text_or_nothing(root / path).split("\n") if path else []
                    names -= {name for _, name in defined_in(path, lines)}
            if symbols := [name.name for name in names if name.kind == "symbol"]:
                search = ("grep", "-IohwF", "--untracked", "--no-color", "-f", "-", "--", ":!*.md")
                words = git.ask("-c", "grep.lineNumber=false", *search, stdin="\n".join(symbols))
                names -= {CitedName("symbol", word) for word in words.split()}
        return names


def _removed_by(patch: str, commit: str, day: date) -> Iterator[RemovedName]:
    for file in patch.split("\ndiff --git ")[1:]:
        header, *hunks = file.split("\n@@ ")
        path = header.partition("\n--- ")[2].partition("\n")[0].rstrip("\t")
        for hunk in hunks:
            lines = hunk.split("\n")[1:]
            old, new = ([line[1:] for line in lines if line[:1] == sign] for sign in "-+")
            if not (removed := list(defined_in(path, old))):
                continue
            added = {name: place for place, name in defined_in(path, new)}
            before = {name for _, name in removed}
            frames = {
                (place, new[place].replace(name.name, "")): name.name
                for name, place in added.items()
                if name not in before
            }
            for place, name in removed:
                if name not in added:
                    successor = frames.get((place, old[place].replace(name.name, "")), "")
                    yield RemovedName(name, path, commit, day, successor)
