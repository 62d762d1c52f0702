"""What Claude might write of the sample's sessions. It is invented, and shown as a sample."""

from __future__ import annotations

from strata_tui.close.choices import Close
from strata_tui.close.distilling import as_far_as_read
from strata_tui.distill.answers import keep_answer
from strata_tui.distill.checking import checked
from strata_tui.distill.request import Background, request_for
from strata_tui.memory.loader import MemoryLoader

_ANSWERS: dict[str, dict[str, object]] = {
    "7c1e04b2-importer": {
        "id": "stream-supplier-files",
        "goal": "Import big supplier files without running out of memory",
        "outcome": {
            "text": "The importer streams rows and resumes after a failure; its 14 tests pass. "
            "Nothing is committed yet.",
            "quote": "The importer now streams rows",
        },
        "decisions": [
            {
                "title": "Commit imports every 500 rows",
                "text": "The importer reads row by row and commits every 500 rows",
                "why": "A 2 GB catalogue does not fit in memory, and a failed import can resume",
                "cues": ["supplier catalogue", "batch size", "shop/importer.py"],
                "quote": "a failed import can then resume where it stopped",
            }
        ],
        "errors": [
            {
                "title": "A resumed import read the header again",
                "text": "Resuming failed with KeyError: 'sku', as the header was read as a row",
                "fix": "Skip the header after a seek",
                "cues": ["KeyError: 'sku'", "resume import", "shop/importer.py"],
                "quote": "The header row was read again on resuming",
            }
        ],
        "dead_ends": [
            {
                "text": "Importing with pandas",
                "why": "It held every row in memory",
                "triggers": ["pip install pandas"],
                "cues": ["dataframe", "read_csv"],
                "quote": "We tried pandas and it didn't work",
            }
        ],
        "preferences": [
            {
                "text": "Always use pnpm in this repo, never npm",
                "quote": "always use pnpm in this repo",
            }
        ],
        # It shows what becomes of an item whose quote is not in the session.
        "facts": [{"text": "Suppliers also send XML", "quote": "some suppliers send XML files"}],
        "next_steps": [
            {
                "text": "Show import progress in the admin page",
                "quote": "imports in 90 MB of memory",
            }
        ],
    },
    "b58d93fa-mailer": {
        "id": "double-confirmations",
        "goal": "Send each order confirmation once",
        "outcome": {
            "text": "A retried webhook sends no second email; its 9 tests pass.",
            "quote": "a retried webhook sends no second email",
        },
        "errors": [
            {
                "title": "Webhook retries sent confirmations twice",
                "text": "The payment provider retries its webhook, and each retry sent an email",
                "fix": "Store each event id, and ignore those already handled",
                "cues": ["duplicate email", "webhook retry", "shop/webhooks.py"],
                "quote": "Each event id is now stored",
            }
        ],
    },
}


def keep_sample_answers(loader: MemoryLoader) -> None:
    """Checked and stored as real ones are, so the wizard needs no client."""
    close = Close.begin(loader)
    background = Background(loader, close.memory)
    for each in as_far_as_read(close, close.chosen.values()):
        answer = checked(request_for(background, each, each.unread[0]), _ANSWERS[each.session])
        answer.is_sample = True
        keep_answer(loader.workspace, each.material.unclosed.session, answer)
