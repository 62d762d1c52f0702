"""The scripts, targets, commands and symbols that git shows to have left a file."""

from __future__ import annotations

import re
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from functools import cache, partial
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import msgspec

from strata_tui.audit.citations import CitedName
from strata_tui.audit.definitions import DEFINING, MANIFESTS, bound_in, defined_in, is_comment
from strata_tui.documents.regex import regex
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
# Documentation, and what is large or is not text. Git would read each file to find that out.
_NOT_CODE = "md mdx rst adoc lock map min.js svg png jpg jpeg gif webp mp3 mp4 pdf zip xls? doc?"
_CODE = [f":(exclude,icase)*.{ending}" for ending in _NOT_CODE.split()]
_WORD = regex(r"\w+", re.ASCII)


class Removal(NamedTuple):
    """What one commit took out of one file."""

    path: str
    commit: str
    day: date
    # Each with the name that took its place on an otherwise equal line, if any.
    definitions: dict[CitedName, str]
    # Of `bound_in`. Only their digests, as a word of code can be a secret.
    bound: frozenset[int]

    def story(self, successor: str) -> str:
        """What happened, where, when and in which commit."""
        what = f"renamed to {successor} in" if successor else "removed from"
        return f"{what} {self.path} on {self.day} ({self.commit})"


class _Reading(NamedTuple):
    """Of one commit. `gap` is why only its sources were read, if so."""

    removals: list[Removal]
    gap: str


class RemovedNames:
    """Each commit is read once, and what it removed is kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # Why part of the history was not read, if so.
        self.gap = ""
        # The symbols that `missing` saw in some file, be it only in a comment.
        self.mentioned: set[CitedName] = set()
        self._code_of = cache(_code_of)

    def among(self, names: Collection[CitedName]) -> dict[CitedName, list[Removal]]:
        """The files that had each name and lack it now, the latest first."""
        symbols = {_digest(name.name): name for name in names if name.kind == "symbol"}
        found: dict[CitedName, list[Removal]] = {}
        for removal in self._history():
            bound = (symbols[word] for word in removal.bound if word in symbols)
            for name in {*bound, *(name for name in removal.definitions if name in names)}:
                if not self._has(self._workspace.project.root / removal.path, name):
                    found.setdefault(name, []).append(removal)
        return found

    def _has(self, path: Path, name: CitedName) -> bool:
        code = self._code_of(path) if name.kind == "symbol" else ""
        return name.name in code and bool(re.search(rf"\b{re.escape(name.name)}\b", code, re.ASCII))

    def _history(self) -> list[Removal]:
        """Newest first."""
        git, store = self._workspace.git, BlobCache(self._workspace, REMOVED_NAMES)
        if git.is_unborn():
            return []
        commits = git.ask(
            "rev-list", "--no-merges", f"-n{REMOVED_NAMES.most}", "HEAD", "--"
        ).split()
        held, known = store.read(), dict[str, _Reading]()
        decoder = msgspec.msgpack.Decoder(_Reading)
        for commit in commits:
            with suppress(KeyError, TypeError, msgspec.DecodeError):
                known[commit] = decoder.decode(held.pop(commit.encode()))
        fresh = self._read([commit for commit in commits if commit not in known])
        added = {commit.encode(): msgspec.msgpack.encode(fresh[commit]) for commit in fresh}
        # Other branches' commits are kept until there are too many.
        store.update(added, held if len(held) > REMOVED_NAMES.most else ())
        known |= fresh
        readings = [known[commit] for commit in commits if commit in known]
        self.gap = self.gap or next((each.gap for each in readings if each.gap), "")
        return [removal for each in readings for removal in each.removals]

    def _read(self, commits: list[str]) -> dict[str, _Reading]:
        found: dict[str, _Reading] = {}
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for start in range(0, len(commits), _COMMITS_AT_ONCE):
            if time.monotonic() > deadline:
                self.gap = f"{len(commits) - start:,} older commits are left for the next audit"
                break
            some = commits[start : start + _COMMITS_AT_ONCE]
            try:
                log, gap = self._patches(some)
            except GitError as error:
                self.gap = str(error)
                break
            found |= {commit: _Reading([], gap) for commit in some}
            for patch in f"\n{log}".encode(errors="replace").decode().split("\n\0")[1:]:
                commit, short, day = patch.partition("\n")[0].split()
                with suppress(ValueError):
                    found[commit].removals.extend(
                        _removed_by(patch, short, date.fromisoformat(day))
                    )
        return found

    def _patches(self, commits: list[str]) -> tuple[str, str]:
        """A clone may lack a large file's contents, and still have the sources."""
        ask = partial(self._workspace.git.ask, *_PATCHES, "--", stdin="\n".join(commits))
        try:
            return ask(*_CODE), ""
        except GitError as error:
            return ask(*DEFINING), str(error)

    def missing(self, names: set[CitedName]) -> set[CitedName]:
        """Those that no worktree has, outside documentation and comments."""
        workspace = self._workspace
        for root in dict.fromkeys((workspace.project.root, *workspace.project.worktrees)):
            if not (names and root.is_dir()):
                continue
            git = Git(root, workspace.git.environ)
            listing = git.ask("ls-files", "-z", "-co", "--exclude-standard")
            # A component or a module can be known by its file's name alone.
            files = re.split("[/\0]", listing)
            named = {*_WORD.findall(listing), *files, *(file.partition(".")[0] for file in files)}
            names = {name for name in names if name.kind != "symbol" or name.name not in named}
            for path in listing.split("\0"):
                if path.endswith(MANIFESTS):
                    lines = text_or_nothing(root / path).split("\n")
                    names -= {name for _, name in defined_in(path, lines)}
            if symbols := [re.escape(name.name) for name in names if name.kind == "symbol"]:
                search = ("grep", "-IzowE", "--untracked", "--no-color", "--no-line-number")
                rows = git.ask(
                    *search, "--no-column", "-f", "-", "--", *_CODE, stdin="|".join(symbols)
                )
                for path, _, word in (
                    row.partition("\0") for row in dict.fromkeys(rows.split("\n"))
                ):
                    self.mentioned.add(name := CitedName("symbol", word))
                    if name in names and self._has(root / path, name):
                        names.remove(name)
        return names


