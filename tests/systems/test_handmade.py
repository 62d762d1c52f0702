import pytest
from stores import DRAFT, items

LOGS = {
    "bold labels under categories": """\
# Dead ends
## Rules
- Read this first.
## Format
```
### <title>
**Why it failed:** ...
```
## Storage
### Polling
**Why it failed / was rejected:** locks piled up
**Do not retry unless:** we shard
### Caching
**Ruled out because:** stale prices
## Conclusions
Measure first.
""",
    "bulleted labels": """\
# Failed approaches
### 1. Polling
- **Tried:** a loop
- **Failed because:** locks piled up
- **Evidence:** run 12
- **Revisit only if:** we shard
#### 2. Caching
- Failure: stale prices
- Owner: Zoé
""",
    "plain labels": """\
# DEAD_ENDS
## <ID> <what was tried>
failed: <why, in a line>
## 2025-03-14 — Polling
failed: locks
  piled up
evidence: logs/a.txt
retry when: we shard
## 2025-03-15 — Caching
failed: stale prices
""",
    "sub-headings": """\
Dead ends
=========

## Polling
### What We Tried
A loop.
### Why It Failed
locks piled up
### Time Spent
An hour.
### When to Try This Again
we shard
## Pattern Recognition
We guess too much.
## Caching
### Symptom Log
Odd totals.
### Observed result
stale prices
""",
    "a table": """\
# Dead Ends Log
| Iteration | Approach Tried | Why It Failed | Retry if |
|---|---|---|---|
| M1 | Polling | locks piled up | we shard |
| M2 | **Caching** | stale prices | — |
""",
    "a list": """\
# Dead ends
- **Polling** — locks piled up
  - Retry when: we shard
- 2025-03-15: Caching — stale prices
""",
    "sentences as labels": "# Tried\n## Polling\n**What it showed.** locks piled up\n\n**If it comes up again.** we shard\n"
    "## Caching\n**Run:** 3 · **Why:** stale prices\n",
    "a list among other notes": "# Dead ends\n## Rejected\n- **Polling.** locks piled up\n  - Retry if: we shard\n"
    "- **Caching.** stale prices\n## Decisions\n- **Queues.** they work\n## Corpus\nTwo years.\n",
    "chinese labels": "# 不可用的方案\n## Polling\n- 原因：locks piled up\n- Retry when: we shard\n## Caching\n- 现象：stale prices\n",
}


@pytest.mark.parametrize("layout", LOGS)
def test_each_layout_of_log_gives_its_entries(project, layout):
    project.write("DEAD_ENDS.md", LOGS[layout])

    found = [(d.title.lstrip("12. "), d.info.why, d.info.retry_when) for d in items(project)]
    assert found == [("Polling", "locks piled up", "we shard"), ("Caching", "stale prices", "")]


def test_headings_over_prose_count_where_the_file_lists_failures(project):
    project.write(
        "docs/failed-approaches.md",
        "# What did not work\n\n## Polling\nLocks piled up.\n\n## Summary\nOh well.\n",
    )

    assert [(d.kind, d.title, d.info.why) for d in items(project)] == [
        ("dead-end", "Polling", "Locks piled up.")
    ]


def test_dated_lines_without_markup_are_entries(project):
    project.write(
        "FAILED_APPROACHES.md", "# Failed approaches\n\n2025-03-14 | Polling | locks piled up\n"
    )

    assert [(str(d.date), d.title, d.info.why) for d in items(project)] == [
        ("2025-03-14", "Polling", "locks piled up")
    ]


def test_one_clear_date_settles_the_order_of_the_others(project):
    entry = "## {}\n**Date:** {}\n**Status:** {}\n**Why:** slow\n"
    log = entry.format("A", "04-03-2025", "REJECTED") + entry.format("B", "25-03-2025", "ACCEPTED")
    project.write("FAILED_APPROACHES.md", log)

    assert [(str(d.date), d.retired) for d in items(project)] == [
        ("2025-03-04", False),
        ("2025-03-25", True),
    ]


def test_an_unrelated_document_is_text_with_a_hint(project):
    project.write(
        "DEAD_ENDS.md",
        "# Dead ends in the site's menus\n\n## Footer\n- No way home\n**Fix:** add a link\n",
    )

    (item,) = items(project)
    assert item.kind == "text" and item.faults[0].is_hint


def test_an_empty_log_has_no_entry_and_no_finding(project):
    project.write(
        "DEAD_ENDS.md",
        "# Dead Ends\n\nFailed approaches.\n\n| Approach | Why it failed |\n|---|---|\n",
    )

    assert [(item.kind, item.faults) for item in items(project)] == [("text", ())]


