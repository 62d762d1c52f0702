"""What the sample project remembers. All of it is invented."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from strata_tui.demo import conversations
from strata_tui.demo.transcript import Transcript

PROJECT_FILES = {
    "README.md": "# Webshop\n\nKitchen tools, sold online.\n",
    "CLAUDE.md": (
        "# Webshop\n\nA Django shop with a small TypeScript front end.\n\n"
        "- Run the tests with `pytest -q` before every commit.\n"
        "- Money is `Decimal` in Python and integer cents in the database.\n"
    ),
    ".claude/rules/migrations.md": (
        '---\npaths: ["shop/migrations/**"]\n---\n\n# Never edit a deployed migration\n\n'
        "**Why:** staging would not run it again, and would drift from production.\n"
    ),
    ".claude/agent-memory/reviewer/MEMORY.md": (
        "# Reviewer\n\n- Check that a new column with an amount ends in `_cents`.\n"
    ),
    "Makefile": "test:\n\tpytest -q\n\nseed:\n\t./manage.py loaddata products\n",
    "shop/cart.py": "FREE_SHIPPING_CENTS = 7500\n",
    "shop/importer.py": "",
    "shop/webhooks.py": "",
    "ops/README.md": "# Operations\n",
    "scripts/deploy.sh": "#!/bin/sh\nfly deploy --strategy bluegreen\n",
}
RENAMED = ("scripts/deploy.sh", "ops/deploy.sh")
LATER_MAKEFILE = PROJECT_FILES["Makefile"].replace("seed:", "fixtures:")
WORKTREES = {"feat/gift-cards": "webshop-gifts", "fix/rounding": "webshop-rounding"}
PROPOSED_FACT = "Orders from before 2024 have no lines, only a total"
FINISHED_STEPS = ("Load the 2026 VAT rates", "Cache the category menu")


def _note(title: str, category: str, tags: str, body: str) -> dict[str, object]:
    return {"title": title, "category": category, "tags": tags.split(), "body": body}


_ROUNDING = """Invoices round each line, so the cart must too. The rate for each line comes from \
[[vat-rates-live-in-the-database]].

## Why it matters

| Three lines of 4.93 | VAT | Total |
|---|--:|--:|
| Rounded for each line | 3.12 | 17.91 |
| Rounded once | 3.11 | 17.90 |

## In the code

```python
def total(lines):
    return sum(line.gross.quantize(CENT, ROUND_HALF_UP) for line in lines)
```

