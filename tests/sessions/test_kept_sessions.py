import json
import os
import shutil
import sys
from datetime import UTC, datetime, timedelta

import pytest
from hook_support import end, fire
from msgspec.structs import replace
from support import days_ago, files_under

from strata_tui.demo.transcript import Transcript
from strata_tui.distill.answers import material_of
from strata_tui.search.turn_index import TurnIndex
from strata_tui.sessions import following
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.size_limit import drop_announced
from strata_tui.sessions.unclosed import read_backlog


def work(project, name="one", start=None):
    said = project.transcript(name, start or days_ago(2)).prompt(f"Teach the importer about {name}")
    said.run("pytest", "E MemoryError: too big", 1).edit("rows.py")
    return said.reply("The zeppelin now streams its rows.")


def found(project, *words):
    return sorted(hit["session"] for hit in project.json("search", *words))


def listed(project, *flags):
    return [each["id"] for each in project.json("sessions", *flags)]


def holds(project, text):
    ours = files_under(project.home / ".local") | files_under(project.cache)
    return any(text.encode() in data for data in ours.values())


def configure(project, text):
    project.write(project.home / ".config/strata-tui/config.toml", text)


@pytest.mark.parametrize("start", [("index",), ("setup", "--yes")])
def test_a_copy_outlives_the_transcript_and_the_cache_and_that_is_said(project, start):
    said = work(project)
    result = project.run(*start)
    assert "keeps a compact copy" in result.out + result.err
    shown = project.run("sessions", "show", "one").out
    said.path.unlink()
    shutil.rmtree(project.cache)

    assert found(project, "zeppelin") == listed(project) == ["one"]
    assert project.run("sessions", "show", "one").out == shown
    resumed = project.run("sessions", "resume", "one", "--json")
    assert "has deleted this transcript" in resumed.err
    program, opening = resumed.json["command"]
    assert program == "claude" and " sessions show one | tail -c" in opening


def test_resuming_says_when_another_branch_is_checked_out(project):
    project.commit("Start", {"a.py": ""})
    said = Transcript(project.home / ".claude", project.root, "one", days_ago(2), "feat/x")
    said.prompt("Teach the importer").reply("Done.")
    assert "It was on feat/x, and " in project.run("sessions", "resume", "one", "--print").err
    project.git("checkout", "-qb", "feat/x")
    assert project.run("sessions", "resume", "one", "--print").err == ""


def test_nothing_is_kept_before_the_person_asks(project):
    said = work(project)
    assert found(project, "zeppelin") == ["one"]
    said.path.unlink()

    assert found(project, "zeppelin") == listed(project) == []
    assert not (project.state / "captures").exists()


def test_later_sessions_are_kept_without_asking_again(project):
    assert project.json("index")["kept"] == 0
    said = work(project)
    found(project, "anything")
    said.path.unlink()

    assert found(project, "zeppelin") == ["one"]


@pytest.mark.parametrize("mishap", ["cache deleted", "torn", "events deleted", "cut transcript"])
def test_a_copy_has_each_event_once_after_a_mishap(project, mishap):
    said = work(project)
    project.run("index")
    (log,) = project.home.rglob("*.events.jsonl")
    if mishap == "cache deleted":
        shutil.rmtree(project.cache)
    elif mishap == "torn":
        log.write_bytes(log.read_bytes()[:-9])
    elif mishap == "events deleted":
        log.unlink()
    else:
        said.path.write_text(said.path.read_text().splitlines(keepends=True)[0])
    said.prompt("Add a retry").reply("Added.")
    project.run("index")
    said.path.unlink()

    texts = [e["text"] or e["call"] for e in project.json("sessions", "show", "one")["events"]]
    assert texts == [
        "Teach the importer about one",
        "$ pytest (failed)",
        "Edit rows.py",
        "The zeppelin now streams its rows.",
        "Add a retry",
        "Added.",
    ]


def test_a_long_transcript_is_copied_whole_in_slices(project, monkeypatch):
    monkeypatch.setattr(following, "_SLICE_BYTES", 300)
    said = work(project)
    expected = project.json("close", "--dry-run")["draft"]
    end(project, said)
    said.path.unlink()

    assert project.json("close", "--dry-run")["draft"] == expected
    assert found(project, "MemoryError") == ["one"]


