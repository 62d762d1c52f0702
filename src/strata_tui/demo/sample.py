"""Building the sample in a scratch home, with our own writer."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.paths import memory_folder
from strata_tui.close.choices import Close, StepChoice
from strata_tui.close.distilling import as_far_as_read
from strata_tui.close.planning import propose_close
from strata_tui.demo import sessions, stand_in, story
from strata_tui.demo.conversations import BACKFILL_FAILURE, BACKFILL_REQUEST, made_up_key
from strata_tui.demo.neighbours import NEIGHBOURS, Neighbour
from strata_tui.distill.answers import keep_answer
from strata_tui.distill.checking import checked
from strata_tui.distill.request import Background, request_for
from strata_tui.hook_answers.answers import HookAnswers
from strata_tui.host.workspace import Workspace, open_workspace
from strata_tui.inbox.actions import propose_resolve
from strata_tui.inbox.entries import read_inbox
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Entry, Part
from strata_tui.model.draft_json import parse_draft
from strata_tui.recall.telling import recalled
from strata_tui.sessions.capturing import capture
from strata_tui.sessions.suggestions import suggest
from strata_tui.setup.adoption import propose_adoption, system_named
from strata_tui.setup.install import propose_setup
from strata_tui.writing.writer import commit

# Nothing else passes, so no variable can point the demo at the person's real memory.
_KEPT_VARIABLES = ("TERM", "COLORFGBG", "EDITOR", "VISUAL", "LANG", "STRATA_TUI_DEBUG")


@contextmanager
def sample_project() -> Iterator[tuple[Path, Mapping[str, str]]]:
    """The sample's folder and environment. All of it is removed afterwards."""
    # A background job may still be writing to its cache.
    with tempfile.TemporaryDirectory(prefix="strata-demo-", ignore_cleanup_errors=True) as home:
        workspace = build_sample(Path(home).resolve(), datetime.now().astimezone())
        yield workspace.project.root, workspace.places.environ


def build_sample(home: Path, now: datetime) -> Workspace:
    """Five weeks of a small web shop, up to `now`. The Workspace's clock stands still there."""
    environ, root, claude = _environment(home), home / "code" / "webshop", home / ".claude"
    _make_repository(root, environ, now)
    # The usual folder would have the scratch home's long and random name in its own.
    settings = {"autoMemoryDirectory": "~/.claude/projects/webshop/memory"}
    _write(root / ".claude/settings.local.json", json.dumps(settings), now)
    workspace = open_workspace(root, environ)
    for neighbour in NEIGHBOURS:
        _build_neighbour(root.with_name(neighbour.name), environ, neighbour, now)
    oldest, *_ = [_close(_at(workspace, _evening(past, now)), past) for past in story.CLOSES]
    notes = memory_folder(workspace)
    for name, (days, text) in story.CLAUDES_NOTES.items():
        _write(notes / name, text, now - timedelta(days=days))
    loader = MemoryLoader(_at(workspace, now - timedelta(days=2)))
    commit(loader.workspace, propose_resolve(loader, read_inbox(loader).entries))
    for name, text in story.CHANGED_SINCE.items():
        _write(notes / name, text.replace("KEY", made_up_key(2)), now - timedelta(hours=2))
    (notes / story.DELETED_SINCE).unlink()
    sessions.record_open(claude, root, now)
    for path in home.glob(".c*/**/*.jsonl"):
        last = json.loads(path.read_bytes().splitlines()[-1])
        _date(path, datetime.fromisoformat(last["timestamp"]))
    workspace = _at(workspace, now)
    _keep_answers(MemoryLoader(workspace))
    _connect(workspace)
    # The client has deleted it by now, and our copy is left.
    capture(MemoryLoader(workspace), oldest, ended=True)
    oldest.unlink()
    return workspace


def _environment(home: Path) -> dict[str, str]:
    programs = home / "bin"
    for name, words in (
        ("claude", ("-I", "-S", stand_in.__file__)),
        ("strata-tui", ("-P", "-m", "strata_tui")),
    ):
        script = f'#!/bin/sh\nexec {shlex.join([sys.executable, *words])} "$@"\n'
        _write(programs / name, script, datetime.now())
        (programs / name).chmod(0o700)
    return {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ} | {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(programs), *os.get_exec_path()]),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "STRATA_TUI_MANAGED_DIR": str(home / "managed"),
        "GIT_CONFIG_NOSYSTEM": "1",
        # Clients are looked for only there.
        "STRATA_TUI_DEMO": str(programs),
    }


def _at(workspace: Workspace, moment: datetime) -> Workspace:
    return replace(workspace, now=lambda: moment)


