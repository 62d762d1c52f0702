import json
import subprocess
import sys
import time

import pytest
from hook_support import bury, event_for, fire, told
from recall_support import long_ago
from support import PROGRAM, files_under, made_up_token

LIST_IMPORTS = """
import json, os, sys
known = set(sys.modules)
from strata_tui.__main__ import main
main()
print(json.dumps(sorted(set(sys.modules) - known)), file=sys.stderr)
"""
LEAVES = (
    "__main__",
    "hooks",
    "hooks.main",
    "hooks.guard",
    "hooks.start",
    "hooks.refusals",
    "guard",
    "store",
)
LEAVES += (
    "claude",
    "claude.tool_names",
    "transcripts",
    "transcripts.claude",
    "transcripts.claude.peek",
    "store.fast",
    "store.table",
    "guard.matching",
    "documents",
    "documents.shell",
)
SQLITE = {
    # From Python 3.12 on.
    "warnings",
    "sqlite3",
    "sqlite3.dbapi2",
    "_sqlite3",
    "datetime",
    "_datetime",
    "math",
    "collections.abc",
    "__future__",
}


def hook(stdin, *arguments):
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    return subprocess.run([*PROGRAM, *(arguments or ["hook"])], input=stdin, capture_output=True)


@pytest.mark.parametrize(
    "stdin",
    [
        b"",
        b"\xff\x00{",
        b"[" * 100_000,
        b'{"hook_event_name": "Stop"}',
        b'{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": 3}',
        b'{"hook_event_name": "SessionStart", "cwd": "/no/such/folder"}',
        b'{"hook_event_name": "SessionEnd", "cwd": 7, "transcript_path": ["x"]}',
    ],
    ids=range(7),
)
def test_any_input_exits_0_and_prints_nothing(stdin):
    done = hook(stdin)

    assert (done.returncode, done.stdout) == (0, b"")
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize("arguments", ["hook pre-tool --bogus", "--bogus -C nowhere hook"])
def test_any_arguments_exit_0(arguments):
    assert hook("{}", *arguments.split()).returncode == 0


@pytest.mark.parametrize("name", ["PreToolUse", "SessionStart"])
def test_the_usual_path_imports_only_leaves(project, name):
    bury(project, "npm install")
    event = event_for(project, name, tool_name="Bash", tool_input={"command": "npm install"})
    first = hook(event)

    command = [sys.executable, "-c", LIST_IMPORTS, "hook"]
    second = subprocess.run(command, input=event.encode(), capture_output=True)

    assert b"Using npm" in second.stdout
    assert second.stdout == first.stdout
    allowed = {"gc", "strata_tui", *(f"strata_tui.{m}" for m in LEAVES)}
    # A start notes what the brief has told, so that recall does not tell it again.
    allowed |= (
        SQLITE | {"strata_tui.recall", "strata_tui.recall.told"}
        if name == "SessionStart"
        else set()
    )
    assert set(json.loads(second.stderr)) <= allowed


@pytest.mark.parametrize(("path", "may_search"), [("other.py", False), ("billing/totals.py", True)])
def test_recall_loads_little_and_nothing_for_a_file_that_memory_does_not_name(
    project, path, may_search
):
    long_ago(project, "Round per line", "See billing/totals.py.")
    told(project)
    event = event_for(project, "PreToolUse", tool_name="Edit", tool_input={"file_path": path})

    done = subprocess.run(
        [sys.executable, "-c", LIST_IMPORTS, "hook"], input=event.encode(), capture_output=True
    )

    loaded = set(json.loads(done.stderr))
    assert ("sqlite3" in loaded, b"Round per line" in done.stdout) == (may_search, may_search)
    assert loaded.isdisjoint(("msgspec", "typing", "pathlib", "strata_tui.scan"))


def test_status_shows_runs_and_failures_without_their_input(project):
    assert project.json("status")["hooks"]["installed"] is False
    project.run("setup", "--yes")
    told(project)
    hook(f"not json {made_up_token()}")

    hooks = project.json("status")["hooks"]

    assert hooks["installed"] is True
    assert [event for event, at in hooks["last_ran"].items() if at] == ["SessionStart"]
    assert hooks["failures"][0]["cause"] == "stdin held no event of Claude Code's"
    assert "stdin held no event" in project.run("status").out


def test_a_damaged_answer_is_worked_out_again(project):
    bury(project)
    brief = told(project)
    answers = list(project.home.glob(".cache/strata-tui/hooks/*"))
    for path in answers:
        path.write_text('{"version": 1, "folder": ')

    assert answers
    assert told(project) == brief


def test_read_only_writes_nothing(project):
    bury(project)
    before = files_under(project.home)

    assert b"Using npm" in hook(event_for(project, "SessionStart"), "--read-only", "hook").stdout
    assert files_under(project.home) == before


def test_the_brief_arrives_when_our_folders_cannot_be_written(project, monkeypatch):
    bury(project)
    project.transcript("one").prompt("Fix the importer for large files").reply("Done.")
    for variable in ("XDG_STATE_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(project.write(project.home / "a-file", "")))

    done = hook(event_for(project, "SessionStart"))

    assert done.returncode == 0
    assert "Using npm" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_the_stored_brief_follows_its_sources(project):
    assert told(project) == ""
    project.close(goal="First goal", notes=[{"title": "Queue sizing", "body": "Ten."}])
    assert "First goal" in told(project)

    project.write(project.handoff, project.handoff.read_text().replace("First", "Other"))
    assert "Goal: Other goal" in told(project)

    project.run("remember", "Prices are in cents", "--yes")
    assert "Prices are in cents" in told(project)

    (note,) = project.vault.rglob("queue-sizing.md")
    project.write(note, note.read_text().replace("Queue sizing", "Queue limits"))
    assert "Queue limits" in told(project)
    project.write(note.with_name("new.md"), "# Brand new note\n")
    assert "Brand new note" in told(project)
    project.write(project.store / "profile.md", "- Likes short replies\n")
    assert "Likes short replies" in told(project)


def test_the_stored_brief_follows_transcripts(project):
    assert told(project) == ""
    transcript = project.transcript("one").prompt("Fix the importer for large files").reply("Ok.")
    assert "importer for large" in told(project)

    transcript.edit("importer.py")
    assert "importer.py" in told(project)
    assert told(project, session_id="one", source="compact") == ""
    assert "importer.py" in told(project)


def test_the_stored_brief_follows_the_environment(project, monkeypatch):
    project.close(preferences=["Small commits"], goal="A goal")
    project.handoff.unlink()
    assert "Small commits" in told(project)

    monkeypatch.setenv("STRATAVARIOUS_HOME", str(project.home / "elsewhere"))

    assert "Small commits" not in told(project)


def test_the_stored_brief_follows_a_note_that_becomes_this_projects(project):
    text = "---\nprojet: {}\n---\n# Queue sizing\n\nTen.\n"
    note = project.write(project.vault / "queue.md", text.format("blog"))
    time.sleep(0.05)
    assert "Queue sizing" not in told(project)

    note.write_text(text.format(project.root.name))

    assert "Queue sizing" in told(project)


@pytest.mark.parametrize("name", ["../CLAUDE.md", "docs/rules.md"])
def test_the_stored_triggers_follow_a_file_that_was_missing(project, name):
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}
    project.write("CLAUDE.md", "@docs/rules.md\n")
    time.sleep(0.05)
    assert not fire(project, "PreToolUse", **call)

    project.write(name, "- Use pnpm\n**Trigger:** `npm install`\n")

    assert fire(project, "PreToolUse", **call)
