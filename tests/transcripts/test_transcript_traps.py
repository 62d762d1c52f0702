"""The ways in which a transcript differs from a list of what was said."""

import json

import pytest
from support import read_on

from strata_tui.errors import UnreadableError
from strata_tui.model.session import (
    Compaction,
    Cursor,
    Extent,
    Prompt,
    PullRequest,
    Reply,
    ToolCall,
)
from strata_tui.transcripts import lines
from strata_tui.transcripts.claude.conversation import read_transcript
from strata_tui.transcripts.claude.copies import ids_in
from strata_tui.transcripts.claude.subagents import subagent_edits
from strata_tui.transcripts.readers import session_at


@pytest.fixture
def session(project):
    return project.transcript("s")


def said(session, kind=Prompt):
    return [event.text for event in read_transcript(session.path).of(kind)]


def node(session, uuid, parent, kind, content, **more):
    message = {"id": more.pop("message_id", uuid), "content": content}
    return session.raw(uuid=uuid, parentUuid=parent, type=kind, message=message, **more)


def line(uuid, text, **options):
    record = {"type": "user", "uuid": uuid, "sessionId": "s", "message": {"content": text}}
    return json.dumps(record, **options).encode()


def append(session, data):
    with session.path.open("ab") as file:
        file.write(data)


def test_bookkeeping_and_unknown_records_say_nothing(session):
    session.raw(type="last-prompt", lastPrompt="Fix the cart")
    session.raw(type="file-history-snapshot", snapshot={})
    session.raw(type="call-started", message={"content": "rm -r build"})
    session.raw(type="from-a-later-release", uuid=7, message=[1], cwd={}, timestamp=[])
    session.prompt("Fix the cart")

    conversation = read_transcript(session.path)
    assert [event.text for event in conversation.events] == ["Fix the cart"]
    assert (conversation.cwd, conversation.damaged_lines) == (str(session.cwd), 0)


def test_the_title_is_the_last_custom_one_else_the_models_else_an_own_summary(session):
    session.prompt("Fix the cart").raw(type="summary", summary="Another's", leafUuid="other")
    assert read_transcript(session.path).title == ""
    session.raw(type="summary", summary="Summed up", leafUuid="s-1")
    assert read_transcript(session.path).title == "Summed up"
    session.raw(type="ai-title", aiTitle="Guessed")
    assert read_transcript(session.path).title == "Guessed"
    session.raw(customTitle="First").raw(customTitle="Second").raw(aiTitle="Guessed again")
    assert read_transcript(session.path).title == "Second"


@pytest.mark.parametrize("flag", ["isMeta", "isSidechain", "isCompactSummary"])
def test_flagged_user_records_are_not_the_person(session, flag):
    assert said(session.record("user", "Always use tabs", **{flag: True})) == []


@pytest.mark.parametrize(
    "text",
    [
        "<local-command-stdout>Bye</local-command-stdout>",
        "<local-command-caveat>Caveat</local-command-caveat>",
        "<bash-input>ls</bash-input>",
        "<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>",
        "[Request interrupted by user for tool use]",
        "<system-reminder>Be brief</system-reminder>",
        "<task-notification>done</task-notification>\nRead the output file",
        "<ide_opened_file>The user opened a.py</ide_opened_file>",
        "[Image #1]",
        'Another Claude session sent a message:\n<teammate-message id="a">Hi</teammate-message>',
    ],
)
def test_the_clients_own_text_is_not_the_person(session, text):
    assert said(session.prompt(text)) == []


