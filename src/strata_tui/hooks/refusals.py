"""UserPromptSubmit: tell the model why the person refused a call that the guard asked about.

A plain "No" or Esc ends the turn, and the client then drops the guard's `additionalContext`.
"""

import os

from strata_tui.store.fast import forget_oldest_files, read_small, session_file, write_small
from strata_tui.store.table import GUARD_QUESTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_QUESTIONS = 10
_REFUSED = "The person refused an earlier call, after being shown this."


def note_question(event: "dict[str, Any]", reason: str) -> None:
    """Remember that the guard asked, until the session's next prompt."""
    call, transcript, path = event.get("tool_use_id"), event.get("transcript_path"), _path(event)
    if not (isinstance(call, str) and isinstance(transcript, str)):
        return
    offset = os.path.getsize(transcript) if os.path.isfile(transcript) else 0
    questions = [*_questions(path), [call, offset, reason]][-_MOST_QUESTIONS:]
    write_small(GUARD_QUESTIONS, path, {"questions": questions})
    forget_oldest_files(GUARD_QUESTIONS, os.environ)


def answer(event: "dict[str, Any]", folder: str, read_only: bool) -> "dict[str, Any] | None":
    """The reasons that did not reach the model, once."""
    path, transcript = _path(event), event.get("transcript_path")
    if read_only or not (questions := _questions(path)):
        return None
    os.unlink(path)
    if not isinstance(transcript, str) or not os.path.isfile(transcript):
        return None
    from strata_tui.transcripts.claude.peek import was_refused_unexplained

    lost = [
        reason
        for call, offset, reason in questions
        if was_refused_unexplained(transcript, call, offset)
    ]
    if not lost:
        return None
    context = f"{_REFUSED}\n\n{lost[-1]}"
    return {
        "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": context}
    }


def _path(event: "dict[str, Any]") -> str:
    return session_file(GUARD_QUESTIONS, os.environ, str(event.get("session_id")))


def _questions(path: str) -> "list[Any]":
    questions = read_small(GUARD_QUESTIONS, path).get("questions")
    return questions if isinstance(questions, list) else []
