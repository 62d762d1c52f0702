"""What each release stored and answered, in a folder named after its commit.

`scripts/record_release.py` makes one. A recording is never edited: where a test here fails, the
program has broken a promise. Names that come from paths are worked out here and not by the program,
so that a change to how it files things shows.
"""

import hashlib
import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from support import Project

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/home.json"))
SCRIPT = Path(sys.executable).with_name("strata-tui")
_TRANSCRIPT_WIDTH = 2048
_JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    type(None): "null",
}
_CLAUDE = """#!{python}
import json, sys
open(__file__ + ".sent", "w").write(sys.stdin.read())
draft = dict(goal="Add refunds", facts=[dict(text="It cites no real turn", turn=999)])
print(json.dumps(dict(is_error=False, total_cost_usd=0.02, structured_output=draft)))
"""


def placeholders(home, digests):
    """Each placeholder's value in one home. A digest is given as its length and what it is of."""
    values = {
        "@PROGRAM@": str(SCRIPT),
        "@HOME@": str(home),
        "@DASHED_HOME@": re.sub("[^A-Za-z0-9]", "-", str(home)),
        "@ABOVE_HOME@": str(home.parent),
        "@ANSWERS@": f"{int.from_bytes(os.fsencode(home / 'code/webshop')) % (2**89 - 1):x}",
    }
    for name, (length, text) in digests.items():
        values[name] = hashlib.sha256(filled(text, values).encode()).hexdigest()[:length]
    return values


def filled(text, values):
    return re.sub(r"@[A-Z][A-Z_0-9]*@", lambda found: values.get(found[0], found[0]), text)


def padded(transcript):
    """Closes count a transcript's bytes, so its size must not follow the length of the home."""
    return "".join(f"{line:{_TRANSCRIPT_WIDTH}}\n" for line in transcript.splitlines())


def git(folder, *arguments, stdin=""):
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, input=stdin, text=True, check=True, capture_output=True).stdout


def hook(project, event, **more):
    """The result of one event. Its session is a new one, unless `more` says otherwise."""
    given = {"hook_event_name": event, "session_id": "new", "cwd": str(project.root), **more}
    return project.run("hook", stdin=json.dumps(given))


def stand_in_for_claude():
    """Puts one on the scratch PATH, and returns the file that will hold what it was sent."""
    path = Path(os.environ["PATH"]) / "claude"
    path.write_text(_CLAUDE.format(python=sys.executable))
    path.chmod(0o755)
    return path.with_suffix(".sent")


def shape_of(value, path="$", found=None):
    """Each key path, with the types of the values there."""
    found = {} if found is None else found
    found.setdefault(path, set()).add(_JSON_TYPES[type(value)])
    for key, inner in value.items() if isinstance(value, dict) else ():
        shape_of(inner, f"{path}.{key}", found)
    for inner in value if isinstance(value, list) else ():
        shape_of(inner, f"{path}[]", found)
    return found


class OldHome:
    """A recorded home, laid out afresh in an empty one."""

    def __init__(self, release, home):
        text = (release / "home.json").read_text(encoding="utf-8")
        self.home, self.values = home, placeholders(home, json.loads(text)["digests"])
        self.recorded = json.loads(filled(text, self.values))
        self.answers = self.recorded["answers"]
        self.webshop, self.cafe, self.till = map(self.project, ("webshop", "cafe", "till"))
        for name, commits in self.recorded["git"].items():
            root = self.project(name).root
            git(root, "init", "-qb", "main", "--template=")
            git(root, "fast-import", stdin=commits)
            git(root, "reset", "-q")
        git(self.webshop.root, "worktree", "add", "-q", "../side", "side")
        self.side = self.project("side")
        for name, (key, mode, mtime_ns) in self.recorded["files"].items():
            text = self.recorded["texts"][key]
            path = self.webshop.write(home / name, padded(text) if ".jsonl" in name else text)
            path.chmod(int(mode, 8))
            os.utime(path, ns=(mtime_ns, mtime_ns))
        for name in self.recorded["databases"]:
            with closing(sqlite3.connect(home / name)) as database:
                database.executescript(
                    "PRAGMA synchronous = OFF; CREATE TABLE made_by AS SELECT 'old' AS version"
                )

    def project(self, name):
        return Project(self.home / "code" / name, git=False)

    def bytes_of(self, key):
        """A recorded text, or `None` for a file that was not there."""
        return key and self.recorded["texts"][key].encode()

    def play(self, run):
        """One of the recorded command lines or hook events."""
        run = json.loads(filled(json.dumps(run), self.values))
        project = self.project(run["in"])
        for name, text in run.get("files", {}).items():
            project.write(name, text)
        if "event" in run:
            return hook(project, **run["event"])
        if "--distill" in run["arguments"]:
            stand_in_for_claude()
        return project.run(*run["arguments"], "--json", stdin=run.get("stdin", ""))
