"""A growing transcript, read piece by piece, gives what one reading of the whole gives."""

import json
import re
from pathlib import Path

import msgspec
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import read_on

import strata_tui
from strata_tui.model.session import Conversation, Cursor, Prompt, Tool, ToolCall
from strata_tui.transcripts.claude.conversation import read_transcript

SMALL = st.integers(0, 3)


def message(kind, content):
    return {"type": kind, "message": {"content": content}}


RECORDS = st.one_of(
    SMALL.map(lambda n: message("user", f"Request {n} é")),
    SMALL.map(lambda n: message("assistant", [{"type": "text", "text": f"Reply {n}"}])),
    st.sampled_from(["Bash", "Edit", "TaskCreate"]).map(
        lambda name: message("assistant", [{"type": "tool_use", "name": name, "input": {}}])
    ),
    st.booleans().map(
        lambda failed: message(
            "user", [{"type": "tool_result", "content": "Exit code 1", "is_error": failed}]
        )
    ),
    SMALL.map(
        lambda n: {"attachment": {"type": "queued_command", "prompt": f"Request {n} é"}},
    ),
    st.sampled_from(["enqueue", "remove", "dequeue"]).map(
        lambda operation: {"type": "queue-operation", "operation": operation, "content": "Stop"}
    ),
    SMALL.map(lambda n: {"type": "summary", "summary": f"Title {n}", "leafUuid": f"u{n}"}),
    st.sampled_from([{"aiTitle": "Guessed"}, {"customTitle": "Named"}, None]),
)


def transcript_of(steps):
    """A parent further back than the last record makes a rewind. `None` is a torn line."""
    lines = []
    for number, (record, back) in enumerate(steps):
        parent = f"u{number - 1 - back}" if number > back else None
        keys = {"uuid": f"u{number}", "parentUuid": parent, "sessionId": "s", **(record or {})}
        line = json.dumps(keys, ensure_ascii=False)
        line = line.replace('"tool_use",', f'"tool_use", "id": "t{number}",')
        line = line.replace(
            '"tool_result",', f'"tool_result", "tool_use_id": "t{number - 1 - back}",'
        )
        lines.append(line if record else line[:20])
    return "".join(f"{line}\n" for line in lines).encode()


def as_stored(cursor):
    return msgspec.json.decode(msgspec.json.encode(cursor), type=Cursor)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=300,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(st.tuples(RECORDS, st.sampled_from([0, 0, 0, 1, 2, 3])), min_size=4, max_size=30),
    st.lists(st.floats(0, 1), min_size=1, max_size=6),
)
def test_any_cuts_give_the_whole(tmp_path, steps, cuts):
    path, data, read = tmp_path / "s.jsonl", transcript_of(steps), Conversation()
    for share in (*sorted(cuts), 1):
        path.write_bytes(data[: int(len(data) * share)])
        read = read_on(read, read_transcript(path, as_stored(read.cursor)))

    whole = read_transcript(path)
    assert read.events == whole.events
    assert (read.title, read.end, read.damaged_lines) == (
        whole.title,
        len(data),
        whole.damaged_lines,
    )


def test_a_later_reading_counts_on_and_answers_open_calls(project):
    session = project.transcript("s").prompt("Fix the cart")
    session.record("assistant", [{"type": "tool_use", "id": "t", "name": "Bash", "input": {}}])
    first = read_transcript(session.path)
    session.record("user", [{"type": "tool_result", "tool_use_id": "t", "content": "fine"}])
    session.prompt("Now the totals")

    for _ in range(2):
        later = read_transcript(session.path, first.cursor)
        assert [(type(e), e.text, e.turn) for e in later.events] == [(Prompt, "Now the totals", 2)]
        assert [(c.kind, c.outcome, c.output) for c in later.answered] == [
            (Tool.SHELL, "ok", "fine")
        ]
    assert [call.outcome for call in first.of(ToolCall)] == ["unanswered"]


def test_a_later_reading_does_not_look_at_earlier_bytes(project):
    session = project.transcript("s").prompt("Fix the cart").reply("Done.")
    first = read_transcript(session.path)
    session.path.write_bytes(b"x" * first.end)

    later = read_transcript(session.prompt("Now the totals").path, first.cursor)
    assert ([(e.text, e.turn) for e in later.events], later.damaged_lines) == (
        [("Now the totals", 2)],
        0,
    )


def test_only_the_reader_spells_claude_codes_tools_and_records():
    package = Path(strata_tui.__file__).parent
    words = re.compile(r'"(?:Bash|MultiEdit|TodoWrite|TaskCreate|ExitPlanMode|tool_use|sessionId)"')
    files = (path for path in package.rglob("*.py") if words.search(path.read_text()))

    # The demo writes transcripts, and the hooks' settings share two names with the reader.
    assert {str(path.parent.relative_to(package)) for path in files} == {
        "transcripts/claude",
        "claude",
        "demo",
    }
