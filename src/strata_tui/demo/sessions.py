"""The sample's sessions, written as their agents would have. All of them are invented."""

from __future__ import annotations

import json
import os
import random
import string
from datetime import datetime, timedelta
from pathlib import Path

from strata_tui.demo import story
from strata_tui.demo.transcript import Transcript

_PLAN = """# Stream large supplier files

## Decisions
- Read the file row by row — a 2 GB catalogue does not fit in the worker's memory
- Commit every 500 rows — a failed import can then resume where it stopped
"""
BACKFILL = "5d90c3a1-backfill"
BACKFILL_REQUEST = "Backfill the totals of old orders. Should we round each cart line there too?"


def made_up_key(seed: int) -> str:
    """For the scan to find. It is made at run time, so that no file of ours holds one."""
    letters = random.Random(seed).choices(string.ascii_letters + string.digits, k=24)
    return "_".join(("sk", "live", "".join(letters)))


def record_closed(claude: Path, root: Path, past: story.Past, end: datetime) -> None:
    """The session behind one of the story's closes."""
    session = Transcript(claude, root, past.session, end - timedelta(minutes=20), past.branch)
    for request, file, report in past.turns:
        session.prompt(request).edit(file).run("pytest -q", "212 passed").reply(report)
    session.leave()


def record_open(claude: Path, root: Path, now: datetime) -> None:
    """Two of today's to close, two that are running, and two old ones for a harvest."""
    # Both of today's sessions end on one day, also when the demo starts just after midnight.
    start = now - timedelta(minutes=100)
    if start.date() != (now - timedelta(minutes=35)).date():
        start -= timedelta(hours=2)
    _importer(Transcript(claude, root, "7c1e04b2-importer", start, "feat/importer"))
    start += timedelta(minutes=40)
    _mailer(Transcript(claude, root, "b58d93fa-mailer", start, "fix/double-mail"))

    start = now - timedelta(minutes=12)
    gifts, backfill = (
        Transcript(claude, root.with_name(folder), session, start, branch)
        for session, (branch, folder) in zip(
            ("9a3b6e58-gifts", BACKFILL), story.WORKTREES.items(), strict=True
        )
    )
    gifts.prompt("Let customers buy and redeem gift cards").edit("shop/gifts.py")
    options = [{"label": "One year"}, {"label": "Five years"}, {"label": "Never"}]
    asked = {"questions": [{"question": "When do cards expire?", "options": options}]}
    call = {"type": "tool_use", "id": "asking", "name": "AskUserQuestion", "input": asked}
    _running(claude, gifts.record("assistant", [call]), "waiting")
    backfill.raw(type="custom-title", customTitle="Backfill old totals").prompt(BACKFILL_REQUEST)
    _running(claude, backfill.reply("Yes: invoices round each line, so I will too."), "busy")

    old = Transcript(claude, root, "20a6c7de-search", now - timedelta(days=16), "main")
    old.prompt("Make the product search ignore accents").edit("shop/search.py")
    old.reply("That is too slow. Calling unaccent() in the query skips the index: 1.8 s a search.")
    old.edit("shop/search.py").reply(
        "Search now folds accents, so “creme” finds “Crème brûlée torch”. "
        "It looks in a folded search_name column, which has an index."
    ).leave()
    _codex(claude.with_name(".codex"), root, now - timedelta(days=9))


def _running(claude: Path, session: Transcript, status: str) -> None:
    """Our own process stands in for the client."""
    said = {"pid": os.getpid(), "sessionId": session.id, "cwd": str(session.cwd), "status": status}
    said |= {"waitingFor": "input needed"} if status == "waiting" else {}
    (claude / "sessions").mkdir(exist_ok=True)
    (claude / "sessions" / f"{session.id}.json").write_text(json.dumps(said))


def _codex(codex: Path, root: Path, start: datetime) -> None:
    session = "e41f77c0-refunds"
    request = "Partial refunds fail with 504 Gateway Timeout. Find out why"
    report = (
        "The provider takes up to 40 s over a refund, and our proxy gives up after 30. "
        "Refunds now go to the worker, and its webhook marks the order."
    )
    changes = {str(root / "shop/refunds.py"): {"type": "update"}}
    records = [
        ("session_meta", {"id": session, "cwd": str(root), "git": {"branch": "main"}}),
        ("event_msg", {"type": "user_message", "message": request}),
        ("event_msg", {"type": "patch_apply_end", "success": True, "changes": changes}),
        ("event_msg", {"type": "agent_message", "message": report}),
    ]
    path = codex / f"sessions/{start:%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{session}.jsonl"
    path.parent.mkdir(parents=True)
    with path.open("w", encoding="utf-8") as file:
        for minutes, (kind, payload) in enumerate(records):
            at = (start + timedelta(minutes=minutes)).isoformat()
            print(json.dumps({"timestamp": at, "type": kind, "payload": payload}), file=file)


def _importer(session: Transcript) -> None:
    session.raw(type="custom-title", customTitle="Stream supplier files")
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
    session.raw(type="custom-title", customTitle="Send confirmations once")
    session.prompt("Order confirmations are sent twice when the payment webhook retries")
    session.edit("shop/webhooks.py").run("pytest tests/test_webhooks.py", "9 passed")
    session.tasks(
        completed=["Ignore webhook events that were already handled"],
        pending=[f"Replay yesterday's events with {made_up_key(1)}"],
    )
    session.reply("Each event id is now stored, so a retried webhook sends no second email.")
    session.leave()
