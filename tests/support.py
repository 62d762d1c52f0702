"""A scratch project, and the command line run inside the test's process."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from msgspec.structs import replace

from strata_tui.cli.main import run
from strata_tui.demo.transcript import Transcript
from strata_tui.host.workspace import open_workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import ToolCall, in_turns

PROGRAM = [sys.executable, "-m", "strata_tui"]


def made_up_token():
    """Built at run time, so that no file of the project holds one."""
    return "ghp" + "_" + "".join("aB3dE5gH7jK9mN1pQ2sT4vW6yZ8c"[n * 5 % 28] for n in range(36))


def days_ago(days, hour=9):
    moment = datetime.now(UTC) - timedelta(days=days)
    return moment.replace(hour=hour, minute=0, second=0, microsecond=0)


def files_under(folder):
    """Every file's bytes, to compare before and after."""
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Project:
    """A folder under the scratch home. With `git`, it has one commit from long ago."""

    def __init__(self, root, git=True):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.home = Path.home()
        self.claude = self.home / ".claude"
        self.cache = self.home / ".cache/strata-tui"
        self.all_state = self.home / ".local/state/strata-tui"
        self.store = self.claude / "workspace/stratavarious/memory"
        self.vault = self.store / "vault"
        self.working_memory = self.store / "STRATAVARIOUS.md"
        self.handoff = self.root / "STRATA.md"
        self.graveyard = self.root / ".claude/chronicles/graveyard.md"
        if git:
            self.git("init", "-qb", "main")
            self.git("config", "user.name", "Dev")
            self.git("config", "user.email", "dev@example.com")
            self.commit("Start", {"README.md": "# A project\n"}, days_ago(400))

    @property
    def state(self):
        return self.all_state / "projects" / open_workspace(self.root).project.key

    @property
    def auto_memory(self):
        from strata_tui.claude.paths import memory_folder

        return memory_folder(open_workspace(self.root))

    def git(self, *arguments, **environ):
        command = ["git", "-C", self.root, *arguments]
        done = subprocess.run(
            command, env={**os.environ, **environ}, check=True, capture_output=True
        )
        return done.stdout.decode()

    def commit(self, subject, files, at=None):
        for name, text in files.items():
            self.write(name, text)
        when = {f"GIT_{who}_DATE": at.isoformat() for who in ("AUTHOR", "COMMITTER")} if at else {}
        self.git("add", "--", *files)
        self.git("commit", "-qm", subject, **when)

    def worktree(self, name):
        self.git("worktree", "add", "-q", "-b", name, str(self.root.parent / name))
        return Project(self.root.parent / name, git=False)

    def write(self, path, content):
        """`path` is absolute, or relative to the project."""
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def memory_files(self):
        """The bytes of all that is the person's: everything but our state, cache and git's own."""
        ours = (".local", ".cache", ".git")
        return {
            p: data for p, data in files_under(self.home).items() if set(ours).isdisjoint(p.parts)
        }

    def transcript(self, session, start=None):
        return Transcript(self.claude, self.root, session, start or days_ago(1))

    def loader(self, read_only=False):
        return MemoryLoader(open_workspace(self.root, read_only=read_only))

    def run(self, *arguments, stdin=""):
        out, err = io.StringIO(), io.StringIO()
        given = io.TextIOWrapper(io.BytesIO(stdin.encode()))
        with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", given):
            code = run(["-C", str(self.root), *map(str, arguments)])
        return Result(code, out.getvalue(), err.getvalue())

    def json(self, *arguments):
        return self.run(*arguments, "--json").json

    def close(self, *flags, **draft):
        """Close with a supplied Draft, which must succeed."""
        result = self.run("close", "--draft", "-", "--yes", *flags, stdin=json.dumps(draft))
        assert result.code == 0, result.err
        return result

    def titles(self, kind):
        return [item["title"] for item in self.json("list", "--kind", kind)]


def read_on(earlier, later):
    """Two readings of a transcript, as one reading of the whole should find them."""
    answered = {call.id: call for call in later.answered}
    kept = [
        answered.get(event.id, event) if isinstance(event, ToolCall) else event
        for event in (() if later.is_from_start else earlier.events)
        if event.uuid not in later.abandoned
    ]
    return replace(later, events=in_turns([*kept, *later.events]), answered=[])
