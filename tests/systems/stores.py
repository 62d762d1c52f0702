"""Lived-in stores of each system, with invented content."""

import os
import time

from support import days_ago

DRAFT = {
    "id": "cart-rounding",
    "goal": "Stop one-cent drift in totals",
    "outcome": "Totals match the invoices",
    "actions": ["Moved totals to Decimal"],
    "files": ["cart.py"],
    "worked": ["Replaying old orders"],
    "decisions": [{"text": "Round per line", "why": "The invoices do", "alternatives": "Integers"}],
    "errors": [{"text": "Float mismatch", "fix": "Quantize first"}],
    "dead_ends": [{"text": "Rounding once", "why": "Invoices disagreed"}],
    "debt": [{"text": "VAT is hard-coded", "revisit_when": "A second country"}],
    "facts": ["Prices are stored in cents"],
    "preferences": ["Small commits"],
    "next_steps": ["Backfill old orders"],
    "notes": [{"title": "Float totals drift", "category": "error", "body": "Use Decimal."}],
}

LATEST = """\
# Current Project State
**Last updated:** 2025-03-14 17:40

<!-- Kept by Zoé; do not reorder. -->

## Active Decisions
- **Queue**: Redis streams
  - *Reasoning*: already deployed
- Sessions live in cookies

## Known Constraints
- The café's till has no network on Sundays

## Pending Technical Debt
- **Retries are unbounded**
  - *Revisit when*: a second worker runs
- Logs are plain text (revisit when: we add search)

## User Profile
- **Expertise:** Python
- **Preferences:** Terse answers

## Immediate Context
Halfway through the importer.

## Priority Queue
1. Finish the importer
2. Load-test the queue

## Scratch
Ask about the old exports.
"""
CHRONICLE = """\
# Session: Queue choice
**Date:** 2025-03-14 17:40

## Decisions Made
- **Queue**: Redis streams
  - *Reasoning*: already deployed
  - *Alternatives considered*: Kafka

## Next Actions
- [x] Compare brokers
- [ ] Finish the importer

## Session Summary
Chose a queue.
"""
GRAVEYARD = """\
# Graveyard
What failed.

---

## Polling the database
**Added:** 2025-03-14
**Context:** job pick-up
**Why it failed:** locks piled up
**Do instead:** use the queue
"""
HOT_CACHE = """\
# Memory — Hot cache

**Current state:** The importer is half done.
Exports come next.

**Note to self.** This paragraph stays.

---

## Entries

<!-- For example:
- [2025-01-01] a sample, not an entry
-->

- [2025-03-14] the café wants prices shown with VAT
[2025-03-15] staging resets on Mondays
- [2025-03-16] invoices are numbered per year,
  starting at 1
- [2025-03-17 review](review.md)

---

## What does not belong here

- Stories of sessions
"""
KIT_HANDOFF = """\
# Handoff — importer (2025-03-16)

## 1. What was done
- Parsed the header row

## 2. Where things stand
Half of the columns map.

## 3. Memory updates
None.

## 4. Next steps
### Today
1. Finish the importer
2. Load-test the queue

## 5. [Opening note for next session]
Start with the date column.
"""
CONCEPT = """\
---
title: Invoice numbers
status: canonical  # reviewed
created: 2025-03-01
updated: 2025-03-16
compiled-from: [2025-03-01, 2025-03-16]
tags: [billing, law]
---

# Invoice numbers

They restart every year.
"""
KNOWLEDGE_INDEX = """\
# Knowledge

## Index

- [[invoice-numbers]] — restart every year

## About this folder

Facts and their reasons.
"""
BACKLOG = """\
# Backlog

## Statuses
- TODO, IN PROGRESS, BLOCKED, DONE

## Active

### T-002: Print receipts
**Status:** BLOCKED · **Priority:** P1 · **Opened:** 2025-03-14

## Done
- [2025-03-13] T-001 — Set up the till
"""
WORKING_MEMORY = """\
# StrataVarious — Working Memory

> The last sessions.

## Session — 2025-03-13 | tax-tables
**Previous session:** none
**Project:** webshop

**Objective:** Load the tax tables for the café
**Decisions:**
- Keep rates in a file — they rarely change
**Next steps:** Finish the importer
"""
STRATA = """\
# STRATA.md — 2025-03-13 | tax-tables

## Goal
Load the tax tables for the café

## Next Steps
- Finish the importer
"""
VAULT_NOTE = "---\ndate: 2025-03-13\ncategorie: decision\ntags: #tax #files\nprojet: webshop\n---\n\n# Rates live in a file\n\nThey rarely change.\n"
VAULT_INDEX = "# StrataVarious Vault — Index\n\n## Decisions\n\n- `rates.md` — Rates live in a file\n\n## Errors\n"
KATRA_ENTRY = '---\ntitle: First till\ndate: "2025-03-13"\ntime: "09:12:44"\ntags:\n    - till\nhash: 0123456\n---\n\nIt prints.\n'


