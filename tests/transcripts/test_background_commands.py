"""A command in the background has passed or failed only once the client says so."""

import pytest
from support import read_on

from strata_tui.distill.digest import as_text, lines_of, scanned
from strata_tui.model.session import ToolCall
from strata_tui.transcripts.claude.conversation import read_transcript

STARTS = {
    "asked for": ({"run_in_background": True}, "Started", {}),
    "by its text": ({}, "Command running in background with ID: b1. Output is in a file", {}),
    "timed out": ({}, "Command did not complete and was moved to the background (ID: b1).", {}),
    "by its result": ({}, "Moved", {"toolUseResult": {"backgroundTaskId": "b1"}}),
}


def started(project, how="by its result", command="make test"):
    given, output, more = STARTS[how]
    transcript = project.transcript("s").prompt("Fix the failing rounding test")
    transcript.run("make test", "AssertionError: 1 != 2", 1).edit("cart.py")
    return transcript.call("Bash", {"command": command, **given}, output, **more)


def notice(status, summary, names="<task-id>b1</task-id>"):
    told = f"<status>{status}</status><summary>Background command {summary}</summary>"
    return f"<task-notification>{names}{told}</task-notification>"


def outcome(transcript):
    return read_transcript(transcript.path).of(ToolCall)[-1].outcome


@pytest.mark.parametrize("how", STARTS)
def test_starting_it_fixes_nothing(project, how):
    transcript = started(project, how)

    assert outcome(transcript) == "unanswered"
    digest = as_text(scanned((), lines_of(read_transcript(transcript.path)), ""))
    assert digest.endswith("STARTED, RESULT UNKNOWN: make test")


@pytest.mark.parametrize(
    ("status", "summary", "expected"),
    [
        ("completed", "completed (exit code 0)", "ok"),
        ("completed", "completed (exit code 2)", "failed"),
        ("failed", "failed with exit code 1", "failed"),
        ("killed", "was stopped", "unanswered"),
    ],
)
@pytest.mark.parametrize("form", ["prompt", "attachment", "queue"])
def test_its_reported_end_counts(project, status, summary, expected, form):
    transcript, said = started(project), notice(status, summary)
    if form == "prompt":
        transcript.prompt(said)
    elif form == "attachment":
        transcript.raw(attachment={"type": "queued_command", "prompt": said})
    else:
        transcript.raw(type="queue-operation", operation="enqueue", content=said)
    assert outcome(transcript) == expected


def test_an_end_is_matched_by_its_call_and_to_no_other(project):
    transcript = started(project, "asked for")
    assert outcome(transcript.prompt(notice("completed", "completed"))) == "unanswered"
    transcript.prompt(notice("completed", "completed", "<tool-use-id>tool-s-5</tool-use-id>"))
    assert outcome(transcript) == "ok"


def test_the_exit_code_of_a_pipe_proves_nothing(project):
    transcript = started(project, command="make test | tail")
    assert outcome(transcript.prompt(notice("completed", "(exit code 0)"))) == "unanswered"


def test_a_later_reading_hears_of_the_end(project):
    transcript = started(project)
    first = read_transcript(transcript.path)
    transcript.prompt(notice("failed", "failed with exit code 1"))
    both = read_on(first, read_transcript(transcript.path, first.cursor))
    assert both.of(ToolCall)[-1].outcome == "failed"