def test_words_are_found_among_an_editors_additions(session):
    blocks = [
        "<ide_selection>x = 1</ide_selection>",
        "Rename <b>this</b><system-reminder>r</system-reminder>",
    ]
    session.record("user", [{"type": "image"}, *({"type": "text", "text": t} for t in blocks)])
    assert said(session) == ["Rename <b>this</b>"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_commands_words_are_its_arguments(session, order):
    tags = ["<command-name>/review</command-name>", "<command-message>review</command-message>"]
    session.prompt("\n".join([*tags[::order], "<command-args>the cart</command-args>"]))
    (prompt,) = read_transcript(session.path).of(Prompt)
    assert (prompt.command, prompt.text) == ("/review", "the cart")


def test_a_prompt_counts_whatever_its_origin(session):
    session.record("user", "Typed", origin={"kind": "human"}).record(
        "user", "Piped", promptSource="sdk"
    )
    assert said(session) == ["Typed", "Piped"]


def test_a_message_typed_mid_turn_counts_once_and_starts_no_turn(session):
    session.prompt("Fix the cart").raw(
        type="queue-operation", operation="enqueue", content="No mocks"
    )
    session.raw(type="queue-operation", operation="remove")
    session.raw(
        type="attachment", uuid="a", attachment={"type": "queued_command", "prompt": "No mocks"}
    )

    prompts = read_transcript(session.path).of(Prompt)
    assert [(p.text, p.interjected, p.turn) for p in prompts] == [
        ("Fix the cart", False, 1),
        ("No mocks", True, 1),
    ]


def test_a_queued_prompt_that_starts_its_own_turn_counts_once(session):
    session.raw(type="queue-operation", operation="enqueue", content="Fix it")
    assert said(session.raw(type="queue-operation", operation="dequeue").prompt("Fix it")) == [
        "Fix it"
    ]


@pytest.mark.parametrize("kind", ["hook_success", "hook_additional_context", "instructions"])
def test_our_own_output_is_never_read_back(session, kind):
    session.raw(
        type="attachment", uuid="a", attachment={"type": kind, "prompt": "x", "content": "Never"}
    )
    session.raw(type="api-request-blob", message={"content": "Never"}, content="Never")
    assert read_transcript(session.path).events == []


REFUSAL = "The user doesn't want to proceed with this tool use."


@pytest.mark.parametrize(
    ("output", "failed", "more", "outcome", "comment"),
    [
        ("", False, {}, "ok", ""),
        ("Exit code 1\nboom", True, {"toolUseResult": "Error: boom"}, "failed", ""),
        ([{"type": "text", "text": "Exit code 2"}], True, {}, "failed", ""),
        ("<tool_use_error>bad input</tool_use_error>", True, {}, "slip", ""),
        ("A hook said no", True, {"toolDenialKind": "permission-rule"}, "refused", ""),
        (REFUSAL, True, {"userFeedback": "Use uv"}, "refused", "Use uv"),
        (f"{REFUSAL} the user said:\nUse uv", True, {}, "refused", "Use uv"),
    ],
)
def test_results_are_told_apart(session, output, failed, more, outcome, comment):
    session.call("Bash", {"command": "make"}, output, failed, **more)
    (call,) = read_transcript(session.path).events
    assert (call.outcome, call.comment) == (outcome, comment)


def test_api_failures_and_thoughts_are_not_replies(session):
    session.record("assistant", "API Error: 529", isApiErrorMessage=True)
    session.raw(
        type="assistant", uuid="x", message={"model": "<synthetic>", "content": "No response"}
    )
    session.record("assistant", [{"type": "thinking", "thinking": "Hmm"}]).reply("Done")
    assert said(session, Reply) == ["Done"]


@pytest.mark.parametrize("through", [None, "progress", "system"])
def test_a_rewind_abandons_its_turns(session, through):
    node(session, "1", None, "user", "Start")
    node(session, "2", "1", "assistant", "Started")
    if through:
        session.raw(type=through, uuid="between", parentUuid="2")
    node(session, "3", "between" if through else "2", "user", "Try Redis")
    node(session, "4", "3", "assistant", "Added Redis")
    node(session, "5", "2", "user", "Try SQLite")
    assert said(session) == ["Start", "Try SQLite"]
    assert said(session, Reply) == ["Started"]


def forked(session, **more):
    node(session, "1", None, "user", "Start")
    node(session, "2", "1", "assistant", "Started")
    for name in "AB":
        node(session, name, "2", "user", name, **more)
        node(session, f"{name}2", name, "assistant", "Done")
        session.raw(type="system", uuid=f"{name}3", parentUuid=f"{name}2")
    return session


def test_a_branch_that_goes_on_was_a_second_terminal(session):
    first = read_transcript(forked(session).path)
    node(session, "A4", "A3", "user", "A again")

    assert said(session) == ["Start", "A", "B", "A again"]
    both = read_on(first, read_transcript(session.path, first.cursor))
    assert both.events == read_transcript(session.path).events


def test_so_was_one_that_a_client_stood_on_when_it_left(session):
    forked(session).raw(type="last-prompt", leafUuid="B3")
    assert said(session.raw(type="progress", uuid="p", parentUuid="A3")) == ["Start", "B"]
    assert said(session.raw(type="last-prompt", leafUuid="A3")) == ["Start", "A", "B"]


def test_a_rewind_in_one_of_two_terminals_still_counts(session):
    node(forked(session), "A4", "A3", "user", "A again")
    node(session, "A5", "A3", "user", "A instead")
    assert said(session) == ["Start", "A", "B", "A instead"]


def test_a_client_that_marks_its_rewinds_is_believed(session):
    assert said(forked(session, version="2.1.358", entrypoint="cli")) == ["Start", "A", "B"]
    assert said(session.raw(type="last-prompt", leafUuid="0", explicit=True)) == ["Start", "B"]


def test_the_sdk_rewinds_without_a_mark(session):
    assert said(forked(session, version="2.1.358", entrypoint="sdk-ts")) == ["Start", "B"]


def test_parallel_calls_fork_the_chain_and_all_count(session):
    node(session, "1", None, "user", "Start")
    for uuid, parent in (("a", "1"), ("b", "a")):
        use = {"type": "tool_use", "id": f"t{uuid}", "name": "Edit", "input": {"file_path": uuid}}
        node(session, uuid, parent, "assistant", [use], message_id="m")
    for uuid in "ba":
        node(
            session, f"r{uuid}", uuid, "user", [{"type": "tool_result", "tool_use_id": f"t{uuid}"}]
        )
    node(session, "2", "ra", "user", "Go on")
    assert [call.outcome for call in read_transcript(session.path).of(ToolCall)] == ["ok", "ok"]


def test_history_before_a_compaction_stays(session):
    session.prompt("Start").reply("Started")
    session.raw(
        type="system",
        subtype="compact_boundary",
        uuid="c",
        parentUuid=None,
        logicalParentUuid="s-2",
    )
    node(session, "sum", "c", "user", "What happened", isCompactSummary=True)
    node(session, "next", "sum", "user", "Go on")
    assert said(session) == ["Start", "Go on"]
    assert said(session, Compaction) == ["What happened"]


def test_repeated_records_lost_parents_and_cycles_fall_back_to_file_order(session):
    for uuid, parent in (("1", "3"), ("2", "gone"), ("3", "1"), ("1", "3"), ("4", "4")):
        node(session, uuid, parent, "user", f"Prompt {uuid}")
    assert said(session) == [f"Prompt {n}" for n in "1234"]


def test_a_fork_leaves_out_the_history_that_was_seen(session):
    seen = set(ids_in(session.prompt("Start").path, None))
    session.reply("Started").prompt("Go on")
    assert [p.text for p in read_transcript(session.path, extent=Extent(seen)).of(Prompt)] == [
        "Go on"
    ]


def test_subagents_give_their_edits_and_nothing_else(project, session):
    agent = project.transcript("agent-1")
    agent.path = project.write(session.path.with_suffix("") / "subagents/agent-1.jsonl", "")
    agent.record("user", "The brief", isSidechain=True).run("make").edit("tax.py")
    assert [call.path for call in subagent_edits(session.path)] == [str(project.root / "tax.py")]


def test_a_linked_pull_request_is_an_event(session):
    session.raw(type="pr-link", prNumber=7, prUrl="https://example.com/pull/7")
    assert [e.number for e in read_transcript(session.path).of(PullRequest)] == ["7"]


def test_only_a_newline_ends_a_record_and_half_characters_are_scrubbed(session):
    append(
        session, line("1", "a\u2028b", ensure_ascii=False) + b"\n" + line("2", "c\ud83dd") + b"\n"
    )
    assert said(session) == ["a\u2028b", "c\ufffdd"]


@pytest.mark.parametrize(
    ("data", "texts", "damaged"),
    [
        (line("1", "lost")[:40] + b"\n", [], 1),
        (line("1", "lost")[:40] + line("2", "kept") + b"\n", ["kept"], 1),
        (line("1", "one") + line("2", "two") + b"\n", ["one", "two"], 0),
        (b"\0" * 99 + line("1", "kept") + b"\n", ["kept"], 0),
        (b"\xef\xbb\xbf" + line("1", "kept") + b"\r\n\n", ["kept"], 0),
        (b"[1]\n\xff\xfe\n", [], 2),
        (b'{"message":' + b"[" * 100_000 + b"\n", [], 1),
    ],
    ids=["torn", "torn and glued", "glued", "nul", "bom and blank", "not records", "deep"],
)
def test_a_damaged_line_costs_only_itself(session, data, texts, damaged):
    append(session, data + line("9", "after") + b"\n")
    assert said(session) == [*texts, "after"]
    assert read_transcript(session.path).damaged_lines == damaged


def test_an_overlong_line_is_passed_over(session, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 1000)
    monkeypatch.setattr(lines, "MAX_VALUES", 900)
    conversation = read_transcript(session.prompt("x" * 5000).reply("Done").path)
    assert [event.text for event in conversation.events] == ["Done"]
    assert (conversation.damaged_lines, conversation.end) == (1, session.path.stat().st_size)


def test_the_offset_waits_for_a_line_that_is_being_written(session):
    whole, last = session.prompt("Start").path.stat().st_size, line("2", "Go on")
    append(session, last[:30])
    assert read_transcript(session.path).end == whole
    append(session, last[30:] + b"\n")
    assert [p.text for p in read_transcript(session.path, Cursor(whole)).of(Prompt)] == ["Go on"]


def test_long_output_keeps_its_two_ends(session):
    (call,) = read_transcript(session.run("make", f"first{'.' * 99_000}last").path).events
    assert (call.output[:5], call.output[-4:], len(call.output) < 5000) == ("first", "last", True)


def test_the_span_ignores_order_and_impossible_times(session):
    for uuid, stamp in enumerate(
        ["2026-05-02T10:00:00Z", "2026-05-01T10:00:00Z", "9999-12-31T23:59:59Z", "soon"]
    ):
        node(session, f"r{uuid}", "gone", "assistant", "Text", timestamp=stamp)
    assert [moment.day for moment in read_transcript(session.path).span] == [1, 2]


def test_a_missing_transcript_is_named(session):
    with pytest.raises(UnreadableError, match=r"s\.jsonl: no such file"):
        read_transcript(session.path)


@pytest.mark.parametrize("speak", ["prompt", "reply"])
def test_a_quoted_exit_ends_no_session(session, speak):
    getattr(session.prompt("Parse it"), speak)("It is filed as <command-name>/exit</command-name>")
    assert not session_at(session.path).ended
    assert session_at(session.leave().path).ended


@pytest.mark.parametrize(
    ("said", "is_kept"), [("No such webhook: 42", True), ("PreToolUse hook error: no", False)]
)
def test_a_servers_error_is_kept_unless_it_is_a_hooks(session, said, is_kept):
    call = {"type": "tool_use", "id": "t", "name": "mcp__shop__send", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": said, "is_error": True}
    session.prompt("Send it").record("assistant", [call]).record("user", [result])
    assert read_transcript(session.path).of(ToolCall)[0].output == said * is_kept
