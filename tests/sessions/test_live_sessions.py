"""Which sessions run in the project, and what the waiting ones ask."""

import subprocess
import sys

import pytest
from live_support import ask, open_call, running_client
from support import Project, made_up_token


def live(project, *keys):
    return [tuple(each[key] for key in keys) for each in project.json("status")["live"]]


def test_every_worktree_counts_and_waiting_sessions_come_first(project, home):
    other = project.worktree("importer")
    running_client(project, "idle")
    running_client(project, "busy", "busy", cwd=str(project.root / "src"))
    running_client(Project(home / "code/webshop-old"), "foreign", "busy")
    ask(other.transcript("asking").prompt("Import"), "Which database?", "Postgres", "SQLite")
    running_client(other, "asking", "waiting", "input needed")
    assert live(project, "id", "branch", "status", "waiting_for", "question", "options") == [
        (
            "asking",
            "importer",
            "waiting",
            "input needed",
            "Which database?",
            ["Postgres", "SQLite"],
        ),
        ("busy", "main", "busy", "", "", []),
        ("idle", "main", "idle", "", "", []),
    ]
    assert "importer  asks: Which database?" in project.run("status").out


def test_the_first_open_call_awaits_permission_and_is_masked(project):
    transcript = open_call(project.transcript("s").prompt("Go"), "Bash", command="killed long ago")
    transcript.prompt("Publish").run("npm test")
    open_call(transcript, "Bash", command=f"npm publish --token {made_up_token()}")
    open_call(transcript, "Write", file_path="/later.txt")
    running_client(project, "s", "waiting", "permission prompt")
    [(tool, question)] = live(project, "tool", "question")
    assert (tool, question[:19]) == ("Bash", "npm publish --token")
    assert made_up_token() not in question


@pytest.mark.parametrize(
    ("tool", "waiting_for"), [("Agent", "permission prompt"), ("Bash", "dialog open")]
)
def test_a_call_that_is_not_the_reason_is_not_named(project, tool, waiting_for):
    open_call(project.transcript("s").prompt("Go"), tool, command="sleep 9")
    running_client(project, "s", "waiting", waiting_for)
    assert live(project, "waiting_for", "question", "tool") == [(waiting_for, "", "")]


def test_a_question_is_found_at_the_end_of_a_large_transcript(project):
    ask(project.transcript("s").prompt("Go").reply("x" * 3_000_000), "Which?", "A", "B")
    running_client(project, "s", "waiting", "input needed")
    assert live(project, "question") == [("Which?",)]


def test_dead_and_reused_process_ids_are_left_out(project):
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        pass
    running_client(project, "dead", pid=process.pid)
    if sys.platform == "linux":
        running_client(project, "reused", procStart="1")
    assert live(project, "id") == []


def test_a_session_in_two_terminals_is_one_and_odd_values_do_no_harm(project):
    running_client(project, "second terminal", "waiting", ["odd"], sessionId="s\0")
    running_client(project, "first terminal", {"odd": 1}, sessionId="s\0")
    running_client(project, "nowhere", cwd=7)
    assert live(project, "status", "waiting_for") == [("waiting", "")]
