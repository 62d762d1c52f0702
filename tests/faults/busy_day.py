"""A project whose next close creates, changes and archives, and how to compare its files."""

import json
import os
import shutil
from pathlib import Path

from support import days_ago


def prepare_close(project):
    """Returns the command line of a close that rolls working memory and empties the buffer."""
    name = project.root.name
    blocks = (
        f"## Session — 2020-01-0{n} | s{n}\n**Project:** {name}\n\n**Goal:** Old {n}\n"
        for n in (1, 2, 3)
    )
    project.write(project.working_memory, "# Working Memory\n\n" + "\n---\n\n".join(blocks))
    turn = f"## {days_ago(1):%F} 09:01:00 UTC\n- **project:** {name}\n- **intent:** fix it\n"
    project.write(project.store / "session-buffer.md", f"# Session Buffer\n\n{turn}")
    project.transcript("s").prompt("Fix the rounding of totals").edit("cart.py").reply("Done.")
    draft = {"id": "rounding", "sessions": ["s"], "goal": "Round per line", "dead_ends": ["Floats"]}
    return (
        "close",
        "--draft",
        project.write(project.home / "draft.json", json.dumps(draft)),
        "--yes",
    )


def prepare_fix(project):
    project.write(project.auto_memory / "MEMORY.md", "- [Kept](kept.md) — a note\n")
    for name in ("kept", "orphan"):
        project.write(
            project.auto_memory / f"{name}.md",
            f"---\nname: {name}\ndescription: About {name}\n\n# Text\nMore.\n",
        )
    return "audit", "--fix", "--yes"


def prepare_undo(project):
    assert project.run(*prepare_close(project)).code == 0
    return "undo", "--yes"


def picture(project):
    """The person's files and folders, and how many closes and changes we have on record."""
    found = {}
    for folder, inner, names in os.walk(project.home):
        inner[:] = [name for name in inner if name not in (".local", ".cache", "objects", "hooks")]
        found[Path(folder)] = None
        found |= {Path(folder, name): Path(folder, name).read_bytes() for name in names}
    state = project.state
    return found | {name: len(list(state.glob(f"{name}/[0-9]*"))) for name in ("closes", "history")}


def leftovers(project):
    patterns = ("*.tmp", "*.lock", "journal/record.json", "interrupted")
    return [path for pattern in patterns for path in project.home.rglob(pattern)]


class Snapshot:
    def __init__(self, project):
        self.home, self.copy = project.home, project.home.with_name("snapshot")
        shutil.copytree(self.home, self.copy, ignore=shutil.ignore_patterns("*.sample"))

    def restore(self):
        for inner in self.home.iterdir():
            shutil.rmtree(inner) if inner.is_dir() else inner.unlink()
        shutil.copytree(self.copy, self.home, dirs_exist_ok=True)
