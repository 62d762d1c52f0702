"""SessionStart: give the model the brief, also after a compaction."""

import os

from strata_tui.store.fast import for_agent, stored_answer
from strata_tui.transcripts.claude.peek import gained_only_bookkeeping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def answer(event: "dict[str, Any]", folder: str, read_only: bool) -> "dict[str, Any] | None":
    """The one shape in which the client passes context on."""
    session, agent = str(event.get("session_id") or ""), event.get("agent", "claude")
    held = stored_answer(os.environ, folder, for_agent("start", agent), gained_only_bookkeeping)
    if (
        held
        and session not in held["value"]["not_for"]
        and stored_answer(os.environ, folder, "recall")
    ):
        brief = held["value"]
    else:
        brief = _worked_out(folder, session, read_only, agent)
    output: dict[str, Any] = {"systemMessage": brief["notice"]} if brief["notice"] else {}
    own = _begin_recall(event, folder, brief) if brief["log"] and not read_only else ""
    if text := "\n\n".join(filter(None, (brief["text"], own))):
        context = {"hookEventName": "SessionStart", "additionalContext": text}
        output["hookSpecificOutput"] = context
    return output


def _begin_recall(event: "dict[str, Any]", folder: str, brief: "dict[str, Any]") -> str:
    """Note what the session knows now. Gives what a compaction may have lost."""
    source, own = event.get("source"), ""
    if source == "compact":
        from strata_tui.hook_answers.answers import HookAnswers

        answers = HookAnswers(folder, os.environ)
        own = answers.own_session(str(event.get("transcript_path")), event.get("agent", "claude"))
    if brief["told"] or source == "compact":
        from strata_tui.recall.told import note_start

        note_start(
            brief["log"], str(event.get("session_id")), brief["told"], source == "resume", own
        )
    return own


def _worked_out(folder: str, session: str, read_only: bool, agent: str) -> "dict[str, Any]":
    from strata_tui.hook_answers.answers import HookAnswers

    answers = HookAnswers(folder, os.environ, read_only, agent)
    brief = answers.start(session)
    if not stored_answer(os.environ, folder, "triggers"):
        answers.triggers()
    return brief
