"""The edits and commits that still stand when a session ends, found by replaying its calls."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from fnmatch import fnmatchcase
from heapq import merge
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.shell import readings, split_commands
from strata_tui.documents.text import one_line
from strata_tui.extract.prose import cited, doubted, tidy
from strata_tui.host.git import Commit
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, PullRequest, Tool, ToolCall
from strata_tui.transcripts.placing import respelled

_TEMPORARY = ("/tmp/", "/private/tmp/", "/var/folders/", "/private/var/", "/var/tmp/", "/dev/")
# Claude removes its own worktrees when it is done, so git no longer lists them.
_OWN_WORKTREE = regex(r"^\.claude/worktrees/[^/]+(?:/|$)")
_NOT_WORK = regex(r"(?:^|/)(?:\.git|\.claude/plans)/")
# Splitting a command line is slow, and few of them matter here.
_MATTERS = regex(r"\b(?:git|rm|mv|cd)\s")
_COMMITTED = regex(r"(?m)^\[([^\]\n]{1,200}?)(?: \([\w -]+\))? ([0-9a-f]{7,40})\] (.+)")
_STEPS_BACK = regex(r"(?:HEAD|@)(?:~(\d{0,4})|(\^+))")
_REVERT = regex(r'Revert "(.+)"')
_PULL_REQUEST_URL = regex(r"https?://\S+/pull/\d+")


class _Made(Struct, eq=False):
    """A commit that git reported to the session, with the session's edits that went into it."""

    id: str
    branch: str
    entry: Entry
    files: set[str]


