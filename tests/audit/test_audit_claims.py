import os

import pytest
from audit_support import add_lines, claude_note, findings, settles_and_undoes
from support import days_ago


def described(project, stem, description, kind="project", folder=None):
    header = f"---\nname: {stem}\ndescription: {description}\ntype: {kind}\n---\n\n"
    return project.write((folder or project.auto_memory) / f"{stem}.md", f"{header}{description}\n")


def aged(path, days):
    os.utime(path, (days_ago(days).timestamp(),) * 2)
    return path


@pytest.mark.parametrize(
    ("row", "description", "is_wrong"),
    [
        ("planned, not started", "Gift cards shipped in May", True),
        ("done", "Gift cards are still in progress", True),
        ("done", "Gift cards shipped in May", False),
        ("phase 2 pending", "Phase 1 done, phase 2 pending", False),
    ],
)
def test_an_index_row_against_its_note(project, row, description, is_wrong):
    described(project, "gifts", description)
    index = add_lines(project, project.auto_memory / "MEMORY.md", f"- [Gifts](gifts.md) — {row}")

    assert len(findings(project, "contradiction")) == is_wrong
    if is_wrong:
        fixed = settles_and_undoes(project, "contradiction")[index]
        assert fixed == f"- [Gifts](gifts.md) — {description}\n"


@pytest.mark.parametrize(
    ("old", "new", "differ"),
    [
        ("Set `POOL_SIZE = 20` always.", "We run with POOL_SIZE=40.", True),
        ("The staging port is 5432.", "- Staging port: 5433", True),
        ("The cap is `MAX_ROWS = 40_000`.", "MAX_ROWS is 40,000.", False),
        ("The dev port is 3000 for everyone.", "The dev port is 8080 since May.", True),
        ("The upload limit is 5 files.", "The upload limit is 20 MB.", False),
        ("The staging port is 5432.", "The testing port is 5433.", False),
        ("The request timeout is 2 s.", "The request timeout is 2000 ms.", False),
        ("Previously POOL_SIZE=20.", "We run with POOL_SIZE=40.", False),
        ("Here POOL_SIZE=20, there POOL_SIZE=40.", "We run with POOL_SIZE=40.", False),
    ],
)
def test_two_notes_against_each_other(project, old, new, differ):
    older, newer = aged(claude_note(project, "a", old), 9), claude_note(project, "b", new)

    found = [(f.path, f.related, len(f.evidence)) for f in findings(project, "contradiction")]

    assert found == [(older, (newer,), 2)] * differ


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("PR #12 is not merged yet.", "PR #12 was merged on"),
        ("The work on `feat/gifts` is awaiting review.", "feat/gifts was merged on"),
        ("`src/gifts.py` still needs to be created.", "src/gifts.py exists now"),
        ("PR #13 is not merged yet.", ""),
        ("PR #12 is in, and PR #13 is still open.", ""),
        ("On Monday PR #12 was still open.", ""),
        ("`src/cards.py` does not exist yet.", ""),
    ],
)
def test_a_status_against_the_repository(project, text, said):
    project.commit("Merge pull request #12 from ana/feat/gifts", {"src/gifts.py": ""})
    claude_note(project, "gifts", text)

    assert [f.message[: len(said)] for f in findings(project, "overtaken")] == [said] * bool(said)


def test_a_value_against_the_code(project):
    project.commit(
        "Add", {"a.py": "MAX_ROWS = 60_000\nMIN_ROWS = 2\nA_B = 1\n", "b.py": "A_B = 2\n"}
    )
    note = claude_note(
        project, "caps", "`MIN_ROWS = 2`, `A_B = 3` and `MAX_ROWS = 400`, of 400 MB."
    )

    (found,) = findings(project, "overtaken")

    assert found.evidence[1] == "a.py:1: MAX_ROWS = 60_000"
    assert "`MAX_ROWS = 60_000`, of 400 MB" in settles_and_undoes(project, "overtaken")[note]


