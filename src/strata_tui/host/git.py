"""Questions for git. Each has an empty answer where git or the repository is missing."""

from __future__ import annotations

import math
import os
import subprocess
import time
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from strata_tui.host.unix import end_group

_TIMEOUT_SECONDS = 10
# A cloned repository's settings could otherwise name programs for git to start.
_NO_PROGRAMS = ("core.fsmonitor=false", "core.hooksPath=/dev/null", "log.showSignature=false")
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# With no protocol allowed, a partial clone cannot fetch, and so cannot run its `sshCommand`.
_ONLY_READS = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_TERMINAL_PROMPT": "0",
}
# A close asks many questions, so after one has hung the others are not asked for a while.
_REST_SECONDS = 60
_stalled_at: dict[Path, float] = {}
# Eleven digits of seconds end before the year 9999, as a datetime must.
_MOMENT_DIGITS = 11


class Commit(Struct, frozen=True):
    """A commit that is not a merge."""

    id: str
    authored: datetime
    committed: datetime
    email: str
    subject: str
    body: str
    files: tuple[str, ...]


class Git(Struct, frozen=True):
    """Git, run in one worktree."""

    root: Path
    environ: Mapping[str, str]

    @property
    def trouble(self) -> str:
        """A line for the person if git has just failed to answer in time."""
        if time.monotonic() - _stalled_at.get(self.root, -math.inf) > _REST_SECONDS:
            return ""
        return f"git gave no answer in {_TIMEOUT_SECONDS} s in {self.root}; going on without it"

    def run(self, *arguments: str, stdin: str = "") -> str | None:
        """The output of a command that only reads, or `None` if it could not answer."""
        output = None if self.trouble else self._output(arguments, os.fsencode(stdin))
        return None if output is None else os.fsdecode(output)

    def _output(self, arguments: Iterable[str], given: bytes) -> bytes | None:
        environ = {name: value for name, value in self.environ.items() if name not in _REDIRECTS}
        # A relative entry would find a program called `git` in the repository itself.
        folders = filter(os.path.isabs, os.get_exec_path(environ))
        environ |= {**_ONLY_READS, "PATH": os.pathsep.join(folders) or os.defpath}
        settings = [word for setting in _NO_PROGRAMS for word in ("-c", setting)]
        try:
            process = subprocess.Popen(
                ["git", "--no-pager", *settings, *arguments],
                cwd=self.root,
                env=environ,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except (OSError, ValueError):
            return None
        with process:
            try:
                output, _ = process.communicate(given, _TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                _stalled_at[self.root] = time.monotonic()
                return None
            finally:
                if process.returncode is None:
                    end_group(process)
        # 1 is how `config` and `check-ignore` say "none".
        return output if process.returncode in (0, 1) else None

    def commits_since(self, start: datetime) -> list[Commit]:
        """This branch's commits from a time on, oldest first."""
        output = self.run(
            "log",
            "--no-merges",
            "--no-ext-diff",
            "--no-textconv",
            "--encoding=UTF-8",
            "--name-only",
            "-z",
            f"--since=@{max(int(start.timestamp()), 0)} +0000",
            "--format=%x01%H%x02%at%x02%ct%x02%ae%x02%s%x02%b%x02",
        )
        commits = []
        for record in os.fsencode(output or "").decode("utf-8", "replace").split("\x01"):
            parts = record.split("\x02")
            if len(parts) == 7 and all(
                n.isdecimal() and len(n) <= _MOMENT_DIGITS for n in parts[1:3]
            ):
                authored, committed = (datetime.fromtimestamp(int(n), UTC) for n in parts[1:3])
                files = tuple(name for raw in parts[6].split("\0") if (name := raw.strip("\n")))
                email, subject, body = parts[3].lower(), parts[4], parts[5].strip()
                commits.append(Commit(parts[0], authored, committed, email, subject, body, files))
        return commits[::-1]

    def own_commits(self, start: datetime, end: datetime) -> list[Commit]:
        """The person's commits between two times. Without `user.email`, anyone's."""
        email = (self.run("config", "user.email") or "").strip().lower()
        email = self.environ.get("GIT_AUTHOR_EMAIL", "").lower() or email
        return [
            commit
            for commit in self.commits_since(start)
            if start <= commit.authored <= end and email in ("", commit.email)
        ]

    def head(self) -> str:
        """The id of the commit that is checked out."""
        return (self.run("rev-parse", "--quiet", "--verify", "HEAD") or "").strip()

    def leading_to(self, commit: str, start: datetime) -> set[str]:
        """The ids of a commit and of its ancestors from a time on."""
        since = f"--since=@{max(int(start.timestamp()), 0)} +0000"
        return (
            set((self.run("rev-list", since, commit, "--") or "").split())
            if commit.isalnum()
            else set()
        )

    def ignored(self, paths: Iterable[Path]) -> set[Path]:
        """Those of the paths that git neither tracks nor would add."""
        names = "".join(f"{path}\0" for path in paths)
        output = self.run("check-ignore", "-z", "--stdin", stdin=names) if names else ""
        return {Path(name) for name in (output or "").split("\0") if name}

    def tracks(self, path: Path) -> bool:
        """Whether a file is in the index, even if it is missing on disk."""
        return bool(self.tracked([path]))

    def tracked(self, paths: Collection[Path]) -> set[Path]:
        """Those of the paths that are in the index."""
        # Asking by folder keeps the command short, however many files there are.
        asked = {str(path if path.parent == self.root else path.parent) for path in paths}
        output = self.run("--literal-pathspecs", "ls-files", "-z", "--", *asked) if asked else ""
        return {self.root / name for name in (output or "").split("\0")}.intersection(paths)
