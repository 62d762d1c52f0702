"""The sample's transcripts: two sessions to close, and one that was forgotten."""

from __future__ import annotations

import random
import string
from datetime import datetime, timedelta
from pathlib import Path

from strata_tui.demo.transcript import Transcript

_PLAN = """# Stream large supplier files

## Decisions
- Read the file row by row — a 2 GB catalogue does not fit in the worker's memory
- Commit every 500 rows — a failed import can then resume where it stopped
"""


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