def test_a_variable_and_a_call_have_no_value_to_differ_from(project):
    header = (
        "    float TimeLeft = 30.0f;\n    const Tint WarmTint(0.9f, 0.2f);\n    int MaxLives = 9;\n"
    )
    test = "    Game->MaxLives = 1;\n"
    project.commit("Add", {"Game.h": header, "Game.cpp": "    TimeLeft -= Step;\n", "T.cpp": test})
    claude_note(project, "hud", "It warns at TimeLeft=5, in WarmTint(0.1, 0.9), with MaxLives=5.")

    assert [f.message for f in findings(project, "overtaken")] == [
        "MaxLives is 9 in the code, not 5"
    ]


def test_a_note_that_ten_sessions_have_passed_by_is_unopened(project):
    unread, read = (aged(claude_note(project, stem), 20) for stem in ("unread", "read"))
    aged(described(project, "brief", "Keep replies short", "feedback"), 20)
    for n in range(9):
        project.transcript(f"s{n}", days_ago(n + 2)).prompt("Go on").reply("Done.")
    assert findings(project, "unopened") == []

    project.transcript("last").prompt("Look").call("Read", {"file_path": str(read)}).reply("Seen.")

    assert [found.path for found in findings(project, "unopened")] == [unread]


def test_a_long_note_of_dated_entries_has_grown_into_a_log(project):
    entries = [f"## Run of 2026-03-0{n}\n" + f"word{n} and more " * 40 for n in range(1, 8)]
    log = claude_note(project, "runs", "\n".join(entries))
    claude_note(project, "guide", "\n".join(entry.replace("2026-03-0", "") for entry in entries))

    assert [found.path for found in findings(project, "grown-log")] == [log]


PNPM = ["Use pnpm, not npm", "Always use pnpm instead of npm", "Use pnpm for installs, never npm"]
TERSE = [
    "User wants terse responses with no trailing summaries",
    "Keep responses terse, no trailing summary",
    "Don't end responses with a summary; be terse",
]


@pytest.mark.parametrize(
    ("wishes", "other", "disagrees"),
    [
        (PNPM, "Use npm, not pnpm", True),
        (PNPM, "Always use npm", True),
        (PNPM, "Always use pnpm", False),
        (TERSE, "Finish each response with a short summary", True),
    ],
)
@pytest.mark.parametrize("place", [0, 3])
def test_dissent_asks_for_what_the_others_forbid(project, wishes, other, disagrees, place):
    for n, wish in enumerate([*wishes[:place], other, *wishes[place:]]):
        described(project, "wish", wish, "feedback", project.claude / f"projects/-p{n}/memory")

    (found,) = findings(project, "preference", all_projects=True)

    dissent = [line for line in found.evidence if " disagrees: " in line]
    assert dissent == [f"-p{place} disagrees: {other}"] * disagrees


@pytest.mark.parametrize(
    ("opening", "is_log"),
    [
        ("## {} March 2026", True),
        ("**Update (Mar {}, 2026):**", True),
        ("- [03/0{}/2026]", True),
        ("- Due 2026-03-0{}", False),
        ("## Plan {} for 2026", False),
    ],
)
def test_a_log_may_spell_its_dates_in_any_way(project, opening, is_log):
    entries = (opening.format(day) + "\n" + "Some more words. " * 40 for day in range(1, 8))
    claude_note(project, "progress", "\n".join(entries))
    assert len(findings(project, "grown-log")) == is_log


