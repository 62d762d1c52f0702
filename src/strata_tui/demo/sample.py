"""Building the sample in a scratch home, with our own writer."""

from __future__ import annotations

import json
import os
import random
import string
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
from strata_tui.demo.answers import keep_sample_answers
from strata_tui.demo.transcript import Transcript
from strata_tui.host.workspace import Workspace, open_workspace
from strata_tui.inbox.actions import propose_resolve
from strata_tui.inbox.entries import read_inbox
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft_json import parse_draft
from strata_tui.writing.writer import commit

# Nothing else passes, so no variable can point the demo at the person's real memory.
_KEPT_VARIABLES = ("PATH", "TERM", "COLORFGBG", "EDITOR", "VISUAL", "LANG", "STRATA_TUI_DEBUG")

_PLAN = """# Stream large supplier files

## Decisions
- Read the file row by row — a 2 GB catalogue does not fit in the worker's memory
- Commit every 500 rows — a failed import can then resume where it stopped
"""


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
        "STRATA_TUI_MANAGED_DIR": str(home / "managed"),
        "GIT_CONFIG_NOSYSTEM": "1",
        # Keeps it from starting a real client on a made-up session.
        "STRATA_TUI_DEMO": "1",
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
    keep_sample_answers(MemoryLoader(_at(workspace, now)))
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


def record_sessions(claude: Path, root: Path, now: datetime) -> None:
    """Write them as Claude Code would have."""
    # Both of today's sessions end on one day, also when the demo starts just after midnight.
    start = now - timedelta(minutes=100)
    start = (
        start
        if start.date() == (now - timedelta(minutes=35)).date()
        else start - timedelta(hours=2)
    )
    _importer(Transcript(claude, root, "7c1e04b2-importer", start))
    _mailer(Transcript(claude, root, "b58d93fa-mailer", start + timedelta(minutes=40)))
    forgotten = Transcript(claude, root, "20a6c7de-search", now - timedelta(days=16))
    forgotten.prompt("Make the product search ignore accents").edit("shop/search.py")
    forgotten.reply("Search now folds accents, so “creme” finds “Crème brûlée torch”.").leave()


def _importer(session: Transcript) -> None:
    session.prompt("The importer runs out of memory on big supplier files, can you fix it?")
    session.call("ExitPlanMode", {"plan": _PLAN}, "User has approved your plan.")
    session.edit("shop/importer.py").edit("tests/test_importer.py")
    test = "pytest tests/test_importer.py"
    session.run(test, "FAILED test_resume - KeyError: 'sku'", exit_code=1)
    session.reply("The header row was read again on resuming. I now skip it after a seek.")
    session.edit("shop/importer.py").run(test, "14 passed")
    session.refuse("pip install pandas", "We tried pandas and it didn't work, it held every row")
    session.refuse("npm install csv-parse", "No, always use pnpm in this repo, never npm")
    session.tasks(
        completed=["Stream rows from the supplier file", "Resume a failed import"],
        pending=["Show import progress in the admin page"],
    )
    session.reply("The importer now streams rows, and a 2 GB catalogue imports in 90 MB of memory.")
    session.leave()


def _mailer(session: Transcript) -> None:
    # Made up at run time, for the Security step to find.
    key = "_".join(
        (
            "sk",
            "live",
            "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=24)),
        )
    )
    session.prompt("Order confirmations are sent twice when the payment webhook retries")
    session.edit("shop/webhooks.py").run("pytest tests/test_webhooks.py", "9 passed")
    session.tasks(
        completed=["Ignore webhook events that were already handled"],
        pending=[f"Replay yesterday's events with {key}"],
    )
    session.reply("Each event id is now stored, so a retried webhook sends no second email.")
    session.leave()