@pytest.mark.parametrize("has_transcript", [True, False])
def test_a_capture_of_format_2_is_migrated(project, has_transcript):
    said = work(project)
    end(project, said)
    (outline,) = project.home.rglob("*.session.json")
    old = {
        k: v
        for k, v in json.loads(outline.read_text()).items()
        if k in ("session", "worktree", "goal", "last_work")
    }
    outline.write_text(json.dumps(old | {"version": 2}))
    outline.with_name("one.events.jsonl").unlink()
    reply = {
        "event": "reply",
        "uuid": "one-6",
        "turn": 1,
        "text": "The zeppelin now streams its rows.",
    }
    outline.with_name("one.events.json").write_text(json.dumps({"version": 2, "events": [reply]}))
    if not has_transcript:
        said.path.unlink()

    assert found(project, "zeppelin", "--read-only") == ["one"]
    project.run("index")
    said.path.unlink(missing_ok=True)

    assert sorted(path.name for path in outline.parent.iterdir()) == [
        "one.events.jsonl",
        "one.session.json",
    ]
    events = project.json("sessions", "show", "one")["events"]
    assert (len(events), events[-1]["text"]) == (4 if has_transcript else 1, reply["text"])


def test_a_term_that_becomes_sensitive_leaves_the_copies_and_the_hits(project):
    said = work(project)
    project.run("index")
    said.path.unlink()
    configure(project, 'sensitive_terms = ["zeppelin"]')

    assert found(project, "zeppelin") == []
    assert b"zeppelin" not in b"".join(files_under(project.state).values())
    assert "[REDACTED] now streams" in project.run("search", "streams").out


@pytest.mark.parametrize("switch", ["pause", ".strataignore"])
def test_while_capture_is_off_nothing_new_is_read(project, switch):
    work(project, "before")
    project.run("index")
    project.run("pause") if switch == "pause" else project.write(switch, "disable\n")
    work(project, "secretive")

    assert project.json("index")["capture_off"]
    assert found(project, "zeppelin") == ["before"]
    assert "capture is off" in project.run("search", "zeppelin").out
    assert not holds(project, "about secretive")


def test_what_was_said_in_a_pause_is_never_read(project):
    said = work(project)
    project.run("pause")
    said.now = datetime.now(UTC) - timedelta(minutes=1)
    said.prompt("The marmalade is private")
    project.run("resume")
    said.reply("Back to the turnips.")
    project.run("index")

    assert (found(project, "marmalade"), found(project, "turnips")) == ([], ["one"])
    assert not holds(project, "marmalade")


def test_a_purge_drops_the_copies_the_index_and_the_yes(project):
    said = work(project, "old")
    project.run("index")
    said.path.unlink()
    project.run("history", "--purge", "--yes")

    assert not holds(project, "zeppelin")
    work(project, "new")
    assert found(project, "zeppelin") == ["new"]
    assert not (project.state / "captures").exists()


def test_a_forgotten_session_never_comes_back(project):
    said = work(project).prompt("No, never use marmalade here").reply("Right.")
    work(project, "two")
    project.run("setup", "--yes")
    project.run("patterns")
    assert project.run("sessions", "forget", "on").code == 2
    assert project.json("sessions", "forget", "on", "--dry-run") == {"forgotten": []}

    assert project.json("sessions", "forget", "on", "--yes") == {"forgotten": ["one"]}

    assert not holds(project, "marmalade") and said.path.exists()
    for line in (("history", "--purge", "--yes"), ("index",), ("patterns",)):
        project.run(*line)
    end(project, said.reply("More marmalade."))
    fire(project, "SessionStart")
    assert found(project, "zeppelin") == listed(project) == ["two"]
    assert not holds(project, "marmalade")


