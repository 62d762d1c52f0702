"""Small projects beside the sample, one for each other memory system. All of it is invented.

`DAY-3` in a file stands for the date three days ago.
"""

from __future__ import annotations

from typing import NamedTuple

from strata_tui.demo import conversations
from strata_tui.demo.story import IN_EVERY_PROJECT, Past, claudes_note


class Neighbour(NamedTuple):
    """With a system to adopt, its session is closed into that. Otherwise it waits for a close."""

    name: str
    files: dict[str, str]
    session: Past
    adopts: str = ""
    notes: dict[str, str] = IN_EVERY_PROJECT
    commit: str = ""


_ARCKIT_LOG = """# Session Log

What each session committed, newest first.

### DAY-5 14:20 — governance

- **Commits:** 2 | **Files changed:** 2
- **Artifacts:**
  - [001] Governance: Risk Register
- **Summary:**
  - Add the risk of selling one item from both depots
  - Rate the risks of the move

### DAY-7 09:45 — discovery

- **Commits:** 1 | **Files changed:** 2
- **Artifacts:**
  - [001] Discovery: Requirements, Stakeholder Analysis
- **Summary:**
  - Say what the second depot must do
"""
# A pasted price list has pushed it past the Kit's cap, so the audit offers its moves.
_HOT_CACHE = (
    "# Memory — Hot cache\n\n**Current state:** Two clients.\n\n---\n\n## Entries\n\n"
    "- [DAY-20] The florist delivers by bicycle only\n\n## The florist's delivery prices\n\n"
) + "".join(f"- Postcode {1000 + 10 * n}: €{4 + n // 30}\n" for n in range(180))


def _katras(title: str, more: str, body: str) -> str:
    return f'---\ntitle: {title}\ndate: "DAY-6"\n{more}\n---\n\n{body}\n'


NEIGHBOURS = (
    Neighbour(
        "recipe-blog",
        {"README.md": "# Recipes\n\nThe shop's blog.\n"},
        Past(
            4,
            "6b0e5f19-photos",
            "",
            conversations.photos,
            {
                "id": "faster-build",
                "goal": "Build the site in under a minute",
                "outcome": "A build takes 11 seconds",
                "decisions": [{"text": "Cache resized photos", "why": "They never change"}],
                "next_steps": ["Keep the photo cache between CI runs"],
            },
        ),
        adopts="memento",
    ),
    Neighbour(
        "freelance",
        {
            ".claude/memory/MEMORY.md": _HOT_CACHE,
            "projects/bakery/BACKLOG.md": (
                "# Bakery backlog\n\n## BAK-1 Take orders for the next morning\n\n"
                "**Status:** done\n\n## BAK-2 Print the day's orders at 04:00\n\n**Status:** todo\n"
            ),
            "projects/florist/research/couriers.md": (
                "# Couriers\n\nOnly the bicycle courier has a webhook for deliveries.\n"
            ),
        },
        Past(
            8,
            "f2c7a03e-bakery",
            "",
            conversations.bakery,
            {
                "id": "bakery-orders",
                "goal": "Let the bakery take orders for the next morning",
                "outcome": "Ordering is live",
                "facts": ["The bakery's orders close at 20:00"],
                "next_steps": ["Print the day's orders at 04:00"],
            },
        ),
        adopts="memory-kit",
    ),
    Neighbour(
        "depot-plan",
        {
            ".arckit/memory/sessions.md": _ARCKIT_LOG,
            "projects/001-depot/ARC-001-REQ-v1.0.md": (
                "# Requirements\n\nAn order ships from the nearest depot that has all of it.\n"
            ),
            "projects/001-depot/decisions/ARC-001-ADR-001-v1.0.md": (
                "# One stock database\n\nA transfer between depots must be one transaction.\n"
            ),
        },
        Past(2, "0e8d41b7-depot", "main", conversations.depot, {}),
        commit="Decide on one stock database",
    ),
    Neighbour(
        "label-printer",
        {
            "katra/config.yml": "title: Label printer\n",
            "katra/.gitignore": ".state/\n",
            "katra/entries/first-label.md": _katras(
                "The first label", "hash: 3fa91bc", "It prints, as [[send-zpl]] has it."
            ),
            "katra/decisions/send-zpl.md": _katras(
                "Send ZPL, not PDF",
                "type: decision\nstatus: accepted",
                "The driver takes four seconds over a PDF, and the printer reads ZPL at once.",
            ),
            "katra/tasks/reprint.md": _katras(
                "Reprint a torn label",
                "type: task\nstatus: todo",
                "Scanning the packing slip should print its label again.",
            ),
            "DEAD_ENDS.md": (
                "# Dead ends\n\n## Printing from the browser\n\n"
                "**Why it failed:** each browser scales the page in its own way.\n"
            ),
        },
        Past(3, "a97c52e4-labels", "", conversations.labels, {}),
        notes={
            "MEMORY.md": "- [Printer](printer.md) — 203 dots an inch\n",
            "printer.md": claudes_note(
                "printer",
                "project",
                "The printer has 203 dots an inch",
                "Widths must be whole dots, or the printer rounds them.",
            ),
        },
    ),
)