def arckit_log(entries):
    """A log of January's first days, newest first."""
    blocks = (
        f"### 2025-01-{day:02} 09:12 — general\n\n- **Effort:** high\n"
        f"- **Commits:** 1 | **Files changed:** 1\n- **Artifacts:** none detected\n"
        f"- **Summary:**\n  - docs: change {day}\n"
        for day in range(entries, 0, -1)
    )
    return "\n".join(["# Session Log\n\nKept by a hook.\n", *blocks])


def claude_note(name, description="One line", kind="project", body="The body."):
    return f"---\nname: {name}\ndescription: {description}\nmetadata: \n  type: {kind}\n---\n\n{body}\n"


def aged(path, days):
    moment = time.time() - days * 86400
    os.utime(path, (moment, moment))
    return path


def memento(project):
    project.write(".claude/chronicles/sessions/2025-03-14_1740.md", CHRONICLE)
    project.write(".claude/chronicles/graveyard.md", GRAVEYARD)
    return project.write(".claude/chronicles/latest.md", LATEST)


def memory_kit(project):
    older = KIT_HANDOFF.replace("importer (2025-03-16)", "till (2025-03-13)")
    aged(project.write("context/handoffs/till-2025-03-13.md", older), 9)
    aged(project.write("context/handoffs/importer-2025-03-16.md", KIT_HANDOFF), 8)
    project.write("context/handoffs/HANDOFF-TEMPLATE.md", "# Handoff — <topic> (<YYYY-MM-DD>)\n")
    project.write("knowledge/concepts/invoice-numbers.md", CONCEPT)
    project.write("knowledge/index.md", KNOWLEDGE_INDEX)
    project.write("projects/cafe/BACKLOG.md", BACKLOG)
    project.write(".claude/memory/review.md", "# Review\n")
    return project.write(".claude/memory/MEMORY.md", HOT_CACHE)


def arckit(project, entries=3):
    project.write(".arckit/memory/.last-session", f"{days_ago(5):%Y-%m-%dT%H:%M:%S}.123Z")
    return project.write(".arckit/memory/sessions.md", arckit_log(entries))


def stratavarious(project):
    project.write(project.handoff, STRATA)
    project.write(project.vault / "rates.md", VAULT_NOTE)
    project.write(project.store / "MEMORY.md", VAULT_INDEX)
    return project.write(project.working_memory, WORKING_MEMORY)


def katra(project, memory=""):
    project.write("katra/config.yml", f"title: Webshop\n{memory}")
    project.write("katra/entries/2025-03-13-first-till.md", KATRA_ENTRY)
    return project.root / "katra/.state/memory-ledger.json"


def everything(project):
    for store in (memento, memory_kit, arckit, stratavarious, katra):
        store(project)
    project.write(project.auto_memory / "till.md", claude_note("till"))
    project.write(project.auto_memory / "MEMORY.md", "- [till](till.md) — One line\n")


def items(project, kind=None, system=None):
    found = project.loader().load().items
    return [i for i in found if kind in (None, i.kind) and system in (None, i.system)]