class Replay:
    """A session's files and commits. A file counts while it is uncommitted or in such a commit."""

    def __init__(self, workspace: Workspace, conversation: Conversation) -> None:
        self._workspace = workspace
        # A transcript from another machine, or from before a move, knows the project by its `cwd`.
        self._start = Path(conversation.cwd.replace("\\", "/") or workspace.project.root)
        self._roots = sorted(workspace.project.worktrees, key=lambda root: -len(root.parts))
        self._roots.append(self._start)
        self._folder = self._start
        self._edits: dict[str, ToolCall] = {}
        self._uncommitted: set[str] = set()
        self._staged: set[str] = set()
        self._stashes: list[set[str]] = []
        self._made: list[_Made] = []
        self._undone: list[_Made] = []
        self._messages: list[str] = []
        delegated = sorted(conversation.delegated, key=_moment)
        for call in merge(conversation.of(ToolCall), delegated, key=_moment):
            if call.is_edit:
                self._edit(call)
            elif call.kind is Tool.SHELL and _MATTERS.search(call.command):
                self._run(call)

    def files(self) -> Iterator[Entry]:
        """The successful edits, relative to the project."""
        standing = self._uncommitted.union(*(made.files for made in self._made))
        for name, call in self._edits.items():
            if name in standing:
                yield cited(Part.FILES, name, call, f"a call of {call.name}", "")

    def commits(self, of_its_hours: Sequence[Commit]) -> Iterator[Entry]:
        """Its own commits. Others of the same hours may be a parallel session's."""
        printed = [*self._made, *self._undone]
        known = {made.entry.text for made in printed}
        others = [
            commit
            for commit in of_its_hours
            if tidy(commit.subject) not in known
            and not any(commit.id.startswith(made.id) for made in printed)
        ]
        why = "Made in the session's hours, but nothing ties it to the session."
        logged = (doubted(_entry_of(c), "" if self._is_own(c) else why) for c in others)
        made = (made.entry for made in self._made if not made.entry.text.startswith("Merge "))
        return _without_reverted([*made, *logged])

    def _is_own(self, commit: Commit) -> bool:
        """Claude wrote its message, or it is mostly of files that the session left uncommitted."""
        edited = [
            name
            for name in commit.files
            if name in self._uncommitted and _moment(self._edits[name]) <= _seconds(commit.authored)
        ]
        is_named = any(commit.subject in command for command in self._messages)
        return is_named or len(edited) * 2 >= max(len(commit.files), 1)

    def _edit(self, call: ToolCall) -> None:
        name = self._name(call.path) if call.path else ""
        if name and not _NOT_WORK.search(name):
            self._edits.setdefault(name, call)
            self._uncommitted.add(name)

    def _path(self, written: str) -> Path:
        path = os.path.normpath(self._folder / one_line(written).replace("\\", "/"))
        return respelled(Path(path), self._workspace.project.worktrees)

    def _root_of(self, path: Path) -> Path | None:
        return next((root for root in self._roots if path.is_relative_to(root)), None)

    def _name(self, written: str) -> str:
        """Relative to the project. Scratch files and Claude's own have no name."""
        path, places = self._path(written), self._workspace.places
        if places.claude in path.parents:
            return ""
        if root := self._root_of(path):
            return _OWN_WORKTREE.sub("", str(path.relative_to(root))) or "."
        is_scratch = f"{path}/".startswith(_TEMPORARY) or ".claude" in path.parts
        return "" if is_scratch else places.abbreviate(path)

    def _named(self, words: Iterable[str], among: Iterable[str]) -> set[str]:
        """The files that some paths, folders or patterns cover."""
        patterns = [name for word in words if word[:1] not in "-" and (name := self._name(word))]
        return {
            name
            for name in among
            for pattern in patterns
            if pattern in (name, ".")
            or name.startswith(f"{pattern}/")
            or fnmatchcase(name, pattern)
        }

    def _run(self, call: ToolCall) -> None:
        """The shell keeps its folder from call to call, as long as that is in the project."""
        before, printed = self._folder, _COMMITTED.findall(call.output)
        self._folder = self._path(call.folder) if call.folder else before
        for command in split_commands(call.command) if call.outcome in ("ok", "failed") else ():
            program, *words = readings(command)[-1]
            if program == "cd":
                self._folder = self._after_cd(words[-1] if words else "~")
            elif program == "git":
                self._git_in_its_folder(call, words, printed)
            elif call.outcome == "ok":
                self._remove_or_move(program, words)
        is_kept = self._root_of(self._folder) and "(cd " not in call.command and not call.folder
        self._folder = self._folder if is_kept else before

    def _after_cd(self, target: str) -> Path:
        if target.startswith("~/"):
            return self._workspace.places.home / target[2:]
        if target == "-":
            return self._start
        # A variable may stand for any folder, so what follows is taken to be scratch work.
        return Path(_TEMPORARY[0]) if target[:1] in "$~" else self._path(target)

    def _git_in_its_folder(
        self, call: ToolCall, words: list[str], printed: list[tuple[str, str, str]]
    ) -> None:
        before = self._folder
        while len(words) > 1 and words[0].startswith("-"):
            self._folder = self._after_cd(words[1]) if words[0] == "-C" else self._folder
            words = words[2 if words[0] in ("-C", "-c") else 1 :]
        verb, *rest = words or [""]
        is_here = self._root_of(self._folder) is not None
        if verb in ("commit", "revert", "cherry-pick"):
            report = printed.pop(0) if printed else None
            self._messages += [call.command] if is_here and call.outcome == "ok" else []
            if report and is_here:
                self._commit(call, rest, *report)
        # Where a line failed, only giving work back is taken to have happened.
        elif is_here and (call.outcome == "ok" or rest[:1] in (["pop"], ["apply"])):
            self._git(verb, rest)
        self._folder = before

    def _git(self, verb: str, words: list[str]) -> None:
        only_unstages = "--staged" in words and "--worktree" not in words
        if verb == "add":
            self._staged |= self._named(words, self._uncommitted)
        elif verb in ("checkout", "restore") and not only_unstages:
            is_conflict = "--ours" in words or "--theirs" in words
            self._uncommitted -= set() if is_conflict else self._named(words, self._uncommitted)
        elif verb == "reset":
            self._reset(words)
        elif verb == "stash":
            self._stash(words)
        elif "--cached" not in words:
            self._remove_or_move(verb, words)

    def _remove_or_move(self, program: str, words: list[str]) -> None:
        paths = [word for word in words if not word.startswith("-")]
        if program not in ("rm", "mv") or not paths:
            return
        sources = paths if program == "rm" else paths[:-1]
        target = self._name(paths[-1]) if program == "mv" else ""
        for source in sources:
            for name in self._named([source], self._edits):
                call, whole = self._edits.pop(name), self._name(source)
                # Without an ending of its own, the target of a file is a folder.
                is_into = name == whole and Path(name).suffix and not Path(target).suffix
                tail = name[len(whole) :] if name.startswith(f"{whole}/") else ""
                moved = os.path.normpath(
                    f"{target}/{Path(name).name}" if is_into else target + tail
                )
                self._uncommitted.discard(name)
                if target:
                    self._edits.setdefault(moved, call)
                    self._uncommitted.add(moved)

    def _stash(self, words: list[str]) -> None:
        verb = words[0] if words and not words[0].startswith("-") else "push"
        if verb in ("push", "save"):
            paths = words[words.index("--") :] if "--" in words else ["."]
            named = self._named(paths, self._uncommitted) if "--" in words else self._uncommitted
            # A new file stays where it is.
            self._stashes.append({name for name in named if not self._edits[name].creates_file})
            self._uncommitted -= self._stashes[-1]
        elif verb in ("pop", "apply") and self._stashes:
            self._uncommitted |= self._stashes.pop() & self._edits.keys()

    def _reset(self, words: list[str]) -> None:
        target = next((word for word in words if not word.startswith("-")), "HEAD")
        kept = len(self._made)
        if back := _STEPS_BACK.fullmatch(target):
            kept = max(kept - (len(back[2]) if back[2] else int(back[1] or 1)), 0)
        elif places := [at for at, m in enumerate(self._made) if m.id[:7] == target[:7]]:
            kept = places[-1] + 1
        elif target != "HEAD" and ("--hard" in words or "--soft" in words):
            for made in self._made:
                doubted(made.entry, "The branch was reset after this commit.")
        while self._made[kept:]:
            self._uncommitted |= self._undo(self._made[-1])
        if "--hard" in words:
            new = {name for name in self._uncommitted if self._edits[name].creates_file}
            self._uncommitted = new.difference(*(made.files for made in self._undone))

    def _undo(self, made: _Made) -> set[str]:
        self._made.remove(made)
        self._undone.append(made)
        return made.files & self._edits.keys()

    def _commit(
        self, call: ToolCall, words: list[str], branch: str, key: str, subject: str
    ) -> None:
        text = tidy(subject)
        entry = cited(Part.ACTIONS, text, call, f"commit {key[:7]}", call.output)
        if reverted := _REVERT.fullmatch(text):
            for made in self._made:
                made.files = set() if made.entry.text == reverted[1] else made.files
            self._made.append(_Made(key, branch, entry, set()))
            return
        takes_all = not self._staged or any(w in ("-a", "-am", "--all") for w in words)
        files = self._uncommitted & (self._uncommitted if takes_all else self._staged)
        self._uncommitted, self._staged = self._uncommitted - files, set()
        if "--amend" in words and self._made and self._made[-1].branch == branch:
            files |= self._undo(self._made[-1])
        self._made.append(_Made(key, branch, entry, files))


