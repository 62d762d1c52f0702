"""Logs of dead ends as they grow: wrapped, added to at the end, and reopened."""

import pytest
from stores import items

from strata_tui.guard.triggers import propose_triggers, try_triggers
from strata_tui.notes.add import propose_revival
from strata_tui.writing.writer import commit

FILES = ["DEAD_ENDS.md", ".claude/chronicles/graveyard.md"]
LONG = "the pool ran dry under load and every worker stopped with the same"


def entry(title, label="Failed because"):
    return f"### {title}\n{label}: it was slow.\n\n"


@pytest.mark.parametrize(
    "rest",
    [
        "## Conclusions\n- Measure.\n\n" + entry("B") + entry("C"),
        "## Summary\n### Measure first\nWhy: we guessed.\n" + entry("B") + entry("C"),
        "## What worked\n" + entry("Queues", "Why") + entry("B") + entry("C"),
        "## Template\n" + entry("Short title") + entry("B") + entry("C"),
        "## Template\n```\n### Title\n```\n" + entry("B") + entry("C"),
        "## Notes\n" + entry("B") + "### References\nA book.\n" + entry("C"),
        "## Conclusions\nOh.\n\n**B**\nWhy it failed: slow\n\n**C**\nWhy it failed: slow\n",
        "## Lessons\n### B\n#### Why it failed\nSlow.\n### C\n#### Why it failed\nSlow.\n",
    ],
)
def test_entries_after_a_closing_section(project, rest):
    project.write("DEAD_ENDS.md", f"# Dead ends\n## Caches\n{entry('A')}{rest}")

    assert project.titles("dead-end") == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("log", "titles"),
    [
        (entry("A", "Why") + "## Summary\n" + entry("B", "Why"), ["A", "B"]),
        (entry("A", "Why") + "## What works\n" + entry("B", "Why"), ["A"]),
        ("## Rules\n- Read it.\n" + entry("A") + entry("B"), ["A", "B"]),
        ("### 1. A\nSlow.\n## Summary\n### 1. Hm\nOh.\n### 2. B\nSlow.\n", ["1. A", "2. B"]),
    ],
)
def test_the_labels_or_the_numbers_tell_an_entry_from_a_remark(project, log, titles):
    project.write("DEAD_ENDS.md", f"# Dead ends\n{log}")

    assert project.titles("dead-end") == titles


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("title", "line", "is_reopened"),
    [
        ("2. Streaming - ✅ REOPENED & DONE, it works now", "", True),
        ("Streaming (reopened 2025-03-04)", "", True),
        ("Streaming ✅ REOPENED", "", True),
        ("[Re-opened] Streaming", "", True),
        ("Streaming — REOPENED with the new proxy (was: rejected)", "", True),
        ("Streaming — ADOPTED", "", True),
        ("3. ~~Streaming~~", "", True),
        ("Streaming — reopened", "**Status:** rejected", True),
        ("Streaming - abandoned", "**Status:** ~~rejected~~ accepted", True),
        ("Streaming", "- Status: rejected → adopted in v2", True),
        ("Streaming", "**Reopened 2025-03-04:** the proxy is gone", True),
        ("Streaming", "**Update (2025-03-04):** new proxy, it works now", True),
        ("Streaming", "> ✅ 2025-03-04: reopened", True),
        ("Streaming", "**Revived:** 2025-03-04", True),
        ("Streaming - abandoned", "", False),
        ("Streaming - replaced by polling, it works now", "", False),
        ("Reopened sockets", "", False),
        ("Log files - reopened on every write", "", False),
        ("Streaming - kept timing out", "", False),
        ("Streaming (never reopened)", "", False),
        ("Streaming - reopened, then abandoned", "", False),
        ("Streaming in ~~4k~~ 8k blocks", "", False),
        ("Streaming - REOPENED", "**Update:** failed again", False),
        ("Streaming", "**Reopened:** no", False),
        ("Streaming", "**Status:** rejected; kept for reference", False),
        ("Streaming", "**Status:** reopened only if the proxy goes", False),
        ("Streaming", "**Do instead:** polling, it works now", False),
        ("Streaming", "The file is closed and\nreopened, which is slow.", False),
    ],
)
def test_only_a_mark_reopens_a_dead_end(project, name, title, line, is_reopened):
    body = f"**Why it failed:** it buffered\n**Trigger:** `curl -N`\n\n{line}\n"
    project.write(
        name, f"# Dead ends\n\n## Polling\n**Why it failed:** locks\n\n## {title}\n{body}"
    )

    assert [item.retired for item in items(project)] == [False, is_reopened]
    assert ("it buffered" in project.run("context", "--brief").out) is not is_reopened
    assert bool(try_triggers(project.loader(), "curl -N x")) is not is_reopened