def test_over_the_limit_the_person_is_told_a_week_before_closed_copies_go(project):
    configure(project, "history_limit_mb = 1")
    sessions = [work(project, name, days_ago(9 - n)) for n, name in enumerate("abc")]
    for said in sessions:
        for _ in range(12):
            said.reply("More words. " * 3_000)
        end(project, said)
    project.run("close", "--yes", "--session", "b")
    workspace = project.loader().workspace

    def kept_after(days):
        drop_announced(replace(workspace, now=lambda: datetime.now(UTC) + timedelta(days=days)))
        return sorted(path.name[0] for path in project.home.rglob("*.session.json"))

    assert "over their limit" in fire(project, "SessionStart")["systemMessage"]
    assert kept_after(30) == ["a", "b", "c"]
    assert "1 session from" in project.run("status").err
    assert (kept_after(6), kept_after(7)) == (["a", "b", "c"], ["a", "c"])
    assert project.json("index")["kept"] == 2
    assert found(project, "zeppelin") == ["a", "b", "c"]


def test_the_list_has_one_row_for_each_conversation(project):
    original = work(project, "first", days_ago(50))
    more = {
        "type": "user",
        "uuid": "f",
        "parentUuid": "first-6",
        "gitBranch": "fix/x",
        "timestamp": days_ago(49).isoformat(),
        "message": {"content": "Also gzip"},
    }
    original.path.with_name("fork.jsonl").write_text(
        original.path.read_text() + json.dumps(more) + "\n"
    )
    project.transcript("other").prompt("Paint the shed").edit("src/shed.py").reply("Green.")
    project.transcript("empty").leave()
    project.run("close", "--yes", "--session", "other")

    other, fork = project.json("sessions")

    assert other.keys() >= {
        "id",
        "agent",
        "title",
        "branch",
        "started",
        "ended",
        "live",
        "waiting_for",
        "closed",
    }
    assert (other["title"], other["closed"], other["live"]) == ("Paint the shed", True, False)
    assert (fork["id"], fork["earlier"], fork["closed"]) == ("fork", ["first"], False)
    assert listed(project, "--branch", "fix/x") == listed(project, "--file", "rows.py") == ["fork"]
    for path in ("src/shed.py", "./src", "shed.py", project.root / "src/shed.py"):
        assert listed(project, "--file", path) == ["other"]
    assert (listed(project, "--limit", "1"), listed(project, "--live")) == (["other"], [])
    assert project.run("sessions", "show", "first").out.count("zeppelin") == 1


def test_show_prints_markdown_and_one_turn(project):
    work(project).prompt("Now \x1b[2J the `mailer`").run("echo `date`").reply("Sent.")

    whole, second = (project.run("sessions", "show", "one", *f).out for f in ((), ("--turn", "2")))

    assert whole.startswith("# Teach the importer about one\n")
    assert "- `$ pytest (failed)`\n\n      Exit code 1\n      E MemoryError" in whole
    assert "## You · turn 2" in second and "`` $ echo `date` ``" in second
    assert "zeppelin" not in second and "\x1b" not in whole
    assert "its last is 2" in project.run("sessions", "show", "one", "--turn", "9").err


def test_resume_starts_the_agent_by_id_in_the_sessions_own_folder(project, tmp_path):
    side = project.worktree("it's#(x)")
    work(side)
    assert "claude is not on the PATH" in project.run("sessions", "resume", "one").err
    stand_in = tmp_path / "bin/claude"
    stand_in.write_text(f'#!/bin/sh\necho "$PWD $*" > {tmp_path}/ran\nexit 7\n')
    stand_in.chmod(0o755)

    printed = project.run("sessions", "resume", "on", "--print").out
    assert printed.endswith("""/it'"'"'s#(x)' && claude --resume one\n""")
    assert not (tmp_path / "ran").exists()
    assert project.run("sessions", "resume", "on").code == 7
    assert (tmp_path / "ran").read_text() == f"{side.root} --resume one\n"


@pytest.mark.parametrize(
    "line", [("sessions", "forget", "old", "--yes"), ("history", "--purge", "--yes"), ("pause",)]
)
def test_what_the_person_does_during_a_first_index_holds(project, line):
    project.run("index")
    work(project, "new"), work(project, "old", days_ago(9))

    TurnIndex(project.loader()).refresh(lambda done, _: done and project.run(*line))

    assert not any(b"about old" in data for data in files_under(project.all_state).values())


