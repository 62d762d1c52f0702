from datetime import UTC, datetime, timedelta

import pytest
from hook_support import end, fire, told
from support import files_under, made_up_token

GOAL = "Fix the importer for large files"


def work(project, session="one", start=None):
    transcript = project.transcript(session, start).prompt(GOAL).edit("importer.py")
    transcript.run("pytest tests/test_import.py", "E MemoryError: too big", 1).edit("rows.py")
    transcript.run("pytest tests/test_import.py", "1 passed").tasks(pending=["Add a progress bar"])
    return transcript.reply("The importer now streams its rows, and the tests pass.")


def unclosed(project):
    return [each["id"] for each in project.json("status")["unclosed"]]


@pytest.mark.parametrize("event", ["SessionEnd", "PreCompact"])
def test_a_session_is_closed_the_same_after_its_transcript_is_deleted(project, event):
    transcript = work(project)
    expected = project.json("close", "--dry-run")["draft"]
    before = project.memory_files()

    end(project, transcript, event)
    assert project.memory_files() == before
    transcript.path.unlink()

    assert project.json("status")["unclosed"][0]["goal"] == GOAL
    assert project.json("close", "--yes")["draft"] == expected
    assert unclosed(project) == []
    project.run("undo", "--yes")
    assert unclosed(project) == ["one"]


def test_only_what_followed_a_close_is_offered_from_the_copy(project):
    transcript = work(project)
    project.run("close", "--yes")
    end(project, transcript.prompt("Add a retry to the mailer").edit("mailer.py").reply("Done."))
    transcript.path.unlink()

    assert project.json("close", "--yes")["draft"]["files"] == ["mailer.py"]


def test_a_session_closed_past_its_copy_stays_closed(project):
    transcript = work(project)
    end(project, transcript)
    transcript.raw(type="last-prompt", lastPrompt=GOAL)
    project.run("close", "--yes")
    transcript.path.unlink()

    assert unclosed(project) == []


def test_claudes_report_of_a_close_does_not_reopen_the_session(project):
    transcript = work(project)
    project.run("close", "--yes")
    end(project, transcript.run("strata-tui close --yes").reply("The session is closed."))

    assert unclosed(project) == []
    transcript.path.unlink()
    assert unclosed(project) == []


def test_a_missed_end_is_caught_up_at_the_next_start(project):
    transcript = work(project)
    told(project)
    transcript.path.unlink()

    assert unclosed(project) == ["one"]


def test_an_ended_session_is_not_marked_as_running(project):
    transcript = work(project, start=datetime.now(UTC) - timedelta(minutes=20))
    assert project.json("status")["unclosed"][0]["may_be_running"]

    end(project, transcript)

    assert not project.json("status")["unclosed"][0]["may_be_running"]


@pytest.mark.parametrize("switch", ["pause", ".strataignore"])
def test_nothing_is_captured_while_it_is_off(project, switch):
    project.run("pause") if switch == "pause" else project.write(switch, "disable\n")
    project.write(project.auto_memory / "note.md", "Claude's own note")

    end(project, work(project))

    assert told(project) == ""
    assert not (project.home / ".local/state/strata-tui/projects").exists()
    assert "Capture is off" in project.run("status").out


def test_what_happened_in_a_pause_is_not_caught_up_later(project):
    project.run("pause")
    transcript = project.transcript("one", datetime.now(UTC) - timedelta(minutes=1))
    transcript.prompt(GOAL)
    project.run("resume")

    assert told(project) == ""
    transcript.path.unlink()
    assert unclosed(project) == []


def test_claudes_notes_are_snapshotted(project):
    project.write(project.auto_memory / "note.md", "---\nname: a\n---\nA fact\n")
    fire(project, "SessionEnd", transcript_path=str(project.home / "never-written.jsonl"))
    (project.auto_memory / "note.md").unlink()

    assert [each["change"] for each in project.json("inbox")] == ["deleted"]


def test_a_secret_reaches_no_copy_cache_or_log(project):
    token = made_up_token()
    project.write(project.vault / "decisions/a.md", f"# Use {token}\n\nIt is {token}\n")
    transcript = work(project).prompt(f"Use the key {token}").run(f"login {token}", token, 1)
    transcript.run("env", "x " * 130 + token + " y" * 900).raw(
        type="custom-title", customTitle=token
    )

    end(project, transcript.reply(f"I used {token}."))
    brief = told(project)

    ours = files_under(project.home / ".local") | files_under(project.home / ".cache")
    assert any(path.name.endswith(".events.jsonl") for path in ours)
    assert [path for path, data in ours.items() if token[4:14].encode() in data] == []
    assert token not in brief


def test_a_damaged_copy_is_reported(project):
    transcript = work(project)
    end(project, transcript)
    transcript.path.unlink()
    next(project.home.rglob("*.events.jsonl")).write_text("{}\n[3]\n")

    assert "it is damaged" in project.run("close", "--dry-run").err


def test_the_brief_knows_of_an_end_that_is_hours_old(project):
    transcript = work(project, start=datetime.now(UTC) - timedelta(hours=3))
    assert "no end recorded" in told(project)

    end(project, transcript)

    assert GOAL in told(project)
    assert "no end recorded" not in told(project)
