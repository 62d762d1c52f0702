"""Codex's rollouts as events."""

import json

import msgspec
import pytest
from codex_support import FORMATS, INJECTED, Rollout, line

from strata_tui.model.session import START, Cursor, Extent, Prompt, Reply, Report, Tool, ToolCall
from strata_tui.transcripts import thinning
from strata_tui.transcripts.readers import (
    delegated_edits,
    read_conversation,
    record_ids,
    session_at,
    storable,
)

WHOLE = Extent(is_whole=True)
RUNNING = "Process running with session ID 7\nOutput:\n"


@pytest.fixture(params=FORMATS)
def rollout(request, project):
    return Rollout(project, "s", form=request.param)


def read(rollout, cursor=START, extent=WHOLE):
    return read_conversation(session_at(rollout.path), cursor, extent)


def said(conversation):
    return [event.text for event in conversation.events if hasattr(event, "text")]


def calls(rollout, *fields):
    return [tuple(getattr(call, name) for name in fields) for call in read(rollout).of(ToolCall)]


def test_each_word_comes_once_and_nothing_injected(rollout):
    rollout.prompt(f"# Open tabs: {INJECTED}\n## My request for Codex:\nFix it").steer("And this")
    rollout.steer(f"<user_instructions>{INJECTED}").reply("Done.").compact("So far").compact("")
    conversation = read(rollout.prompt("More").name("Old").name("Rounding"))
    assert said(conversation) == ["Fix it", "And this", "Done.", "So far", "More"]
    assert [(p.turn, p.interjected) for p in conversation.of(Prompt)] == [(1, 0), (1, 1), (2, 0)]
    assert (conversation.title, conversation.damaged_lines) == ("Rounding", 0)


@pytest.mark.parametrize(
    ("name", "given", "output"),
    [
        ("shell", {"command": ["zsh", "-lc", "make all"]}, '{"output":"boom","metadata":{"exit_code":3}}'),
        ("shell", {"command": ["make", "all"]}, "Exit code: 3\nOutput:\nboom"),
        ("shell_command", {"command": "make all"}, "Exit code: 3\nWall time: 1\nOutput:\nboom"),
        ("exec_command", {"cmd": "make all"}, [{"text": "Process exited with code 3\nOutput:\nboom"}]),
    ],
)  # fmt: skip
def test_a_failure_in_each_wording(rollout, name, given, output):
    rollout.call(name, output, **given).ran("make all", "boom", 3, rollout.key)
    assert calls(rollout, "command", "outcome", "output") == [
        ("make all", "failed", "Exit code 3\nboom")
    ]


def test_what_a_command_prints_is_not_its_outcome(rollout):
    rollout.call("shell_command", "Exit code: 0\nOutput:\nExit code: 1\nrejected by user", cmd="a")
    rollout.call("exec_command", f"Command blocked by PreToolUse hook: {INJECTED}", cmd="b")
    rollout.call("exec_command", cmd="c").ran("c", "", -1, rollout.key, status="declined")
    assert calls(rollout, "outcome") == [("ok",), ("refused",), ("refused",)]
    assert INJECTED not in repr(read(rollout).events)


def test_a_slow_command_ends_in_a_poll_of_a_later_reading(rollout):
    first = read(rollout.call("exec_command", RUNNING + "one\n", cmd="make"))
    assert [(call.outcome, call.in_background) for call in first.events] == [("unanswered", True)]
    rollout.call("write_stdin", RUNNING + "two\n", session_id=7)
    rollout.call("write_stdin", "Process exited with code 1\nOutput:\nthree", session_id=7)
    later = read(rollout, first.cursor)
    assert later.events == []
    assert [(c.id, c.output) for c in later.answered] == [
        (first.events[0].id, "Exit code 1\none\ntwo\nthree")
    ]


def test_commands_inside_a_script_have_only_their_ends(rollout):
    rollout.call("exec").ran("make", "boom", 2, cwd="file:///my%20app").output("Script completed")
    assert calls(rollout, "kind", "outcome", "folder") == [
        (Tool.OTHER, "ok", ""),
        (Tool.SHELL, "failed", "/my app"),
    ]


