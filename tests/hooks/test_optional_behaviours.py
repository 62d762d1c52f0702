import json
import time
from datetime import UTC, datetime, timedelta

import pytest
from hook_support import end, fire
from support import days_ago, made_up_token

LOG = ".arckit/memory/sessions.md"


def configure(project, text):
    project.write(project.home / ".config/strata-tui/config.toml", text)


@pytest.fixture
def session(project):
    return project.transcript("one").prompt("Fix the importer").edit("a.py").reply("Done.")


def compact(project, session, trigger="manual"):
    given = {"session_id": session.id, "transcript_path": str(session.path), "trigger": trigger}
    return fire(project, "PreCompact", **given)


def test_a_manual_compaction_is_held_once_and_an_automatic_one_never(project, session):
    assert compact(project, session) == {}
    configure(project, "compact_gate = true")
    assert compact(project, session, "auto") == {}

    held = compact(project, session)

    assert held["decision"] == "block"
    assert "/strata" in held["reason"] and "compact_gate = false" in held["reason"]
    assert compact(project, session) == {}
    assert compact(project, session) == held


def test_a_compaction_long_after_the_held_one_is_held_too(project, session, monkeypatch):
    configure(project, "compact_gate = true")
    held, in_an_hour = compact(project, session), time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: in_an_hour)

    assert compact(project, session) == held != {}


def test_a_close_covers_the_work_before_it(project, session):
    configure(project, "compact_gate = true")
    assert project.run("close", "--session", "one", "--yes").code == 0
    session.prompt("<command-name>/compact</command-name>")
    assert compact(project, session) == {}

    session.prompt("Now the exporter").edit("b.py")

    assert compact(project, session)["decision"] == "block"


@pytest.mark.parametrize(
    ("named", "goes_on", "is_held"),
    [("one", False, False), ("two", False, True), ("one", True, True)],
)
def test_so_does_a_draft_of_that_session(project, session, named, goes_on, is_held):
    configure(project, "compact_gate = true")
    project.run("draft", "-", stdin=json.dumps({"goal": "Fix it", "sessions": [named]}))
    if goes_on:
        later = datetime.now(UTC) + timedelta(minutes=1)
        session.raw(
            type="user",
            uuid="later",
            timestamp=later.isoformat(),
            message={"role": "user", "content": "Now the exporter"},
        )

    assert bool(compact(project, session)) == is_held


def test_nothing_is_held_without_work_or_beside_memory_kits_gate(project, session):
    configure(project, "compact_gate = true")
    assert compact(project, project.transcript("empty").leave()) == {}
    assert fire(project, "PreCompact", trigger="manual") == {}

    project.write(project.claude / "settings.json", '{"enabledPlugins": {"memory-kit@kit": true}}')
    project.write(".claude/memory/MEMORY.md", "# Memory\n")

    assert compact(project, session) == {}


@pytest.fixture
def arckit(project):
    (project.root / ".arckit").mkdir()
    project.commit(f"docs: risks {made_up_token()}", {"projects/001-a/ARC-001-RISK-v1.0.md": "x"})
    configure(project, "arckit_log = true")


def test_arckits_log_is_written_once_at_the_end_and_can_be_undone(project, session, arckit):
    before = project.memory_files()
    end(project, session, "PreCompact")
    assert project.memory_files() == before

    end(project, session)
    end(project, session)

    log = (project.root / LOG).read_text()
    assert log.count("— governance") == 1
    assert "docs: risks" in log and made_up_token() not in log
    assert project.git("status", "--porcelain") == ""
    assert project.run("undo", "--yes").code == 0
    assert project.memory_files() == before


def test_a_close_after_it_logs_nothing_twice(project, session, arckit):
    end(project, session)
    project.close(goal="Tidy")

    assert (project.root / LOG).read_text().count("docs: risks") == 1


@pytest.mark.parametrize("why", ["not chosen", "paused", "no folder", "no commit", "blocked"])
def test_when_the_log_is_not_written(project, session, arckit, why):
    if why == "not chosen":
        configure(project, "")
    elif why == "paused":
        project.run("pause")
    elif why == "no folder":
        (project.root / ".arckit").rmdir()
    elif why == "no commit":
        project.write(".arckit/memory/.last-session", days_ago(0).isoformat())
        project.git("reset", "-q", "HEAD~")
    else:
        configure(project, 'arckit_log = true\nsensitive_terms = ["risks"]')

    end(project, session)

    assert not (project.root / LOG).exists()
    assert bool(project.json("status")["hooks"]["failures"]) == (why == "blocked")


def test_a_commit_reminds_once_of_each_change_in_claudes_notes(project):
    def said(command="git add . && git -C . commit -m 'Fix it'"):
        output = fire(project, "PreToolUse", tool_name="Bash", tool_input={"command": command})
        assert "hookSpecificOutput" not in output
        return output.get("systemMessage", "")

    note = project.write(project.auto_memory / "queue.md", "The queue holds ten.\n")
    assert said() == ""
    configure(project, "commit_reminder = true")
    assert said("echo 'git commit'; git log --grep commit; git commit --dry-run") == ""

    assert "1 of Claude's notes waits" in said()
    assert said() == ""
    project.write(note.with_name("mail.md"), "Mail goes out at nine.\n")
    assert "2 of Claude's notes wait" in said()
    project.write(note, "The queue holds twenty.\n")
    assert project.run("inbox", "resolve", "queue.md", "--yes").code == 0
    assert said() == ""
