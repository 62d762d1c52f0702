"""Drives Claude Code against the scripted model, in scratch folders."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from namespace import require_namespace
from scripted_model import ScriptedModel


def strings(node):
    """Every string inside a JSON value."""
    if isinstance(node, str):
        yield node
    elif isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from strings(child)


@dataclass
class Turn:
    stdout: str
    requests: list

    @property
    def json(self):
        return json.loads(self.stdout)

    def sent(self, index=-1):
        """All the text of one of this turn's requests to the model."""
        return "\n".join(strings(self.requests[index]))


class ScratchProject:
    """A project folder with a home, a client configuration and a model of its own."""

    def __init__(self):
        require_namespace()
        self.client = os.environ["CLIENT_BIN"]
        root = self.root = Path(os.environ["SCENARIO_SCRATCH"]).resolve()
        self.home, self.config, self.project = root / "home", root / "config", root / "project"
        # The namespace shows this folder as /etc/claude-code.
        self.managed = root / "etc/claude-code"
        self.variables = {}
        # Keeps the client's temporary files and sockets out of the shared /tmp.
        self.tmp = root / "tmp"
        for folder in (self.home, self.config, self.project, self.tmp):
            folder.mkdir(mode=0o700)
        self.model = ScriptedModel()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.model.close()

    def env(self):
        """The whole environment of the client, and of every other program in a scenario."""
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "CLAUDE_CONFIG_DIR": str(self.config),
            "ANTHROPIC_API_KEY": "dummy-key-for-the-scripted-model",
            "ANTHROPIC_BASE_URL": self.model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            **dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"), str(self.tmp)),
            **self.variables,
        }

    def write(self, path, content):
        """Write text or JSON. A relative path starts at the project."""
        path = self.project / path
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        path.write_text(text, "utf-8")

    def git(self, *arguments):
        author = ("-c", "user.name=dev", "-c", "user.email=dev@example.invalid")
        command = ["git", *author, *arguments]
        subprocess.run(command, cwd=self.project, env=self.env(), check=True, capture_output=True)

    def git_repo(self):
        self.git("init", "-b", "main")
        self.git("commit", "--allow-empty", "-m", "Start")

    def ask(self, prompt="hello", *arguments, script=(), cwd=None):
        """One headless turn, with the file and shell tools approved in advance."""
        self.model.script = list(script)
        earlier = len(self.model.requests)
        approved = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Write,Edit")
        done = subprocess.run(
            [self.client, "-p", "--output-format", "json", *approved, *arguments],
            input=prompt,
            cwd=cwd or self.project,
            env=self.env(),
            stdout=subprocess.PIPE,  # stderr goes on to the report of a failed test
            encoding="utf-8",
            timeout=90,
        )
        return Turn(done.stdout, self.model.requests[earlier:])

    def transcripts(self):
        return sorted(self.config.glob("projects/*/*.jsonl"), key=lambda path: path.stat().st_mtime)