def test_a_preference_of_three_projects_becomes_one_rule_and_dissent_is_shown(project):
    wishes = ["Never use emoji in commit messages", "Do not use emoji in commit messages"]
    wishes += ["No emoji in commit messages", "Always use emoji in commit messages"]
    for n, wish in enumerate(wishes):
        described(project, "emoji", wish, "feedback", project.claude / f"projects/-p{n}/memory")

    (found,) = findings(project, "preference", all_projects=True)

    assert found.evidence[-1] == f"-p3 disagrees: {wishes[3]}"
    assert project.run("audit", "--all", "--apply", found.id, "--yes").code == 1
    (rule,) = (project.claude / "rules").iterdir()
    assert "emoji" in rule.read_text() and "Always" not in rule.read_text()
    assert findings(project, "preference", all_projects=True) == []


@pytest.mark.parametrize("place", ["memory", ".claude/memory", ".claude/projects/-x/memory"])
def test_notes_inside_the_project_are_moved_to_where_they_load(project, place):
    note = described(
        project, "queue", "Drain the queue before a release", folder=project.root / place
    )
    project.write(note.with_name("MEMORY.md"), "- [Queue](queue.md)\n")

    assert project.auto_memory / "queue.md" in settles_and_undoes(project, "not-loaded")


@pytest.mark.parametrize("excuse", ["mirrored", "named", "not notes"])
def test_other_folders_called_memory_are_left_alone(project, excuse):
    kind = "guide" if excuse == "not notes" else "project"
    described(project, "queue", "Drain the queue first", kind, project.root / "memory")
    if excuse == "mirrored":
        claude_note(project, "queue")
    elif excuse == "named":
        project.write("CLAUDE.md", "Read `memory/MEMORY.md` first.\n")

    assert findings(project, "not-loaded") == []


def test_curating_beside_a_mirror_raises_no_warning(project):
    for stem in ("queue", "tax", "cards"):
        for folder in (project.auto_memory, project.root / "memory"):
            described(project, stem, f"Mind the {stem} before a release", folder=folder)

    assert project.run("note", "forget", "queue", "--yes").code == 0
    assert findings(project, "not-loaded") == []
    assert project.run("note", "rename", "tax", "Rates", "--yes").code == 0
    assert [(f.severity, f.evidence) for f in findings(project, "not-loaded")] == [
        ("info", ("tax.md",))
    ]


def test_an_undated_handoff_is_as_old_as_its_last_commit_until_it_is_edited(project):
    project.commit("Hand off", {"HANDOFF.md": "# Handoff\n\n## Next steps\n- Tax\n"}, days_ago(40))
    project.commit("Work", {"a.py": ""}, days_ago(3))

    (found,) = findings(project, "old-handoff")

    assert found.message == f"undated, last changed on {days_ago(40).date()}, 1 commit ago"
    add_lines(project, project.root / "HANDOFF.md", "- Rounding")
    assert findings(project, "old-handoff") == []


def test_a_plugin_that_loads_an_older_handoff_is_a_warning(project):
    project.write(".claude/settings.json", '{"enabledPlugins": {"memory-kit@x": true}}')
    for name, dated, touched in (("old", 8, 1), ("new", 2, 3)):
        text = f"# Handoff — {name} ({days_ago(dated).date()})\n\n## 4. Next steps\n- Go\n"
        aged(project.write(f"context/handoffs/{name}.md", text), touched)

    (found,) = findings(project, "old-handoff")

    assert (found.path.name, found.severity) == ("old.md", "warning")
    assert project.run("audit", "--apply", found.id, "--yes").code == 0
    assert findings(project, "old-handoff") == []


@pytest.mark.parametrize(
    ("opening", "is_wrong"),
    [
        ("The migration is complete and shipped.", True),
        ("The migration has been merged. Ask Dana about it.", True),
        ("The migration is not yet done.", False),
        ("Tell Dana when the migration is complete.", False),
        ("The migration uses fixed batches.", False),
    ],
)
def test_an_index_row_against_its_notes_opening(project, opening, is_wrong):
    claude_note(project, "move", opening, listed=False)
    add_lines(project, project.auto_memory / "MEMORY.md", "- [Move](move.md) — in progress")

    assert [f.severity for f in findings(project, "contradiction")] == ["info"] * is_wrong
