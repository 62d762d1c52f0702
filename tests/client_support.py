"""A stand-in for `claude`, on the scratch PATH. It answers by what it finds in its input."""

import json
import os
import sys
from pathlib import Path

STAND_IN = """#!{python} -IS
import json, os, sys, time
folder, given = {folder!r}, sys.stdin.read()
call = dict(arguments=sys.argv[1:], stdin=given, environ=dict(os.environ), pid=os.getpid())
name = f"{{folder}}/{{time.time_ns()}}-{{os.getpid()}}"
with open(name, "w") as file:
    json.dump(call, file)
os.rename(name, name + ".call")
record = given.rpartition("# The session\\n")[2]
with open(folder + "/script") as file:
    rule = next(rule for rule in json.load(file) if rule["on"] in record)
while rule["held"] and not os.path.exists(folder + "/go"):
    time.sleep(0.02)
while sum(n.endswith(".call") for n in os.listdir(folder)) < rule["among"]:
    time.sleep(0.02)
print(rule["output"])
sys.exit(rule["code"])
"""
RATE_LIMITED = {"is_error": True, "api_error_status": 429, "result": "Usage limit reached"}


def proved(text, quote, **more):
    return {"text": text, "quote": quote, "turn": 1, **more}


def on_branch(transcript, branch):
    records = map(json.loads, transcript.path.read_text().splitlines())
    transcript.path.write_text(
        "".join(json.dumps(r | {"gitBranch": branch}) + "\n" for r in records)
    )


class Client:
    def __init__(self):
        self.path = Path(os.environ["PATH"]) / "claude"
        self.folder, self.rules = self.path.with_name("calls"), []

    def prints(self, output, code=0, on="", held=False, among=0):
        """A `held` answer waits for `release`, and one `among` others until that many are asked."""
        output = output if isinstance(output, str) else json.dumps(output)
        self.rules.insert(
            0, {"on": on, "output": output, "code": code, "held": held, "among": among}
        )
        self.folder.mkdir(exist_ok=True)
        (self.folder / "script").write_text(json.dumps(self.rules))
        if not self.path.exists():
            self.path.write_text(STAND_IN.format(python=sys.executable, folder=str(self.folder)))
            self.path.chmod(0o755)

    def answers(self, on="", held=False, among=0, **draft):
        output = {"is_error": False, "total_cost_usd": 0.02, "structured_output": draft}
        self.prints(output, 0, on, held, among)

    def release(self):
        (self.folder / "go").touch()

    @property
    def calls(self):
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob("*.call"))]

    @property
    def sent(self):
        return [call["stdin"] for call in self.calls]
