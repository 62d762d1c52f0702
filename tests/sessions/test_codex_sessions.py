"""Codex's sessions are listed, closed and handed on like Claude's."""

import fcntl
import os
import sys
from datetime import UTC, datetime, timedelta

import pytest
from client_support import proved
from codex_support import FORMATS, INJECTED, Rollout
from support import Project, days_ago

from strata_tui.transcripts.codex import finding, heads
from strata_tui.transcripts.readers import list_sessions, watched_for_sessions

GOAL = "Fix the importer for large files"


def work(project, session="s", *more, **meta):
    rollout = Rollout(project, session, *more, **meta).prompt(GOAL)
    return rollout.edit("importer.py").tasks(pending=["Backfill old orders"]).reply("It streams.")


def listed(project):
    sessions, errors = list_sessions(project.loader().workspace)
    assert errors == []
    return {session.id: session for session in sessions}


def to_close(project):
    return [(each["id"], each["goal"]) for each in project.json("status")["unclosed"]]


def close(project, *flags):
    result = project.run("close", "--yes", *flags)
    assert result.code == 0, result.err
    return result


def settle(folder):
    for path in (folder, *folder.rglob("*")):
        os.utime(path, (1e9, 1e9))


def test_only_the_projects_own_conversations_are_listed(project, home):
    work(project, "named").name("Importer").subagent("agent").prompt("Help").reply("Done.")
    work(project, "archived").archive()
    work(project, "packed", source="exec").compress()
    work(project, "edited").rewind().prompt("Other").reply("Done.")
    work(project, "below", cwd=str(project.root / "src"), git=None)
    work(Project(home / "code/webshop-old"), "foreign")
    found = listed(project)
    assert sorted(found) == ["archived", "below", "edited", "named", "packed"]
    assert [found["named"].title, found["named"].branch] == ["Importer", "main"]
    assert [key for key, session in found.items() if session.is_headless] == ["packed"]


def test_status_shows_enough_of_ids_that_begin_alike(project):
    for key in ("01a2c027-8f90-78c0", "01a2c027-a8e3-7000"):
        work(project, key)
    assert "01a2c027-a8e3  " in project.run("status").out


def test_codex_home_is_followed(project, home, monkeypatch):
    work(project).codex.rename(home / "elsewhere")
    monkeypatch.setenv("CODEX_HOME", str(home / "elsewhere"))
    assert to_close(project) == [("s", GOAL)]


def test_other_projects_rollouts_are_opened_once(project, home, monkeypatch):
    work(Project(home / "code/other"), "foreign", days_ago(5))
    settle(work(project).compress().codex)
    before = listed(project)
    finding._latest.clear()
    with monkeypatch.context() as patched:
        patched.setattr(heads, "_read_head", lambda path, *_: pytest.fail(f"opened {path}"))
        assert listed(project) == before
    work(project, "new").name("New")
    assert sorted(listed(project)) == ["new", "s"]


def test_what_is_watched_changes_when_a_session_appears(project):
    settle(work(project).codex)
    for number, start in enumerate((days_ago(1), days_ago(0), days_ago(500))):
        watched = [p for p in watched_for_sessions(project.loader().workspace) if p.exists()]
        rollout = work(project, f"s{number}", start)
        assert any(path.stat().st_mtime > 1e9 for path in watched)
        settle(rollout.codex)


def test_a_removed_worktrees_session_stays(project):
    other = project.worktree("importer")
    work(other)
    assert not listed(project)["s"].is_orphaned
    project.git("worktree", "remove", str(other.root))
    assert listed(project)["s"].is_orphaned