@pytest.mark.parametrize(
    "log",
    [
        "| Approach | Why | Status |\n|---|---|---|\n| A | slow | dead |\n| B | slow | ✅ reopened |\n",
        "- **A** — slow\n- **B** — slow (reopened 2025-03-04)\n",
        "- **A** — slow\n- ~~**B** — slow~~\n",
        f"## Caches\n{entry('A')}## Reopened ideas\n{entry('B')}",
        f"{entry('A')}{entry('B')}#### Reopened\nThe proxy is gone.\n",
    ],
)
def test_rows_groups_and_sub_headings_are_reopened_too(project, log):
    project.write("DEAD_ENDS.md", f"# Dead ends\n{log}")

    assert [item.retired for item in items(project)] == [False, True]


def test_a_later_entry_reopens_an_earlier_one(project):
    project.write("DEAD_ENDS.md", f"# Dead ends\n{entry('A')}{entry('B')}### Reopened: A\nFast.\n")

    assert [item.title for item in items(project) if not item.retired] == ["B"]


def test_a_dead_end_that_is_buried_again_stands(project):
    project.write("DEAD_ENDS.md", f"# Dead ends\n{entry('Polling')}{entry('Caching')}")
    loader = project.loader()
    commit(loader.workspace, propose_revival(loader, items(project)[0], "new server"))
    assert project.run("bury", "Polling", "--why", "it locks", "--yes").code == 0

    assert [i.info.why for i in items(project) if i.title == "Polling" and not i.retired] == [
        "it locks"
    ]


@pytest.mark.parametrize("has_trigger", [False, True])
def test_reviving_in_the_app_retires_a_hand_made_dead_end(project, has_trigger):
    project.write("DEAD_ENDS.md", f"# Dead ends\n{entry('Polling')}{entry('Caching')}")
    loader, polling = project.loader(), items(project)[0]
    if has_trigger:
        commit(loader.workspace, propose_triggers(loader, polling, ["watch curl"]))
    commit(loader.workspace, propose_revival(loader, polling, "new server"))

    assert {(i.title, i.retired) for i in items(project)} == {("Polling", True), ("Caching", False)}


@pytest.mark.parametrize("mark", ["Polling — REOPENED", "~~Polling~~"])
def test_reopening_by_hand_ends_a_trigger_that_was_added_in_the_app(project, mark):
    project.write("DEAD_ENDS.md", f"# Dead ends\n{entry('Polling')}{entry('Caching')}")
    loader = project.loader()
    commit(loader.workspace, propose_triggers(loader, items(project)[0], ["watch curl"]))
    assert try_triggers(project.loader(), "watch curl x")
    project.write("DEAD_ENDS.md", f"# Dead ends\n{entry(mark)}{entry('Caching')}")

    assert not try_triggers(project.loader(), "watch curl x")


@pytest.mark.parametrize(
    ("log", "why"),
    [
        (f"## Big pools\n**Why:** {LONG}\nerror: refused\n", f"{LONG} error: refused"),
        (f"## Big pools\n**Why:** {LONG}\nError: refused\n", f"{LONG} Error: refused"),
        (f"## Big pools\n- Why: {LONG}\nmessage: refused\n", f"{LONG} message: refused"),
        (f"## Big pools\nWhy: {LONG}\n**fatal** error\n", f"{LONG} **fatal** error"),
        (f"## Big pools\nWhy: {LONG}\nRetry when: we shard\n", LONG),
        (f"- **Big pools** — {LONG}\nerror\n", f"{LONG} error"),
        ("- **Big\npools** — slow\n", "slow"),
        ("**Tried:** Big\npools\n**Why:** slow\n", "slow"),
        (f"2025-03-14 | Big pools | {LONG}\n  error\n", f"{LONG} error"),
    ],
)
def test_wrapped_lines_read_as_one(project, log, why):
    project.write("DEAD_ENDS.md", f"# Dead ends\n\n{log}")

    (item,) = items(project)
    assert (item.title, item.info.why, item.last_line) == ("Big pools", why, 2 + log.count("\n"))