Check a change as in [[running-the-integration-tests]]."""


class Past(NamedTuple):
    """A session that was closed."""

    days_ago: int
    session: str
    branch: str
    talk: Callable[[Transcript], None]
    draft: dict[str, object]


CLOSES = (
    Past(
        33,
        "c3d1f0aa-checkout",
        "main",
        conversations.checkout,
        {
            "id": "checkout-speed",
            "goal": "Bring checkout under one second",
            "outcome": "Checkout takes 640 ms at the 95th percentile, down from 2.3 s",
            "actions": ["Prefetched cart lines with their products", "Indexed orders by customer"],
            "files": ["shop/cart.py", "shop/views.py"],
            "facts": ["Use pnpm in this repo, npm rewrites the lockfile"],
            "dead_ends": [
                {
                    "text": "Caching whole checkout pages",
                    "context": "Slow checkout",
                    "why": "One customer saw another's basket",
                    "instead": "Cache only the product fragments",
                },
                {
                    "text": "Installing front-end packages with npm",
                    "why": "It rewrites pnpm's lockfile, and the build fails",
                    "instead": "pnpm add",
                    "triggers": ["npm install"],
                },
            ],
            "next_steps": ["Cache the category menu"],
            "notes": [
                _note(
                    "Cart pages made one query for each line",
                    "error",
                    "django database performance",
                    "**Symptom:** checkout slowed down with every item in the basket.\n\n"
                    '**Fix:** `prefetch_related("lines__product")` where the cart is loaded.',
                ),
            ],
        },
    ),
    Past(
        12,
        "41be92d7-vat",
        "main",
        conversations.vat,
        {
            "id": "tax-tables",
            "goal": "Charge the right VAT in Belgium and France",
            "outcome": "Rates come from a table, by country and product class",
            "actions": ["Added the rates table and its admin page"],
            "decisions": [
                {
                    "text": "Keep VAT rates in the database",
                    "why": "Accounting changes them without a deploy",
                }
            ],
            "facts": ["Integration tests need the Redis container running first"],
            "preferences": ["Small commits, each with passing tests"],
            "next_steps": ["Load the 2026 VAT rates"],
            "notes": [
                _note(
                    "VAT rates live in the database",
                    "decision",
                    "money database tax",
                    "Accounting changes rates without a deploy. Each order copies the rate that "
                    "applied, so old invoices never change. The cart loads them with its lines: "
                    "see [[cart-pages-made-one-query-for-each-line]].",
                ),
                _note(
                    "Running the integration tests",
                    "skill",
                    "testing docker workflow",
                    "1. `docker compose up -d redis db`\n2. `pytest -q -m integration`\n"
                    "3. `docker compose down`, or the next run finds stale queues",
                )
                | {"cues": ["redis.exceptions.ConnectionError"]},
            ],
        },
    ),
    Past(
        6,
        "8f27ab64-stock",
        "main",
        conversations.stock,
        {
            "id": "stock-sync",
            "goal": "Keep stock in step with the warehouse",
            "outcome": "Stock changes arrive within five seconds",
            "actions": ["Subscribed to the warehouse's webhooks"],
            "errors": [
                {
                    "text": "Integration tests hung until the Redis container was started",
                    "fix": "Start it first",
                }
            ],
            "facts": ["Ran npm install by mistake; the project is pnpm only"],
            "dead_ends": [
                {
                    "text": "Polling the warehouse every minute",
                    "why": "Its API allows 500 calls a day",
                    "instead": "Subscribe to its webhooks",
                    "retry_when": "We move to the paid plan",
                }
            ],
            "next_steps": ["Alert when the warehouse is silent for an hour"],
            "notes": [
                _note(
                    "The warehouse API allows 500 calls a day",
                    "environment",
                    "api warehouse limits",
                    "Past that it answers 429 until midnight UTC. Webhooks are not counted.",
                ),
            ],
        },
    ),
    Past(
        1,
        "d6a4c815-rounding",
        "fix/rounding",
        conversations.rounding,
        {
            "id": "cart-rounding",
            "goal": "Stop one-cent drift in totals",
            "outcome": "Totals match the invoices for all of last month's orders",
            "actions": ["Moved totals to Decimal"],
            "files": ["shop/cart.py", "shop/tax.py"],
            "decisions": [{"text": "Round per line", "why": "The invoices do"}],
            "worked": ["Replaying last month's orders"],
            "dead_ends": [
                {
                    "text": "Rounding once at the end",
                    "context": "One-cent drift",
                    "why": "The invoices disagreed on 3% of orders",
                    "instead": "Round each line",
                    "retry_when": "Invoicing changes",
                }
            ],
            "debt": [{"text": "Shipping VAT is hard-coded", "revisit_when": "A third country"}],
            "facts": ["Start Redis before the integration test suite"],
            "next_steps": ["Backfill the totals of old orders"],
            "notes": [
                _note(
                    "Round each cart line, not the total",
                    "decision",
                    "money python invoices",
                    _ROUNDING,
                ),
            ],
        },
    ),
)


def claudes_note(name: str, kind: str, description: str, body: str) -> str:
    header = f'name: {name}\ndescription: "{description}"\nmetadata:\n  type: {kind}'
    return f"---\n{header}\n---\n\n{body}\n"


_STAGING = claudes_note(
    "staging",
    "project",
    "Staging is reset from a production copy every Monday",
    "Staging is reset every Monday at 04:00, so test orders do not last the week.",
)
_BE_BRIEF = (
    "feedback",
    "Lead with the result and skip the recap",
    "Lead with the result, and do not list the changes.\n\n**Why:** the diff is already on screen.",
)
DELETED_SINCE = "mail.md"
_MAIL_ROW = "- [Mail](mail.md) — caught on staging\n"
CLAUDES_NOTES = {
    "MEMORY.md": (
        3,
        "- [Deploying](deploy.md) — blue-green, from main only\n"
        "- [Staging](staging.md) — reset every Monday\n"
        "- [Short answers](short-answers.md) — lead with the result\n"
        "- [Shipping](shipping.md) — free above a threshold\n"
        "- [Sample data](sample-data.md) — for a fresh database\n"
        f"{_MAIL_ROW}"
        "- [Replies](replies.md) — result first\n"
        "- [Old payment provider](mollie.md) — refunds for orders before March\n",
    ),
    "deploy.md": (
        21,
        claudes_note(
            "deploy",
            "reference",
            "Deploys are blue-green and go from main only",
            "Run `scripts/deploy.sh` from main. It waits for the health check, then switches.\n\n"
            "Try migrations on [[staging]] first.",
        ),
    ),
    "heroku.md": (
        28,
        claudes_note(
            "heroku", "reference", "Deploys go to Heroku", "Push main to the `heroku` remote."
        ).replace("metadata:", "superseded_by: deploy\nmetadata:"),
    ),
    DELETED_SINCE: (
        11,
        claudes_note(
            "mail",
            "project",
            "Staging sends no real mail",
            "Mailpit catches all of it, and shows it on port 8025.",
        ),
    ),
    "staging.md": (14, _STAGING),
    "short-answers.md": (8, claudes_note("short-answers", *_BE_BRIEF)),
    "replies.md": (4, claudes_note("replies", *_BE_BRIEF)),
    "shipping.md": (
        17,
        claudes_note(
            "shipping",
            "project",
            "Large orders ship for free",
            "`shop/cart.py` sets `FREE_SHIPPING_CENTS = 5000`, before VAT.",
        ),
    ),
    "sample-data.md": (
        20,
        claudes_note(
            "sample-data",
            "reference",
            "A fresh database needs the sample products",
            "Run `make seed` after the migrations.",
        ),
    ),
}
IN_EVERY_PROJECT = {
    "MEMORY.md": "- [Short answers](short-answers.md) — lead with the result\n",
    "short-answers.md": claudes_note("short-answers", *_BE_BRIEF),
}
CHANGED_SINCE = {
    "staging.md": _STAGING.replace("test orders do not", "orders and uploads never")
    + "\nIts payment keys are sandbox keys, so no card is charged.\n",
    "MEMORY.md": CLAUDES_NOTES["MEMORY.md"][1].replace(_MAIL_ROW, ""),
    "supplier-files.md": claudes_note(
        "supplier-files",
        "project",
        "Supplier catalogues are Latin-1 CSV files of up to 2 GB",
        "They arrive by SFTP each night, with semicolons between the columns.\n\n"
        "Since the move to Fly, staging is reset every night, so import them again there.",
    ),
    "sample-data.md": CLAUDES_NOTES["sample-data.md"][1] + "\nTo test payments, export KEY.\n",
}
