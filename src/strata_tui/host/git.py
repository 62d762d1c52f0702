"""Questions for git. Where it cannot answer, `ask` says why and the others come back empty."""

from __future__ import annotations

import math
import os
import re
import subprocess
import time
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from strata_tui.errors import StrataError, cause_of
from strata_tui.host.programs import search_path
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


class GitError(StrataError):
    """Git could not answer. The message is its reason."""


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
        try:
            return self.ask(*arguments, stdin=stdin)
        except GitError:
            return None

    def ask(self, *arguments: str, stdin: str = "") -> str:
        """The same, with a GitError in place of `None`."""
        if self.trouble:
            raise GitError(self.trouble)
        environ = {name: value for name, value in self.environ.items() if name not in _REDIRECTS}
        environ |= {**_ONLY_READS, "PATH": search_path(environ) or os.defpath}
        settings = [word for setting in _NO_PROGRAMS for word in ("-c", setting)]
        try:
            process = subprocess.Popen(
                ["git", "--no-pager", *settings, *arguments],
                cwd=self.root,
                env=environ,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            why = cause_of(error) if isinstance(error, OSError) else str(error)
            raise GitError(f"git could not be started: {why}") from error
        with process:
            try:
                output, complaint = process.communicate(os.fsencode(stdin), _TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                _stalled_at[self.root] = time.monotonic()
                raise GitError(self.trouble) from None
            finally:
                if process.returncode is None:
                    end_group(process)
        # 1 is how `config` and `check-ignore` say "none".
        if process.returncode not in (0, 1):
            lines = os.fsdecode(complaint).splitlines() or [f"exit code {process.returncode}"]
            said = next((line for line in lines if line.startswith("fatal: ")), lines[0])
            raise GitError(f"git could not answer: {said.removeprefix('fatal: ')[:200]}")
        return os.fsdecode(output)

    def commits_since(self, start: datetime, branch: str = "") -> list[Commit]:
        """A branch's commits from a time on, oldest first. If there is none such, this one's."""
        named = f"refs/heads/{branch}"
        exists = branch and self.run("rev-parse", "--quiet", "--verify", named)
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
            *([named, "--"] if exists else []),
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

    def own_commits(self, start: datetime, end: datetime, branch: str = "") -> list[Commit]:
        """The person's commits between two times. Without `user.email`, anyone's."""
        email = self.own_email()
        return [
            commit
            for commit in self.commits_since(start, branch)
            if start <= commit.authored <= end and email in ("", commit.email)
        ]

    def own_email(self) -> str:
        """The address under which the person commits here, if they have set one."""
        named = self.environ.get("GIT_AUTHOR_EMAIL") or self.run("config", "user.email")
        return (named or "").strip().lower()

    def authors_of(self, name: str) -> list[tuple[str, str]] | None:
        """Each line of a tracked file with its author's address, or none if that is not known."""
        output = self.run("blame", "--line-porcelain", "--no-textconv", "--root", "--", name)
        if output is None:
            return None
        # A shallow clone credits all that is older to its first commit.
        cut, found = self.shallow_commits(), []
        for block in re.split(r"(?m)^(?=[0-9a-f]{40,64} \d+ \d+)", output)[1:]:
            header, _, line = block.partition("\n\t")
            author = header.partition("\nauthor-mail <")[2].partition(">")[0].lower()
            found.append(("" if header.partition(" ")[0] in cut else author, line.rstrip("\r\n")))
        return found

    def shallow_commits(self) -> list[str]:
        """Those at which a shallow clone's history is cut off."""
        if (self.run("rev-parse", "--is-shallow-repository") or "").strip() != "true":
            return []
        return (self.run("rev-list", "--max-parents=0", "HEAD") or "").split()

    def is_unborn(self) -> bool:
        """Whether git answers, and says that the branch has no commit yet."""
        return self.run("rev-parse", "--quiet", "--verify", "HEAD") == ""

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