def test_patches_are_edits_with_absolute_paths(rollout, project):
    rollout.edit("a.py", "b.py")
    rollout.patch("*** Update File: gone.py", "apply_patch verification failed: no such file")
    rollout.patch("*** Update File: c.py\r\n*** Move to: d.py", "Exit code: 0\nOutput:\nSuccess.")
    heredoc = "cd src && apply_patch <<'E'\n*** Begin Patch\n*** Add File: e.py\n+x\nE"
    rollout.call("shell_command", "Exit code: 0\nOutput:\n", command=heredoc)
    expected = [("a.py", "ok", 0), ("b.py", "ok", 0), ("gone.py", "slip", 0), ("c.py", "ok", 0)]
    expected += [("d.py", "ok", 1), ("src/e.py", "ok", 1)]
    assert calls(rollout, "kind", "path", "outcome", "creates_file") == [
        (Tool.EDIT, str(project.root / name), *rest) for name, *rest in expected
    ]


def test_questions_plans_and_tasks(rollout):
    asked = {"id": "db", "question": "Which?", "options": [{"label": "A", "description": "Fast"}]}
    answer = json.dumps({"answers": {"db": {"answers": ["A"]}}})
    rollout.prompt("Plan").call("request_user_input", answer, questions=[asked])
    rollout.item("Plan", text="# First").prompt("No").item("Plan", text="# Second")
    conversation = read(rollout.prompt("Implement the plan.").tasks(pending=["Migrate"]))
    question, first, second, tasks = conversation.of(ToolCall)
    assert [msgspec.structs.astuple(a) for a in question.answers] == [("Which?", "A", "Fast")]
    assert (first.outcome, second.outcome, second.plan) == ("unanswered", "ok", "# Second")
    assert [(t.text, t.status, tasks.outcome) for t in tasks.tasks] == [
        ("Migrate", "pending", "ok")
    ]
    assert conversation.of(Prompt)[-1].is_housekeeping


def test_rewound_turns_are_only_in_a_whole_reading(rollout):
    rollout.prompt("One").reply("1").prompt("Two").reply("2").rewind().prompt("Again").reply("3")
    rollout.rewind().prompt("Last")
    usual, whole = read(rollout, extent=Extent()), read(rollout)
    assert [(e.text, e.turn) for e in usual.events] == [("One", 1), ("1", 1), ("Last", 2)]
    assert [e.text for e in whole.events if e.uuid in whole.abandoned] == ["Two", "2", "Again", "3"]
    assert said(read(rollout.rewind(2).prompt("Anew"), extent=Extent())) == ["Anew"]


def test_a_fork_shares_ids_only_as_far_as_it_shares_history(rollout, project):
    rollout.prompt("One").edit("a", "b").reply("1").prompt("Two").reply("2").rewind().prompt("yes")
    fork = rollout.reply("3").fork("f").prompt("yes").reply("Forked")
    rollout.prompt("yes").reply("Original")
    other = Rollout(project, "o", form=rollout.form).prompt("One").edit("a", "b").reply("1")
    assert said(read(fork, extent=Extent())) == ["One", "1", "yes", "3", "yes", "Forked"]
    ids = set(record_ids(session_at(rollout.path)))
    assert said(read(fork, extent=Extent(ids))) == ["yes", "Forked"]
    assert ids.isdisjoint(event.uuid for event in read(other).events)
    assert session_at(fork.path).first_uuid == session_at(rollout.path).first_uuid


def test_ids_need_no_turn_ids(project):
    first, second = (Rollout(project, key, form="legacy") for key in "ab")
    ids = [e.uuid for each in (first, second) for e in read(each.steer("yes").steer("yes")).events]
    assert len(set(ids)) == 4


def test_subagents_give_edits_and_reports(rollout, project):
    agent = rollout.prompt("Go").edit("own.py").subagent("agent").prompt("Help").edit("theirs.py")
    agent.subagent("deeper").prompt("Help").edit("deep.py")
    Rollout(project, "other").subagent("foreign").edit("foreign.py")
    rollout.call("wait_agent", '{"status":{"agent":{"completed":"Helped"}}}').report("Helped")
    content = [{"text": "Sender: /root/a\nPayload:\nAlso helped"}]
    rollout.raw("response_item", type="agent_message", content=content)
    edited = {edit.path for edit in delegated_edits(session_at(rollout.path))}
    assert edited == {str(project.root / name) for name in ("theirs.py", "deep.py")}
    assert [(r.text, r.by) for r in read(rollout).of(Report)] == [
        ("Helped", "subagent"),
        ("Also helped", "subagent"),
    ]
    assert read(rollout, extent=Extent()).of(Report) == []


