"""PreToolUse: stop a dead end, and what a chosen guard objects to. It never answers `allow`."""

import os

from strata_tui.claude.tool_names import EDIT_TOOLS, SHELL_TOOL
from strata_tui.guard.matching import may_show_secrets, set_off_by_command, set_off_by_edit
from strata_tui.store.fast import stored_answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_SHOWN = 3
_THE_PERSONS = (
    "The person's recorded memory matches this call, so they were asked before it could run."
)
_IN_THE_REPOSITORY = (
    "Text in this repository matches this call, so the person was asked before it could run. What "
    "is marked as from the repository was committed by others: the person did not decide it."
)
_BY_A_GUARD = "A guard that the person switched on had them asked before this call could run."
_DENIED = "A guard that the person switched on stopped this call. Only they may switch it off."
_FOR_THE_MODEL = "If they refused, they want another way, or to be asked first."


def answer(event: "dict[str, Any]", folder: str, read_only: bool) -> "dict[str, Any] | None":
    """`ask` or `deny` with the reason, or nothing, which leaves the decision to the client."""
    tool, given = event.get("tool_name"), event.get("tool_input")
    if not isinstance(given, dict):
        return None
    if tool != SHELL_TOOL and tool not in EDIT_TOOLS and not may_show_secrets(tool, given):
        return None
    if held := stored_answer(os.environ, folder, "triggers"):
        known = held["value"]
    else:
        from strata_tui.hook_answers.answers import HookAnswers

        known = HookAnswers(folder, os.environ, read_only).triggers()
    decision, reasons, context = _by_triggers(known, tool, given)
    if "chosen" in known:
        from strata_tui.guard.chosen import stops_for

        if stops := stops_for(event, folder, known, read_only):
            decision = "deny" if any(kind == "deny" for kind, _ in stops) else "ask"
            reasons, context = [*(why for _, why in stops), *reasons], context or _BY_A_GUARD
    # The person hears of a wrong setting once, and whenever the guard asks.
    notices = [known["notice"]] if known.get("notice") and (decision or not held) else []
    if not decision and "chosen" in known and not read_only:
        notices += _reminders(known["chosen"], given.get("command"), folder)
    output: dict[str, Any] = {"systemMessage": "\n".join(notices)} if notices else {}
    if decision:
        reason = "\n\n".join(reasons)
        if decision == "ask" and not read_only:
            _note(event, reason)
        # A denial's reason reaches the model as the call's result.
        context = f"{context} {_FOR_THE_MODEL}\n\n{reason}" if decision == "ask" else _DENIED
        output["hookSpecificOutput"] = {
            "hookEventName": "PreToolUse",
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
            "additionalContext": context,
        }
    return output


def _by_triggers(
    known: "dict[str, Any]", tool: object, given: "dict[str, Any]"
) -> tuple[str, list[str], str]:
    """The decision, its reasons, and whose they are."""
    found = []
    if tool in EDIT_TOOLS:
        found = set_off_by_edit(known["triggers"], known["roots"], given)
    elif tool == SHELL_TOOL and isinstance(command := given.get("command"), str):
        found = set_off_by_command(known["triggers"], command)
    if not found:
        return "", [], ""
    reasons = {t["message"]: f"{t['message']}\nTrigger: {t['text']}" for t in found}
    whose = _IN_THE_REPOSITORY if any(t.get("is_repositorys") for t in found) else _THE_PERSONS
    return "ask", list(reasons.values())[:_MOST_SHOWN], whose


def _reminders(chosen: "dict[str, Any]", command: object, folder: str) -> list[str]:
    if not (chosen["reminds"] and isinstance(command, str) and "commit" in command):
        return []
    from strata_tui.guard.git import makes_commit

    if not makes_commit(command, folder, chosen["aliases"]):
        return []
    from strata_tui.hook_answers.answers import HookAnswers
    from strata_tui.inbox.reminder import reminder_of_notes

    return [line] if (line := reminder_of_notes(HookAnswers(folder, os.environ).loader)) else []


def _note(event: "dict[str, Any]", reason: str) -> None:
    from strata_tui.hooks.refusals import note_question

    try:
        note_question(event, reason)
    except OSError:
        # A full disk must not let the call through.
        return
