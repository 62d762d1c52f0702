"""Scratch homes that hold a vault or transcripts of a given size."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from datetime import date, datetime, timedelta
from functools import lru_cache
from pathlib import Path

from benchmarks.vault import generate
from strata_tui.claude.paths import folder_name
from strata_tui.demo.transcript import Transcript

STRATA = str(Path(sys.executable).with_name("strata-tui"))
NEXT_STEP = "Backfill"


class Machine:
    """A home with one project. Its PATH has git, and no Claude Code."""

    def __init__(self, home):
        self.home, self.project = home, home / "web-shop"
        self.claude = home / ".claude"
        self.transcripts = self.claude / "projects" / folder_name(self.project)
        self.vault = self.claude / "workspace/stratavarious/memory/vault"
        self.project.mkdir(parents=True)
        (home / "bin").mkdir()
        (home / "bin/git").symlink_to(shutil.which("git"))
        self.environ = {
            "HOME": str(home),
            "PATH": str(home / "bin"),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
        }
        self._run("git", "init", "-q")

    def _run(self, *command, stdin=""):
        subprocess.run(
            command,
            cwd=self.project,
            env=self.environ,
            input=stdin.encode(),
            capture_output=True,
            check=True,
        )

    def close(self):
        """A handoff for the first screen to show, and 50 dead ends with triggers."""
        dead_ends = [
            {"text": f"Tool {n}", "why": "It broke", "triggers": [f"tool{n} run"]}
            for n in range(50)
        ]
        draft = {
            "goal": "Tidy up",
            "next_steps": [f"{NEXT_STEP} old orders"],
            "dead_ends": dead_ends,
            "notes": [{"title": "Round per line", "body": "See billing/totals.py. " * 60}],
        }
        self._run(STRATA, "close", "--draft", "-", "--yes", stdin=json.dumps(draft))
        self._run(STRATA, "setup", "--yes")
        return self

    def with_vault(self, notes):
        self.notes = notes
        generate(self.vault.parents[1], notes, 1, date.today() - timedelta(days=1))
        truth = json.loads((self.vault.parents[1] / "truth.json").read_text())
        self.query = next(
            value for value in truth["queries"]["mid"].values() if isinstance(value, str)
        )
        return self

    def with_notes_of(self, other):
        """The same notes as Claude's own memory, which is all that claude-logbook reads."""
        memory = self.claude / "projects" / folder_name(self.project) / "memory"
        memory.mkdir(parents=True)
        notes = [Path(shutil.copy(path, memory)) for path in other.vault.rglob("*.md")]
        (memory / "MEMORY.md").write_text("".join(f"- [{n.stem}]({n.name})\n" for n in notes))
        titles = (
            re.search(r"(?m)^# ([A-Z]\S+(?: \S+){4,})", note.read_text()) for note in sorted(notes)
        )
        self.request = f"Remind me: {next(filter(None, titles))[1]}"
        # It shows no memory for a project without a session.
        self.session("only", 1)
        return self

    def session(self, name, turns, days_ago=0):
        """A transcript of about 25 kB a turn. Like a real one, it is mostly tool results."""
        start = datetime.now().astimezone() - timedelta(days=days_ago, hours=1)
        transcript = Transcript(self.claude, self.project, name, start)
        source = "def total(lines):\n    return sum(line.price for line in lines)\n" * 80
        for turn in range(turns):
            transcript.now = start
            transcript.prompt(f"Make step {turn} of the importer handle large files")
            for part in range(2):
                result = {"type": "text", "file": {"content": source}}
                transcript.call(
                    "Read", {"file_path": f"step{part}.py"}, source, toolUseResult=result
                )
            transcript.edit(f"steps/step{turn % 40}.py").run("pytest -q", "12 passed")
            transcript.reply(f"Step {turn} now streams its rows, and the tests pass.")
        return transcript

    def with_history(self, sessions):
        """Short sessions, three to a day."""
        for number in range(sessions):
            self.session(f"s{number}", 4, days_ago=number // 3)
        return self

    def indexed(self):
        self._run(STRATA, "index")
        return self

    def with_sessions(self, real, megabytes=0):
        """Real transcripts once, or again and again under new ids. Without any, made-up ones."""
        self.transcripts.mkdir(parents=True, exist_ok=True)
        sources = (
            [(p.name, self._moved_here(p.read_bytes())) for p in real.glob("*.jsonl")]
            if real
            else []
        )
        size = copy = 0
        while size < megabytes * 10**6 or not copy:
            for name, data in sources or [self._made_up(copy)]:
                if copy and size < megabytes * 10**6:
                    name, data = f"{copy:04x}{name[4:]}", (b"-%04x-" % copy).join(_id_parts(data))
                elif copy:
                    break
                size += (self.transcripts / name).write_bytes(data)
                # As in a real history. A file of the last minutes is taken to be growing.
                os.utime(self.transcripts / name, (time.time() - 86_400,) * 2)
            copy += 1
        return self

    def _moved_here(self, data):
        folder = re.search(rb'"cwd": ?"([^"]+)"', data)
        return data.replace(folder[1], bytes(self.project)) if folder else data

    def _made_up(self, number):
        path = self.session(f"{number:04x}-made-up", 36, days_ago=number // 10).path
        return path.name, path.read_bytes()

    def forget_cache(self):
        shutil.rmtree(self.home / ".cache", ignore_errors=True)


@lru_cache(maxsize=500)
def _id_parts(data):
    """Split at the second group of each UUID."""
    return re.split(rb"-[0-9a-f]{4}-(?=[0-9a-f]{4}-[0-9a-f]{4}-)", data)


def install_peer(folder, requirement, name=""):
    """A peer from PyPI in an environment of its own, which is kept for the next run."""
    name = name or requirement
    program = folder / name / "bin" / name
    if not program.exists():
        subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder / name], check=True)
        python = program.with_name("python")
        subprocess.run(
            ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", python, requirement],
            check=True,
        )
    return str(program)