def _code_of(path: Path) -> str:
    return "\n".join(line for line in text_or_nothing(path).split("\n") if not is_comment(line))


def _digest(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(), digest_size=8).digest())


def _removed_by(patch: str, commit: str, day: date) -> Iterator[Removal]:
    for file in patch.split("\ndiff --git ")[1:]:
        header, *hunks = file.split("\n@@ ")
        path = header.partition("\n--- ")[2].partition("\n")[0].rstrip("\t")
        definitions, lost, gained = dict[CitedName, str](), list[str](), list[str]()
        for hunk in hunks:
            lines = hunk.split("\n")[1:]
            old, new = ([line[1:] for line in lines if line[:1] == sign] for sign in "-+")
            definitions.update(_undefined(path, old, new))
            lost += old
            gained += new
        bound = bound_in(lost) - bound_in(gained) if lost else ()
        if bound or definitions:
            yield Removal(path, commit, day, definitions, frozenset(map(_digest, bound)))


def _undefined(path: str, old: list[str], new: list[str]) -> Iterator[tuple[CitedName, str]]:
    """The definitions that a hunk takes out, each with its successor."""
    removed = list(defined_in(path, old))
    added = {name: place for place, name in defined_in(path, new)} if removed else {}
    before = {name for _, name in removed}
    frames = {
        (place, new[place].replace(name.name, "")): name.name
        for name, place in added.items()
        if name not in before
    }
    for place, name in removed:
        if name not in added:
            yield name, frames.get((place, old[place].replace(name.name, "")), "")
