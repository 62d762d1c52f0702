import subprocess

import pytest
from support import PROGRAM, made_up_token


@pytest.mark.parametrize(
    ("draft", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "must be an object"),
        ('{"gaol": "x"}', "did you mean goal?"),
        ('{"actions": "x"}', "actions must be a list"),
        ('{"notes": [{"title": "x", "category": "misc"}]}', "category must be one of"),
        ('{"decisions": [{"why": "x"}]}', "has no text"),
    ],
)
def test_a_broken_draft_gets_one_line_with_the_file_and_the_cause(project, draft, cause):
    path = project.write("draft.json", draft)
    result = project.run("close", "--draft", path, "--yes")

    assert (result.code, result.err.count("\n")) == (2, 1)
    assert str(path) in result.err and cause in result.err
    assert not project.store.exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["nonsense"],
        ["list", "--kind", "x"],
        ["close", "--session", "x", "--yes"],
        ["undo", "9", "--yes"],
        ["bury", "x"],
        ["remember", " ", "--yes"],
        ["scan", "missing"],
        ["sessions", "--limit", "0"],
        ["search", "x", "--limit", "-1"],
        ["harvest", "--limit", "many"],
        ["-C", "missing", "list"],
        [],
    ],
)
def test_bad_usage_is_one_line_and_exit_2(project, arguments):
    result = project.run(*arguments)
    assert (result.code, result.err.count("\n")) == (2, 1)


@pytest.mark.parametrize(
    "command",
    [["remember", "A fact"], ["bury", "Polling", "--why", "Slow"], ["close", "--next", "Go"]],
)
def test_a_writing_command_needs_a_yes(project, command):
    before = project.memory_files()

    assert project.run(*command).code == 2
    assert "+++ " in project.run(*command, "--dry-run").out
    assert project.run("--read-only", *command, "--yes").code == 4
    assert project.memory_files() == before
    assert project.run(*command, "--yes").code == 0
    assert project.memory_files() != before


def test_remembering_or_burying_twice_adds_nothing(project):
    for _ in range(2):
        project.run("remember", "A fact", "--yes")
        project.run("bury", "Polling", "--why", "Slow", "--trigger", "curl", "--yes")

    assert (project.titles("fact"), project.titles("dead-end")) == (["A fact"], ["Polling"])
    assert [each["title"] for each in project.json("history")] == [
        "Bury: Polling",
        "Remember: A fact",
    ]


def test_undo_walks_back_one_change_at_a_time(project):
    for fact in ("One", "Two"):
        project.run("remember", fact, "--yes")

    remaining = [(project.run("undo", "--yes").code, project.titles("fact")) for _ in range(3)]
    assert remaining == [(0, ["One"]), (0, []), (0, [])]


def test_scan_reports_each_readable_file_and_never_the_secret(project):
    path = project.write("notes.md", f"fine\n{made_up_token()}\n")
    result = project.run("scan", path, "--json")

    assert result.code == 1 and made_up_token() not in result.out
    assert [(f["path"], f["line"], f["kind"]) for f in result.json] == [(str(path), 2, "secret")]
    assert project.run("scan", project.write("clean.md", "Déjà vu : 👩‍💻")).code == 0


def test_escapes_in_files_reach_no_terminal(project):
    hostile = "[/bold]\x1b]52;c;aGk=\x1b\\\x9b31m"
    project.write(project.auto_memory / "x\x1b[2J.md", f"---\nname: {hostile}\n---\n")
    project.transcript("one").prompt(f"{hostile} and fix the importer").reply("Done.")

    results = [project.run(*c) for c in (["list"], ["status"], ["audit"], ["close", "--dry-run"])]

    assert "[/bold]" in results[0].out and "[/bold]" in results[1].out
    assert set("\x1b\x9b").isdisjoint("".join(r.out + r.err for r in results))


def test_an_unknown_config_key_is_an_error(project):
    path = project.write(project.home / ".config/strata-tui/config.toml", "colour = 1\n")
    result = project.run("status")
    assert result.code == 2 and f"{path}: unknown key 'colour'" in result.err


@pytest.mark.parametrize("flag", [("--turn", "0"), ("--print",), ("--file", "a.py"), ("--live",)])
def test_a_flag_of_another_action_does_not_let_a_session_be_forgotten(project, flag):
    project.transcript("one").prompt("Add a cart").reply("Done")

    result = project.run("sessions", "forget", "one", "--yes", *flag)

    assert result.code == 2 and f"{flag[0]} goes only with" in result.err
    assert [each["id"] for each in project.json("sessions")] == ["one"]


@pytest.mark.parametrize(
    ("words", "value"),
    [(("sessions", "forget", "one"), {"forgotten": []}), (("history", "--purge"), [])],
)
def test_json_has_its_value_after_a_no(project, monkeypatch, words, value):
    project.transcript("one").prompt("Add a cart").reply("Done")
    monkeypatch.setattr(f"strata_tui.cli.commands.{words[0]}.ask", lambda question: False)

    assert project.json(*words) == value
    assert [each["id"] for each in project.json("sessions")] == ["one"]


def test_commands_do_not_load_the_screens(project):
    code = "import sys; from strata_tui.cli.main import run; run(['status']); print(*sys.modules)"
    loaded = subprocess.run(
        [PROGRAM[0], "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert {"textual", "rich"}.isdisjoint(loaded.split())
