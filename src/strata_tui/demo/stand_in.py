"""The demo's `claude`: a program that gives prepared answers. All of them are invented.

It is run by its path, and imports nothing of ours, so it starts at once.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

ANSWERS: dict[str, dict[str, Any]] = {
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
    "20a6c7de-search": {
        "goal": "Make the product search ignore accents",
        "outcome": {"text": "Search folds accents.", "quote": "Search now folds accents"},
        "decisions": [
            {
                "title": "Fold accents when a product is saved",
                "text": "Products have a search_name column, with the accents folded",
                "why": "It can have an index, which unaccent() in the query cannot use",
                "cues": ["accents", "search_name", "shop/search.py"],
                "quote": "a folded search_name column, which has an index",
            }
        ],
        "dead_ends": [
            {
                "text": "Calling unaccent() in the search query",
                "why": "It skips the index, and a search took 1.8 s",
                "instead": "Search the folded column",
                "quote": "unaccent() in the query skips the index",
            }
        ],
    },
    "e41f77c0-refunds": {
        "goal": "Stop partial refunds from timing out",
        "outcome": {"text": "Refunds run in the worker.", "quote": "Refunds now go to the worker"},
        "errors": [
            {
                "title": "Partial refunds timed out at the proxy",
                "text": "The provider takes up to 40 s over a refund, and the proxy waits for 30",
                "fix": "Send refunds from the worker",
                "cues": ["504 Gateway Timeout", "refund", "shop/refunds.py"],
                "quote": "The provider takes up to 40 s",
            }
        ],
    },
    "0e8d41b7-depot": {
        "goal": "Decide where the second depot's stock is kept",
        "outcome": {"text": "Both depots share one database.", "quote": "share one database"},
    },
    "a97c52e4-labels": {
        "goal": "Make the small labels scan",
        "outcome": {"text": "Bars are 2 dots wide, and scan.", "quote": "They are now 2 dots"},
    },
}
# For the deep audit: the words that are wrong, those that show it, why, and what is right.
_CONFLICT = (
    "Staging is reset every Monday at 04:00",
    "Since the move to Fly, staging is reset every night",
    "One note has staging reset weekly, and a later one nightly.",
    "Staging is reset every night",
)


def _answer(keys: dict[str, object], question: str) -> dict[str, Any]:
    """A session is known by the quote of its outcome. Any other question gets nothing new."""
    if "findings" in keys:
        return {"findings": _conflicts(question)}
    known = (each for each in ANSWERS.values() if each["outcome"]["quote"] in question)
    return next(known, {"facts": []})


def _conflicts(question: str) -> list[dict[str, object]]:
    *quotes, why, correction = _CONFLICT
    if not all(quote in question for quote in quotes):
        return []
    wrong, against = (
        {"source": re.findall(r"^# (N\d+)", question.split(quote)[0], re.M)[-1], "quote": quote}
        for quote in quotes
    )
    finding = {"kind": "contradiction", "wrong": wrong, "against": against}
    return [finding | {"why": f"{why} (A sample.)", "correction": correction}]


def main(arguments: list[str]) -> None:
    match arguments:
        case ["-p", *_, "--json-schema", schema]:
            answer = _answer(json.loads(schema)["properties"], sys.stdin.buffer.read().decode())
            print(json.dumps({"structured_output": answer}))
        case ["mcp", _, "--scope", _, name, *starting]:
            servers = {name: {"command": starting[1], "args": starting[2:]}} if starting else {}
            state = Path(os.environ["CLAUDE_CONFIG_DIR"], ".claude.json")
            state.write_text(json.dumps({"mcpServers": servers}))
        case _:
            print("2.1.358 (the demo's stand-in)")


if __name__ == "__main__":
    main(sys.argv[1:])
