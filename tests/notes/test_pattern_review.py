from pathlib import Path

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