STEPS = "1. **Ship** it\n   ```sh\n   # Next steps\n   ```\n2. ~~Old~~\n3. Tell Zoé\n"
HANDOFFS = [
    f"# Handoff\n## Next.js setup\n- Node 22\n## What to do first\n{STEPS}",
    f"# 交接\n## 三、下一步\n{STEPS}",
    f"# Handoff\n## Outstanding work\n{STEPS}## Do not do next\n- Panic\n",
    f"# Passation\n\nProchaines étapes\n-----------------\n{STEPS}",
    f"# Handoff\n**Next:**\n{STEPS}\n**Paths:**\n- src\n",
    "# Handoff\n## Next recommended steps\n### 1. Ship it\n- detail\n### 2. Tell Zoé\n",
    "# Handoff\n## TODO\n- [x] Build\n- [ ] Ship it\n- [ ] Tell Zoé\n",
    "# Handoff\n## Open items\n| # | Task |\n|---|---|\n| 1 | Ship it |\n| 2 | Tell Zoé |\n",
    f"# Log\n## 2025-03-15\n### Next steps\n{STEPS}## 2025-03-14\n### Next steps\n- Stale\n",
    f"# Log\n## 2025-03-14\n### Next steps\n- Stale\n## 2025-03-15\n### Next steps\n{STEPS}",
]


@pytest.mark.parametrize("text", HANDOFFS)
def test_each_layout_of_handoff_gives_its_open_steps(project, text):
    project.write("HANDOFF.md", text)

    assert project.json("status")["next_steps"] == ["Ship it", "Tell Zoé"]


def test_a_deadline_is_not_the_handoffs_date(project):
    project.write("HANDOFF.md", "# Handoff\nLast updated: 14 March 2025\n## Launch on 2099-01-01\n")

    assert str(items(project)[0].date) == "2025-03-14"


def test_a_retired_handoff_hands_nothing_on(project):
    project.write("HANDOFF.md", "# Handoff\n\nThis file is retired.\n\n## Next steps\n- Stale\n")

    assert items(project)[0].retired and project.json("status")["next_steps"] == []


def test_a_close_carries_its_steps_and_never_writes_to_it(project):
    handoff = project.write("Handoff.md", HANDOFFS[0])
    log = project.write("DEAD_ENDS.md", LOGS["a table"])
    project.close(**DRAFT)

    assert (handoff.read_text(), log.read_text()) == (HANDOFFS[0], LOGS["a table"])
    assert project.json("status")["next_steps"] == ["Backfill old orders", "Ship it", "Tell Zoé"]


@pytest.mark.parametrize(
    "log",
    [
        "# Log\n\n**Polling**\nWhy it failed: locks\n\n**Caching**\nWhy it failed: stale\n",
        "# Log\n## Storage\n**Polling**\n- Why: locks\n\n**Caching**\n- Why: stale\n",
        "Approach: Polling\nReason: locks\n\n---\n\nApproach: Caching\nReason: stale\n",
        "# Log\n## 2025-03-04\n**Tried:** Polling\n**Why:** locks\n\n"
        "**Tried:** Caching\n**Why:** stale\n",
        "<details>\n<summary><b>Polling</b></summary>\n\n**Why:** locks\n</details>\n"
        "<details><summary>Caching</summary>\n\n**Why:** stale\n</details>\n",
        "# Impasses\n## Polling\n**Pourquoi ça n'a pas marché :** locks\n"
        "## Caching\n**Cause de l'échec :** stale\n",
        "# Log\n## Polling\nWhy: locks\n## Caching\nWhy: stale\n"
        "## Approaches that worked\n- Webhooks\n## Adding a new entry\nCopy one.\n",
    ],
)
def test_entries_that_headings_alone_do_not_tell_apart(project, log):
    project.write("DEAD_ENDS.md", log)
    found = [
        (item.title, [item.info.why] if item.info.why else [])
        for item in project.loader().load().items
    ]
    assert found == [("Polling", ["locks"]), ("Caching", ["stale"])]


def test_several_tries_under_one_title_are_one_dead_end(project):
    log = "# Log\n## Polling\nTried: a loop\nWhy: locks\n\nTried: a timer\nWhy: drift\n"
    project.write("DEAD_ENDS.md", log)
    assert project.titles("dead-end") == ["Polling"]


@pytest.mark.parametrize(
    "heading", ["Where to start", "Recommended next", "Continue from here", "Not done yet"]
)
def test_other_names_for_next_steps(project, heading):
    project.write("HANDOFF.md", f"# Handoff\n## Done\n- Parser\n## {heading}\n- Migrate\n")
    assert project.json("status")["next_steps"] == ["Migrate"]


def test_cancelled_steps_are_not_open_but_steps_about_cancelling_are(project):
    over = [
        "[-] A",
        "[~] B",
        "~~C~~",
        "D (CANCELLED, do not do)",
        "❌ E - dropped",
        "**Dropped:** F",
    ]
    over += ["G — won't do", "[obsolete] H", "I (cancelled 2026-03-01)", "J (no longer needed)"]
    still = ["Refund cancelled orders", "Dropped frames need a test", "Show (cancelled, paid) tabs"]
    still += ["❌ Fix the red build", "Handle status: cancelled", "Sweep - abandoned carts first"]
    rows = "".join(f"- {row}\n" for row in (*over, *still))
    project.write("HANDOFF.md", f"# Handoff\n## Next steps\n{rows}### Cancelled\n- K\n")
    assert project.json("status")["next_steps"] == still
