import json
from pathlib import Path

import pytest
from support import days_ago

LINES = Path(__file__).parents[1] / "language/data/basic.txt"


def test_the_labelled_patterns_are_found_and_no_decoy(project):
    rows = [line.split(" ", 2) for line in LINES.read_text().split("\n") if line[:1] not in "#"]
    for day in {day for _, day, _ in rows}:
        project.write(
            project.vault / f"journal/{day}.md",
            "".join(f"- {text}\n" for _, d, text in rows if d == day),
        )
    group_of = {text: group for group, _, text in rows}

    found = [{group_of[e["text"]] for e in each["evidence"]} for each in project.json("patterns")]

    assert sorted(found, key=min) == [{f"p{number}"} for number in range(1, 9)]


def test_corrections_count_and_chores_do_not_even_after_the_transcript_is_gone(project):
    said = [
        "No, always use pnpm in this repo",
        "Don't use npm, use pnpm here",
        "Never use npm, we use pnpm",
    ]
    sessions = [
        project.transcript(f"s{n}", days_ago(n + 1))
        .prompt("commit this")
        .prompt("yes")
        .prompt(text)
        for n, text in enumerate(said)
    ]

    (pattern,) = project.json("patterns")
    sessions[0].path.unlink()

    assert {each["text"] for each in pattern["evidence"]} == set(said)
    assert project.json("patterns") == [pattern]


def test_one_day_three_times_is_no_pattern(project):
    for text in (
        "Start Redis before the integration tests",
        "Integration tests need Redis",
        "Redis first, then integration tests",
    ):
        project.run("remember", text, "--yes")
    assert len(project.titles("fact")) == 3
    assert project.json("patterns") == []


RULE = "Do not use the legacy resolver, use the new one instead."


def say_on_three_days(project, text, shown=""):
    for day in (1, 2, 3):
        session = project.transcript(f"s{day}", days_ago(day)).prompt("Install the packages")
        session.run("make install", shown).prompt(text)


@pytest.mark.parametrize(
    "text",
    [
        f"```\n{RULE}\n```",
        f"look\n```\n{RULE}",
        f"> {RULE}",
        f"I get this:\n\n{RULE}",
        f"again ❯ make install\n\n{RULE}",
        f"{RULE}\n    at resolve (lib/index.js:3:9)",
        f"npm WARN resolver {RULE}",
        f"[install] Starting. {RULE}",
        f"Resolving packages\nFetching 12 of them\n{RULE}",
        f'It printed "{RULE[:-1]}" again',
        f"<pasted_content>{RULE}</pasted_content>",
    ],
)
def test_pasted_output_is_no_pattern(project, text):
    say_on_three_days(project, text)
    assert project.json("patterns") == []


def test_output_that_is_quoted_back_with_no_mark_is_no_pattern(project):
    say_on_three_days(project, RULE, shown=f"Resolving\n{RULE}")
    assert project.json("patterns") == []


@pytest.mark.parametrize(
    "text",
    [RULE, f"{RULE}\n\n$ make install\nfailed", f"```\nfailed\n```\n{RULE}", f"> Ok?\n\n{RULE}"],
)
def test_words_beside_a_paste_still_count(project, text):
    say_on_three_days(project, text)
    assert [pattern["text"] for pattern in project.json("patterns")] == [RULE]


def test_what_older_rules_took_from_a_paste_is_read_again(project):
    say_on_three_days(project, f"I get this:\n{RULE}")
    project.json("patterns")
    stored = project.state / "corrections.json"
    held = json.loads(stored.read_text())
    for day, known in enumerate(held["sessions"].values(), 1):
        known["said"] = [[RULE, str(days_ago(day).date())]]
    stored.write_text(json.dumps(held))
    assert len(project.json("patterns")) == 1
    stored.write_text(json.dumps(held).replace('"rules": 1', '"rules": 0'))
    assert project.json("patterns") == []