@pytest.mark.parametrize("form", FORMATS)
def test_a_close_takes_a_session_once_wherever_it_moves(project, form):
    rollout = work(project, form=form)
    close(project)
    handoff = project.handoff.read_text()
    assert GOAL in handoff
    assert project.json("status")["next_steps"] == ["Backfill old orders"]
    assert to_close(project) == []
    rollout.rewind().prompt("Add a retry to the mailer").reply("It retries.")
    assert to_close(project) == [("s", "Add a retry to the mailer")]
    close(project)
    rollout.archive().compress()
    assert to_close(project) == []


@pytest.mark.parametrize("form", FORMATS)
def test_a_fork_of_a_session_that_stood_still_is_one_conversation(project, form):
    work(project, form=form).fork("fork").prompt("Now add a retry").reply("It retries.")
    assert to_close(project) == [("fork", GOAL)]


def test_a_fork_that_went_back_does_not_stand_for_its_parent(project):
    work(project).fork("fork").rewind().prompt("Add a retry to the mailer").reply("It retries.")
    assert dict(to_close(project)) == {"s": GOAL, "fork": "Add a retry to the mailer"}


def test_a_harvest_reads_it(project, client):
    work(project, "s", days_ago(20)).compress()
    client.answers(on=GOAL, goal="Import", decisions=[proved("Stream files", "It streams")])
    assert project.run("harvest", "--yes").code == 0
    assert "CODEX: It streams." in client.sent[0] and INJECTED not in client.sent[0]
    assert [n["origin_session"] for n in project.json("list", "--kind", "note")] == ["s"]


def test_a_close_warns_once_of_unknown_records_and_takes_a_named_file(project, home):
    rollout = work(project).raw("novelty").event("novelty")
    result = close(project, "--transcript", rollout.path.rename(home / "copy.jsonl"))
    assert result.err.count("skipped 2 damaged lines") == 1
    assert GOAL in project.handoff.read_text()


def test_damaged_compression_is_one_clear_warning(project):
    rollout = work(project)
    listed(project)
    rollout.compress().path.write_bytes(b"not compressed")
    assert project.run("status").err.count("its compression is damaged") == 1


def test_each_command_starts_in_its_own_folder(project):
    rollout = work(project).run("cd src && ls").run("git checkout importer.py").edit("kept.py")
    rollout.run("git reset --hard", workdir="/another/project")
    assert "Files: kept.py\n" in project.run("context", "--brief").out + "\n"


def test_the_brief_and_the_digest_say_who_spoke(project):
    from strata_tui.distill.answers import material_of
    from strata_tui.sessions.closed import read_marks
    from strata_tui.sessions.unclosed import read_backlog

    work(project)
    assert "Codex's last report, quoted: “It streams.”" in project.run("context", "--brief").out
    workspace = project.loader().workspace
    marks = read_marks(workspace)
    material = material_of(workspace, read_backlog(workspace, marks).unclosed[0], (), marks)
    assert [line.label for line in material.lines if line.text] == ["PERSON", "EDITED", "CODEX"]


def test_it_is_not_taken_for_a_missed_hook_or_an_expiring_transcript(project):
    work(project, "old", days_ago(29))
    assert "expiring" not in project.run("audit", "--json").out
    assert project.run("setup", "--yes").code == 0
    os.utime(project.claude / "settings.json", (1e9, 1e9))
    work(project, "new", datetime.now(UTC) - timedelta(minutes=5))
    assert "did not run" not in project.run("status").out


@pytest.mark.skipif(sys.platform != "linux", reason="it takes /proc")
def test_it_is_live_while_its_lock_is_held(project):
    def live():
        return [(s["agent"], s["status"], s["question"]) for s in project.json("status")["live"]]

    rollout = work(project)
    with project.write(rollout.codex / "thread-writer-locks/s.lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert live() == [("codex", "idle", "")]
        rollout.prompt("Plan")
        assert live() == [("codex", "busy", "")]
        asked = {"id": "db", "question": "Which?", "options": [{"label": "A"}]}
        rollout.call("request_user_input", questions=[asked])
        assert live() == [("codex", "waiting", "Which?")]
    assert live() == []
