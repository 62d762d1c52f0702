"""Seeded properties: no input makes a reader raise, and no order of changes loses an entry."""

import json
import shlex
from itertools import count

from arbitrary import JUNK, TEXT, examples
from hypothesis import given
from hypothesis import strategies as st
from support import Project

from strata_tui.documents.frontmatter import quoted, read_frontmatter, with_value
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.shell import readings, split_commands
from strata_tui.extract.draft import entries_from
from strata_tui.scan import mask_secrets, redact, scan
from strata_tui.transcripts.claude.conversation import read_transcript
from strata_tui.transcripts.claude.sessions import read_session


def either(*likely):
    return st.one_of(*likely, *likely, JUNK)


def some_of(**keys):
    return st.fixed_dictionaries({}, optional=keys)


ID = either(st.sampled_from("ab"))
TOOLS = st.sampled_from(
    [
        "Bash",
        "Edit",
        "Write",
        "TodoWrite",
        "TaskCreate",
        "TaskUpdate",
        "AskUserQuestion",
        "ExitPlanMode",
    ]
)
TASKS = st.lists(
    some_of(content=either(TEXT), status=either(st.just("pending")), options=JUNK), max_size=2
)
GIVEN = some_of(
    **dict.fromkeys(["command", "file_path", "subject", "plan", "taskId"], either(TEXT)),
    todos=either(TASKS),
    questions=either(TASKS),
)
RESULT = some_of(
    answers=either(st.dictionaries(TEXT, either(TEXT), max_size=2)), plan=either(TEXT), task=JUNK
)
STAMP = either(st.sampled_from(["2026-01-02T10:00:00Z", "0001-01-01T00:00:00+14:00", "2026-01-02"]))
ODD_KEYS = [
    "uuid",
    "parentUuid",
    "cwd",
    "isCompactSummary",
    "customTitle",
    "attachment",
    "prNumber",
    "userFeedback",
]


@st.composite
def exchanges(draw):
    """A prompt or a reply, then perhaps a call and its result; any field may be of any type."""
    key = draw(ID)
    call = {
        "type": "tool_use",
        "id": key,
        "name": draw(either(TOOLS)),
        "input": draw(either(GIVEN)),
    }
    result = {
        "type": "tool_result",
        "tool_use_id": key,
        "content": draw(either(TEXT)),
        "is_error": draw(st.booleans()),
    }
    records = [
        {
            "type": draw(st.sampled_from(["user", "assistant", "pr-link"])),
            "message": {"content": draw(either(TEXT))},
        },
        {"type": "assistant", "message": {"content": [call]}},
        {"type": "user", "message": {"content": [result]}, "toolUseResult": draw(either(RESULT))},
    ]
    odd = st.dictionaries(st.sampled_from(ODD_KEYS), JUNK, max_size=1)
    return [
        record | {"timestamp": draw(STAMP)} | draw(odd)
        for record in records[: draw(st.sampled_from([1, 3]))]
    ]


@examples(40)
@given(st.lists(exchanges(), max_size=5), st.binary(max_size=20), st.integers(0, 2000))
def test_any_transcript_gives_entries_of_one_line(project, groups, noise, at):
    data = b"".join(json.dumps(record).encode() + b"\n" for group in groups for record in group)
    path = project.write("s.jsonl", data[:at] + noise + data[at:])
    conversation = read_transcript(path)
    entries = entries_from(project.loader().workspace, conversation, [])

    assert conversation.end <= read_session(path).size
    assert all(entry.text and b"\n" not in entry.sentence().encode() for entry in entries)


@examples(100)
@given(TEXT)
def test_any_markdown_has_its_parts_within_its_lines(text):
    page = Markdown(text)
    assert all(
        0 <= part.start < part.end <= len(page.lines)
        for part in (*page.sections(), *page.bullets())
    )
    assert all(page.paragraphs())


@examples(100)
@given(TEXT, TEXT.filter(str.strip))
def test_a_value_set_in_any_header_reads_back(text, value):
    changed = with_value(f"---\nname: a\n{text}", "name", quoted(value))
    assert read_frontmatter(changed.split("\n")).get("name") == value


@examples(100)
@given(TEXT)
def test_any_text_scans_clean_once_redacted_and_is_masked_line_for_line(text):
    assert scan(redact(text, scan(text))) == []
    assert mask_secrets(text).count("\n") == text.count("\n")


SHELL = st.lists(
    st.sampled_from(
        [*"\n ;&|()<>`'\"\\$#=a", "$(", "<<", "sudo ", "-u ", "sh -c ", "eval ", "timeout "]
    ),
    max_size=20,
).map("".join)


@examples(100)
@given(SHELL, st.lists(SHELL, min_size=1, max_size=3))
def test_any_command_line_splits_and_quoted_words_come_back_whole(line, words):
    assert all(reading for command in split_commands(line) for reading in readings(command))
    assert split_commands(shlex.join(words)) == [words]


@examples(10)
@given(TEXT)
def test_any_text_in_every_memory_file_can_be_listed_audited_and_closed_over(project, text):
    notes = [
        project.vault / "errors/a.md",
        project.vault / "journal/2026-01-02.md",
        project.auto_memory / "a.md",
    ]
    others = [
        project.auto_memory / "MEMORY.md",
        project.store / "MEMORY.md",
        project.store / "session-buffer.md",
    ]
    for path in (
        *notes,
        *others,
        project.working_memory,
        project.handoff,
        project.graveyard,
        "CLAUDE.md",
    ):
        project.write(path, text)
    draft = json.dumps({"goal": "Go", "dead_ends": ["Floats"], "notes": ["A note"]})

    assert project.run("list").code == 0
    assert project.run("audit", "--fix", "--dry-run").code in (0, 1, 3)
    assert project.run("close", "--draft", "-", "--dry-run", stdin=draft).code in (0, 3, 4)


FRESH = count()
STEPS = st.lists(
    st.sampled_from(["close", "close", "close", "fix", "undo", "undo an old one"]),
    min_size=6,
    max_size=10,
)


@examples(4)
@given(STEPS)
def test_no_order_of_closes_fixes_and_undos_loses_an_entry(project, home, steps):
    project = Project(home / f"shop{next(FRESH)}", git=False)
    closes = {}
    for n, step in enumerate(steps):
        if step == "close":
            closes[
                project.close("--json", id=f"s{n}", goal=f"Goal {n}", dead_ends=[f"Idea {n}"]).json[
                    "id"
                ]
            ] = n
        elif step == "fix":
            project.write(project.auto_memory / f"n{n}.md", f"---\nname: n{n}\n\n# Note {n}\n")
            assert project.run("audit", "--fix", "--yes").code in (0, 1)
        else:
            assert project.run(
                "undo", *(list(closes)[:1] if step != "undo" else []), "--yes"
            ).code in (0, 4)
        undone = {change["id"] for change in project.json("history") if change["undone"]}
        standing = [number for key, number in closes.items() if key not in undone]
        assert sorted(project.titles("session")) == [f"s{number}" for number in standing]
        assert sorted(project.titles("dead-end")) == [f"Idea {number}" for number in standing]
    assert len(list(project.auto_memory.glob("n*.md"))) == steps.count("fix")