def _moment(call: ToolCall) -> float:
    return _seconds(call.time) if call.time else 0.0


def _seconds(time: datetime) -> float:
    """Whole ones, as git counts."""
    return time.timestamp() // 1


def commit_entries(commits: Iterable[Commit]) -> Iterator[Entry]:
    """An action for each commit that still stands."""
    return _without_reverted(list(map(_entry_of, commits)))


def _entry_of(commit: Commit) -> Entry:
    excerpt = "\n\n".join(filter(None, (commit.subject, commit.body, "\n".join(commit.files))))
    source = f"commit {commit.id[:7]}"
    return Entry(Part.ACTIONS, tidy(commit.subject), source=source, excerpt=excerpt[:1500])


def _without_reverted(entries: list[Entry]) -> Iterator[Entry]:
    """A commit and its revert are no work done. Only the person knows if it was a dead end."""
    subjects = {entry.text for entry in entries}
    reverts = {found[1]: e for e in entries if (found := _REVERT.fullmatch(e.text))}
    for entry in entries:
        if (tried := _REVERT.fullmatch(entry.text)) and tried[1] in subjects:
            yield Entry(Part.DEAD_ENDS, tried[1], {}, False, entry.source, entry.excerpt)
        elif entry.text not in reverts:
            yield entry


def pull_requests_in(conversation: Conversation) -> Iterator[Entry]:
    """The pull requests that the session opened, or that the client linked it to."""
    for event in conversation.events:
        url = event.url if isinstance(event, PullRequest) else ""
        if isinstance(event, ToolCall) and "gh pr create" in event.command:
            found = _PULL_REQUEST_URL.search(event.output) if event.outcome == "ok" else None
            url = found[0] if found else ""
        if url:
            yield cited(Part.ACTIONS, tidy(f"Pull request {url}"), event, "a pull request", url)