def eventful(rollout):
    rollout.prompt("One").run("make", "boom", 2).edit("a", "b").steer("Also").reply("1")
    fork = rollout.fork("f").prompt("Two").call("exec_command", RUNNING, cmd="slow")
    fork.call("write_stdin", "Process exited with code 0\nOutput:\nok", session_id=7).reply("2")
    fork.prompt("Three").report("Helped").reply("3").rewind().event("from_the_future")
    return fork.prompt("Plan").item("Plan", text="P").prompt("Implement the plan.").compact("Sum")


@pytest.mark.parametrize("step", [97, 1000])
@pytest.mark.parametrize("is_whole", [False, True])
def test_slices_come_to_the_same_as_one_reading(rollout, step, is_whole):
    session = session_at(eventful(rollout).path)
    cursor, events = START, {}
    for end in range(0, session.size + step, step):
        part = read_conversation(session, cursor, Extent(end=end, is_whole=is_whole))
        assert events.keys().isdisjoint(event.uuid for event in part.events)
        events |= {event.uuid: event for event in (*part.answered, *part.events)}
        stored = msgspec.json.encode(storable(session, part.cursor, str))
        cursor = msgspec.json.decode(stored, type=Cursor)
    once = read_conversation(session, START, Extent(is_whole=is_whole))
    assert (part.end, part.abandoned, part.damaged_lines) == (session.size, once.abandoned, 1)
    assert [e for e in events.values() if e.uuid not in once.abandoned] == [
        e for e in once.events if e.uuid not in once.abandoned
    ]
    assert not is_whole or list(events) == [event.uuid for event in once.events]


def test_an_offset_alone_gives_the_same_ids_also_after_compression(rollout):
    offset = rollout.prompt("One").call("exec_command", cmd="make").path.stat().st_size
    rollout.ran("make", key=rollout.key).reply("Done.")
    last = read(rollout).events[-1]
    assert [e.uuid for e in read(rollout.compress(), Cursor(offset)).events] == [last.uuid]


def test_a_reading_stops_when_it_has_enough(rollout):
    rollout.prompt("One").reply("1").prompt("Two")
    opening = read(rollout, extent=Extent(enough=lambda new: bool(new.of(Reply))))
    assert (said(opening), said(read(rollout, opening.cursor))) == (["One", "1"], ["Two"])


@pytest.mark.parametrize(
    ("junk", "damaged"),
    [
        (line("event_msg", {"type": "token_count", "message": 7}), 0),
        ("", 0),
        (line("novelty", {}), 1),
        (line("event_msg", {"type": "item_completed", "item": {"type": "Novelty"}}), 1),
        (line("event_msg", {"type": "user_message", "message": 7}), 1),
        ('{"timestamp": "2026', 1),
        ("[" * 100_000, 1),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_damage_is_skipped_and_counted(rollout, junk, damaged):
    rollout.path.write_text(rollout.prompt("One").path.read_text() + junk + "\n")
    conversation = read(rollout.reply("Half \ud83d"))
    assert [text[:4] for text in said(conversation)] == ["One", "Half"]
    assert conversation.damaged_lines == damaged


def test_a_line_being_written_is_taken_once_it_is_whole(rollout):
    whole = rollout.prompt("One").path.read_text() + line("compacted", {"message": "Sum"}) + "\n"
    rollout.path.write_text(whole[:-9])
    first = read(rollout)
    rollout.path.write_text(whole)
    later = read(rollout, first.cursor)
    assert (said(first), said(later), later.damaged_lines) == (["One"], ["Sum"], 0)


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(rollout):
    clean = read(rollout.prompt("One").run("make").reply("1"))
    rollout.path.write_bytes(b"\xef\xbb\xbf" + rollout.path.read_bytes().replace(b"\n", b"\r\n"))
    assert (read(rollout).events, read(rollout).damaged_lines) == (clean.events, 0)


def test_only_a_usual_reading_is_thinned(rollout, monkeypatch):
    monkeypatch.setattr(thinning, "MOST", 50_000)
    monkeypatch.setattr(thinning, "BYTES_BETWEEN_CHECKS", 5_000)
    rollout.prompt("Start")
    for number in range(200):
        rollout.run(f"cat {number}", "x" * 500)
    usual, whole = read(rollout.reply("End"), extent=Extent()), read(rollout)
    assert (said(usual), len(usual.events) + usual.left_out) == (["Start", "End"], 202)
    assert (usual.left_out > 100, len(whole.events)) == (True, 202)
