"""Building the sample in a scratch home, with our own writer."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.paths import memory_folder
from strata_tui.close.choices import Close, StepChoice
from strata_tui.close.planning import propose_close
from strata_tui.demo import story
from strata_tui.demo.sessions import record_sessions
from strata_tui.host.workspace import Workspace, open_workspace
from strata_tui.inbox.actions import propose_resolve
from strata_tui.inbox.entries import read_inbox
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft_json import parse_draft
from strata_tui.writing.writer import commit

# Nothing else passes, so no variable can point the demo at the person's real memory.
_KEPT_VARIABLES = ("PATH", "TERM", "COLORFGBG", "EDITOR", "VISUAL", "LANG", "STRATA_TUI_DEBUG")


@contextmanager
def sample_project() -> Iterator[tuple[Path, Mapping[str, str]]]:
    """The sample's folder and environment. All of it is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="strata-demo-") as home:
        workspace = build_sample(Path(home).resolve(), datetime.now().astimezone())
        yield workspace.project.root, workspace.places.environ


def build_sample(home: Path, now: datetime) -> Workspace:
    """Three weeks of a small web shop, up to `now`. The Workspace's clock stands still there."""
    environ = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environ |= {
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "CLAUDE_CODE_PROJECT_DIR_NAME": "webshop",
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    root = home / "code" / "webshop"
    _make_repository(root, environ, now)
    workspace = open_workspace(root, environ)
    for days, draft in story.CLOSES:
        _close(_at(workspace, now - timedelta(days=days)), draft)
    notes = memory_folder(workspace)
    for name, (days, text) in story.CLAUDES_NOTES.items():
        _write(notes / name, text, now - timedelta(days=days))
    loader = MemoryLoader(_at(workspace, now - timedelta(days=2)))
    commit(loader.workspace, propose_resolve(loader, read_inbox(loader).entries))
    for name, text in story.CHANGED_SINCE.items():
        _write(notes / name, text, now - timedelta(hours=2))
    record_sessions(home / ".claude", root, now)
    for path in (home / ".claude").rglob("*.jsonl"):
        _date(path, now)
    return _at(workspace, now)


def _at(workspace: Workspace, moment: datetime) -> Workspace:
    return replace(workspace, now=lambda: moment)


def _write(path: Path, text: str, changed: datetime) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    _date(path, changed)


def _date(path: Path, changed: datetime) -> None:
    os.utime(path, (changed.timestamp(), changed.timestamp()))


def _make_repository(root: Path, environ: Mapping[str, str], now: datetime) -> None:
    def git(moment: datetime, *arguments: str) -> None:
        dates = {
            f"GIT_{who}_DATE": moment.isoformat(timespec="seconds")
            for who in ("AUTHOR", "COMMITTER")
        }
        identity = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"]
        # Without git the sample only lacks its commits.
        with suppress(OSError):
            subprocess.run(
                ["git", *identity, *arguments],
                cwd=root,
                env={**environ, **dates},
                capture_output=True,
            )

    start = now - timedelta(days=30)
    for name, text in story.PROJECT_FILES.items():
        _write(root / name, text, start)
    git(start, "init", "--initial-branch=main")
    git(start, "add", ".")
    git(start, "commit", "-m", "Start the shop")
    git(start, "mv", *story.RENAMED)
    git(now - timedelta(days=9), "commit", "-m", "Gather the operations scripts")


def _close(workspace: Workspace, draft: Mapping[str, object]) -> None:
    close = Close.begin(MemoryLoader(workspace))
    close.supply(parse_draft(json.dumps(draft), "the sample"))
    for each in close.carried:
        each.choice = (
            StepChoice.DONE if each.entry.text in story.FINISHED_STEPS else StepChoice.KEEP
        )
    for change in commit(workspace, propose_close(close)).changes:
        _date(change.path, workspace.now())
