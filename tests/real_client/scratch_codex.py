"""Drives Codex against the scripted model, in scratch folders."""

import json
import subprocess

from scratch_project import ScratchProject, Turn
from scripted_model import IDS

CONFIG = """\
model = "gpt-5.5"  # This one calls tools directly.
model_provider = "m"
model_providers.m = {{name="m", base_url="{url}/v1", wire_api="responses", env_key="KEY"}}
"""


def say(words):
    content = [{"type": "output_text", "text": words}]
    return {"type": "message", "role": "assistant", "content": content}


def call(name, namespace=None, /, **arguments):
    item = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    return item | {"call_id": f"c{next(IDS)}"} | ({"namespace": namespace} if namespace else {})


def run(command):
    return call("exec_command", cmd=command)


def custom(name, given):
    return {"type": "custom_tool_call", "name": name, "input": given, "call_id": f"c{next(IDS)}"}


def patch(body):
    return custom("apply_patch", f"*** Begin Patch\n{body}\n*** End Patch\n")


class ScratchCodex(ScratchProject):
    def __init__(self):
        super().__init__()
        self.codex = self.root / "codex"
        self.variables = {"CODEX_HOME": str(self.codex), "KEY": "dummy-key-for-the-scripted-model"}
        self.model.default = [say("done")]
        self.write(self.codex / "config.toml", CONFIG.format(url=self.model.url))

    def ask(self, prompt="hello", *arguments, script=(), trusted=True):
        """One headless turn. `trusted` stands for the person's answer to Codex's question."""
        self.model.script = list(script)
        earlier = len(self.model.requests)
        trust = ["--dangerously-bypass-hook-trust"] * trusted
        done = subprocess.run(
            [self.client, "exec", "-s", "danger-full-access", *trust, *arguments, prompt],
            stdin=subprocess.DEVNULL,
            cwd=self.project,
            env=self.env(),
            stdout=subprocess.PIPE,
            encoding="utf-8",
            timeout=90,
        )
        return Turn(done.stdout, self.model.requests[earlier:])

    def transcripts(self):
        return sorted(self.codex.glob("sessions/*/*/*/*.jsonl"))
