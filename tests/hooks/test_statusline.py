import json
import os
import subprocess
import sys

import pytest
from hook_support import bury
from mcp_support import FACT, propose
from recall_support import long_ago, prompt, start
from support import PROGRAM, days_ago, files_under

from strata_tui.store.answers import AnswerStore


def given(project, session="now"):
    folders = {"cwd": str(project.home), "workspace": {"project_dir": str(project.root)}}
    return json.dumps({"session_id": session, **folders})


def line(project, session="now"):
    # So that the answer is stored, and the next call has to notice what changed.
    AnswerStore("").settle()
    return project.run("statusline", stdin=given(project, session)).out.rstrip("\n")


def as_process(stdin, *flags, **more):
    command = [sys.executable, *flags, *PROGRAM[1:], "statusline"]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, **more)


def work(project, name):
    return project.transcript(name, days_ago(0, hour=0)).prompt("Fix the importer").reply("Done.")


def test_it_follows_steps_sessions_and_proposals(project):
    assert line(project) == "strata · nothing open"
    project.close(goal="Ship", next_steps=["Test it", "Tag it"])
    assert line(project) == "strata · 2 open steps"
    project.run("step", "done", "Test it", "--yes")
    other, _ = work(project, "other"), work(project, "now")
    propose(project, FACT)
    assert line(project) == "strata · 1 open step · 1 session to close · 1 proposal"
    assert "2 sessions to close" in line(project, "")
    project.run("close", "--session", "other", "--yes")
    assert "to close" not in line(project)
    other.prompt("Now fix the exporter").reply("Done.")
    assert "1 session to close" in line(project)
    project.run("sessions", "forget", "other", "--yes")
    assert "to close" not in line(project)


def test_it_names_what_this_session_was_told(project):
    long_ago(project, "Round invoice totals per line", "Invoices are rounded per line.")
    start(project)
    assert prompt(project, "how should we round invoice totals per line?")
    assert line(project).endswith("recalled 1: Round invoice totals per line")
    assert "recalled" not in line(project, "another")
    assert project.run("statusline", "--json", stdin=given(project)).json["recalled"] == 1


def test_a_title_cannot_act_on_the_terminal(project, monkeypatch):
    told = {"now": (1, "a\x1b]0;x\x07\nb\u202e" + "c" * 99)}
    monkeypatch.setattr("strata_tui.hooks.statusline.told_to", lambda *_: told)
    assert line(project).isprintable() and line(project).endswith("c…")


def test_growing_transcripts_leave_it_on_the_light_path(project):
    bury(project)
    sessions = work(project, "now"), work(project, "other")
    AnswerStore("").settle()
    first = as_process(given(project))
    for session in sessions:
        session.prompt("Go on").reply("Done.")

    again = as_process(given(project), "-X", "importtime")

    assert again.stdout == first.stdout == "strata · 1 session to close\n"
    assert [name for name in ("msgspec", "argparse", "hook_answers") if name in again.stderr] == []


@pytest.mark.parametrize("stdin", ["", "{", "[1]", '{"session_id": 4, "workspace": 5}'])
def test_without_the_clients_json_it_is_of_the_working_folder(project, stdin):
    project.close(goal="Ship", next_steps=["Test it"])
    done = as_process(stdin, cwd=project.root, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout, done.stderr) == (0, "strata ? 1 open step\n", "")


def test_a_failure_is_silent(home):
    done = as_process(json.dumps({"cwd": str(home / "gone")}))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_read_only_stores_nothing(project):
    project.close(goal="Ship", next_steps=["Test it"])
    before = files_under(project.home)
    assert "1 open step" in project.run("statusline", "--read-only").out
    assert files_under(project.home) == before
