"""Putting the sample's sessions where their agents would have."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from strata_tui.demo import conversations, story
from strata_tui.demo.transcript import Transcript

BACKFILL = "5d90c3a1-backfill"


def record_past(claude: Path, root: Path, past: story.Past, end: datetime) -> Transcript:
    session = Transcript(claude, root, past.session, end - timedelta(minutes=25), past.branch)
    past.talk(session)
    return session.leave()


def record_open(claude: Path, root: Path, now: datetime) -> None:
    """Two of today's to close, two that are running, and two old ones for a harvest."""

    def record(
        talk: Callable[[Transcript], None], session: str, branch: str, start: datetime
    ) -> Transcript:
        folder = root.with_name(story.WORKTREES.get(branch, root.name))
        talk(transcript := Transcript(claude, folder, session, start, branch))
        return transcript

    # Both of today's sessions end on one day, also when the demo starts just after midnight.
    start = now - timedelta(minutes=110)
    if start.date() != (now - timedelta(minutes=35)).date():
        start -= timedelta(hours=2)
    record(conversations.importer, "7c1e04b2-importer", "feat/importer", start).leave()
    start += timedelta(minutes=50)
    record(conversations.mailer, "b58d93fa-mailer", "fix/double-mail", start).leave()

    start = now - timedelta(minutes=22)
    gifts = record(conversations.gifts, "9a3b6e58-gifts", "feat/gift-cards", start)
    _running(claude, gifts, "waiting")
    _running(claude, record(conversations.backfill, BACKFILL, "fix/rounding", start), "busy")

    record(conversations.accents, "20a6c7de-search", "main", now - timedelta(days=16)).leave()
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
    cause = "The provider takes up to 40 s over a refund, and our proxy gives up after **30**."
    report = "Refunds now go to the worker, and its webhook marks the order."
    changes = {str(root / "shop/refunds.py"): {"type": "update"}}
    command = {"call_id": "logs", "arguments": json.dumps({"cmd": "fly logs | grep refund"})}
    output = {"call_id": "logs", "output": "POST /refunds 504 30.0s"}
    records = [
        ("session_meta", {"id": session, "cwd": str(root), "git": {"branch": "main"}}),
        ("event_msg", {"type": "user_message", "message": request}),
        ("response_item", {"type": "function_call", "name": "exec_command", **command}),
        ("response_item", {"type": "function_call_output", **output}),
        ("event_msg", {"type": "agent_message", "message": cause}),
        ("event_msg", {"type": "user_message", "message": "Then do not make the page wait"}),
        ("event_msg", {"type": "patch_apply_end", "success": True, "changes": changes}),
        ("event_msg", {"type": "agent_message", "message": report}),
    ]
    path = codex / f"sessions/{start:%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{session}.jsonl"
    path.parent.mkdir(parents=True)
    with path.open("w", encoding="utf-8") as file:
        for minutes, (kind, payload) in enumerate(records):
            at = (start + timedelta(minutes=minutes)).isoformat()
            print(json.dumps({"timestamp": at, "type": kind, "payload": payload}), file=file)
