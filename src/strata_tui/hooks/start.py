"""SessionStart: give the model the brief, also after a compaction."""

import os

from strata_tui.store.fast import stored_answer
from strata_tui.transcripts.claude.peek import gained_only_bookkeeping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def answer(event: "dict[str, Any]", folder: str, read_only: bool) -> "dict[str, Any] | None":
    """The one shape in which the client passes context on."""
    session = str(event.get("session_id") or "")
    held = stored_answer(os.environ, folder, "start", gained_only_bookkeeping)
    if held and session not in held["value"]["not_for"]:
        brief = held["value"]
    else:
        brief = _worked_out(folder, session, read_only)
    output: dict[str, Any] = {"systemMessage": brief["notice"]} if brief["notice"] else {}
    if brief["text"]:
        context = {"hookEventName": "SessionStart", "additionalContext": brief["text"]}
        output["hookSpecificOutput"] = context
    return output


def _worked_out(folder: str, session: str, read_only: bool) -> "dict[str, Any]":
    from strata_tui.hook_answers import HookAnswers

    answers = HookAnswers(folder, os.environ, read_only)
    if not stored_answer(os.environ, folder, "triggers"):
        answers.triggers()
    return answers.start(session)
