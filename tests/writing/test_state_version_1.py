"""State as format 1 wrote it, which every later release must still open.

The fixture holds a close, an ignored note, a deleted note's copy, a captured session, an unfinished
close, a waiting Draft, a pause and an interrupted change. For a new format, add another beside it.
"""

import json
from pathlib import Path

import pytest
from support import Project

from strata_tui.close.choices import Close
from strata_tui.close.saved import resume


@pytest.fixture
def old(home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "webshop")
    project = Project(home / "code/webshop", git=False)
    text = Path(__file__).with_name("state_version_1.json").read_text(encoding="utf-8")
    key = project.loader().workspace.project.key
    for name, content in json.loads(
        text.replace("@HOME@", str(home)).replace("@PROJECT@", key)
    ).items():
        project.write(home / name, content)
    return project


def test_its_interrupted_change_and_its_history_can_be_taken_back(old):
    assert "was taken back" in old.run("history").err
    assert not old.graveyard.exists()
    assert [change["title"] for change in old.json("history")] == [
        "Close fix-rounding-totals",
        "Ignore b.md",
    ]
    assert (old.run("undo", "--yes").code, old.handoff.exists()) == (0, False)


def test_its_marks_copies_and_drafts_are_read(old):
    close = Close.begin(old.loader())
    assert (resume(close), close.warnings, list(close.marks.closed_up_to)) == (True, [], ["closed"])
    assert [entry.text for entry in close.intentions] == ["Backfill old orders"]

    status = old.json("status")
    assert [each["goal"] for each in status["unclosed"]] == ["Add refunds to the cart"]
    assert [each["goal"] for each in status["waiting_drafts"]] == ["Tell support about refunds"]
    assert "paused" in status["hooks"]["capture_off"]
    assert old.json("close", "--session", "captured", "--dry-run")["draft"]["files"] == ["cart.py"]


def test_its_inbox_remembers_what_was_ignored_and_restores_what_was_deleted(old):
    assert [Path(each["path"]).name for each in old.json("inbox")] == ["a.md"]
    assert old.run("inbox", "restore", "a.md", "--yes").code == 0
    assert "reset on Mondays" in (old.auto_memory / "a.md").read_text()