def test_nothing_that_retells_or_answers_in_a_pause_is_stored(project):
    said = work(project)
    said.record(
        "assistant", [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "make"}}]
    )
    project.run("pause")
    said.now = datetime.now(UTC) - timedelta(minutes=1)
    said.record(
        "user",
        [
            {
                "type": "tool_result",
                "tool_use_id": "t",
                "content": "Exit code 1\nmarmalade",
                "is_error": True,
            }
        ],
    )
    said.now -= timedelta(minutes=1)
    said.prompt("No, never use marmalade here")
    project.run("patterns"), project.run("resume")
    said.record("user", "They spoke of marmalade", isCompactSummary=True).reply(
        "Back to the turnips."
    )
    project.run("index"), project.run("patterns")

    assert found(project, "turnips") == ["one"] and not holds(project, "marmalade")


def test_a_copy_that_lost_its_end_is_mended_and_one_of_an_emptied_transcript_stands_in(project):
    said = work(project)
    project.run("index")
    (log,) = project.home.rglob("*.events.jsonl")
    log.write_bytes(log.read_bytes()[:200])
    project.run("index")
    said.path.write_text("")

    assert listed(project) == found(project, "zeppelin") == ["one"]
    assert "zeppelin" in project.run("sessions", "show", "one").out


def test_what_is_edited_out_of_a_transcript_leaves_the_copy(project):
    said = work(project)
    project.run("index")
    said.path.write_text(said.path.read_text().replace("zeppelin", "importer itself"))

    assert (found(project, "zeppelin"), found(project, "itself streams")) == ([], ["one"])
    assert b"zeppelin" not in b"".join(files_under(project.state).values())


@pytest.mark.parametrize("why", ["deleted", "sensitive"])
def test_the_index_keeps_no_trace_of_a_word_that_must_go(project, why):
    said = work(project).prompt("Mind the marmalade")
    work(project, "two")
    assert found(project, "marmalade") == ["one"]
    said.path.unlink() if why == "deleted" else configure(
        project, 'sensitive_terms = ["marmalade"]'
    )

    assert "two" in found(project, "zeppelin") and not holds(project, "marmalad")


def test_a_servers_error_a_long_id_and_a_sensitive_title(project):
    configure(project, 'sensitive_terms = ["importer"]')
    name = "x" * 245
    work(project, name).call("mcp__tracker__get", {}, "Ticket quota exceeded", failed=True)
    project.transcript("ours").prompt("Look").run("cd web && strata-tui search quota")

    assert project.json("index")["kept"] == 2 and found(project, "quota") == [name]
    assert "importer" not in project.run("sessions").out


@pytest.mark.parametrize("python", [sys.executable, "/no/such/python", shutil.which("false")])
def test_workers_make_the_same_copies_and_their_failure_costs_nothing(project, monkeypatch, python):
    monkeypatch.setattr("strata_tui.sessions.copying_ahead._BYTES_FOR_A_WORKER", 100)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr("sys.executable", python)
    read, own = following.read_conversation, []
    monkeypatch.setattr(
        following, "read_conversation", lambda *given: own.append(1) or read(*given)
    )
    sessions = [work(project, name) for name in "abc"]
    sessions[1].path.write_text(sessions[1].path.read_text() + "{torn\n")

    assert "1 damaged" in project.run("index").err
    for said in sessions:
        said.path.unlink()

    assert found(project, "zeppelin") == ["a", "b", "c"]
    assert len(own) == (0 if "python" in python and os.path.exists(python) else 3)


def test_an_answer_that_came_in_a_pause_is_not_sent_to_claude(project):
    said = work(project)
    said.record(
        "assistant", [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "make"}}]
    )
    project.run("pause")
    said.now = datetime.now(UTC) - timedelta(minutes=1)
    result = {"tool_use_id": "t", "content": "Exit code 1\nmarmalade", "is_error": True}
    said.record("user", [{"type": "tool_result", **result}])
    project.run("resume")
    said.reply("Back to the turnips.")

    workspace = project.loader().workspace
    marks = read_marks(workspace)
    sent = str(material_of(workspace, read_backlog(workspace, marks).unclosed[0], [], marks).lines)
    assert "turnips" in sent and "marmalade" not in sent