def _evening(past: story.Past, now: datetime) -> datetime:
    """At whatever hour the demo starts, no past session runs across midnight."""
    return (now - timedelta(days=past.days_ago)).replace(hour=17, minute=30)


def _write(path: Path, text: str, changed: datetime) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    _date(path, changed)


def _date(path: Path, changed: datetime) -> None:
    os.utime(path, (changed.timestamp(), changed.timestamp()))


def _git(root: Path, environ: Mapping[str, str], moment: datetime, *arguments: str) -> None:
    dates = {
        f"GIT_{who}_DATE": moment.isoformat(timespec="seconds") for who in ("AUTHOR", "COMMITTER")
    }
    identity = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"]
    # Without git the sample only lacks its commits.
    with suppress(OSError):
        subprocess.run(
            ["git", *identity, *arguments], cwd=root, env={**environ, **dates}, capture_output=True
        )


def _first_commit(root: Path, environ: Mapping[str, str], moment: datetime, subject: str) -> None:
    for arguments in (("init", "--initial-branch=main"), ("add", "."), ("commit", "-m", subject)):
        _git(root, environ, moment, *arguments)


def _make_repository(root: Path, environ: Mapping[str, str], now: datetime) -> None:
    git = partial(_git, root, environ)
    start = now - timedelta(days=45)
    for name, text in story.PROJECT_FILES.items():
        _write(root / name, text, start)
    _first_commit(root, environ, start, "Start the shop")
    git(start, "mv", *story.RENAMED)
    _write(root / "Makefile", story.LATER_MAKEFILE, start)
    git(now - timedelta(days=9), "commit", "-am", "Gather the operations scripts")
    for branch, folder in story.WORKTREES.items():
        git(now, "worktree", "add", "-b", branch, f"../{folder}")
    git(now, "branch", "fix/double-mail")
    git(now, "checkout", "-b", "feat/importer")


def _build_neighbour(
    root: Path, environ: Mapping[str, str], neighbour: Neighbour, now: datetime
) -> None:
    def day(match: re.Match[str]) -> str:
        return f"{now - timedelta(days=int(match[1])):%Y-%m-%d}"

    then = _evening(neighbour.session, now)
    for name, text in neighbour.files.items():
        _write(root / name, re.sub(r"DAY-(\d+)", day, text), then)
    if neighbour.commit:
        _first_commit(root, environ, then - timedelta(minutes=20), neighbour.commit)
    loader = MemoryLoader(workspace := _at(open_workspace(root, environ), then))
    if neighbour.adopts:
        system = system_named(loader, neighbour.adopts)
        commit(workspace, propose_adoption(loader, system, claude_keeps_notes=True))
        _close(workspace, neighbour.session)
    else:
        sessions.record_past(workspace.places.claude, root, neighbour.session, then)
    for name, text in neighbour.notes.items():
        _write(memory_folder(workspace) / name, text, then)


def _close(workspace: Workspace, past: story.Past) -> Path:
    """Gives the session's transcript."""
    claude, root = workspace.places.claude, workspace.project.root
    transcript = sessions.record_past(claude, root, past, workspace.now())
    close = Close.begin(MemoryLoader(workspace))
    draft = parse_draft(json.dumps(past.draft | {"sessions": [past.session]}), "the sample")
    for entry in draft.entries:
        entry.session, entry.turn = past.session, transcript.turns
    close.supply(draft)
    for each in close.carried:
        each.choice = (
            StepChoice.DONE if each.entry.text in story.FINISHED_STEPS else StepChoice.KEEP
        )
    for change in commit(workspace, propose_close(close)).changes:
        _date(change.path, workspace.now())
    return transcript.path


def _keep_answers(loader: MemoryLoader) -> None:
    """Today's are checked and stored as real ones are, so the wizard opens on them."""
    close = Close.begin(loader)
    background = Background(loader, close.memory)
    for each in as_far_as_read(close, close.chosen.values()):
        request = request_for(background, each, each.unread[0])
        answer = replace(checked(request, stand_in.ANSWERS[each.session]), is_sample=True)
        keep_answer(loader.workspace, each.material.unclosed.session, answer)


def _connect(workspace: Workspace) -> None:
    """Set Claude Code up, and have a running session be told something and propose something."""
    commit(workspace, propose_setup(workspace, program=["strata-tui"]))
    folder, environ = str(workspace.project.launch), workspace.places.environ
    HookAnswers(folder, environ).recall()
    tell = partial(recalled, environ, folder, sessions.BACKFILL, "")
    tell(lambda teller: teller.at_prompt(BACKFILL_REQUEST))
    tell(lambda teller: teller.at_failure(BACKFILL_FAILURE))
    suggest(workspace, Entry(Part.FACTS, story.PROPOSED_FACT, session=sessions.BACKFILL))
