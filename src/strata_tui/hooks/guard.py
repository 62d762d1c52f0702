"""PreToolUse: ask the person before a dead end is repeated. It never answers `allow`."""

import os

from strata_tui.claude.tool_names import EDIT_TOOLS, SHELL_TOOL
from strata_tui.guard.matching import set_off_by_command, set_off_by_edit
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
_FOR_THE_MODEL = "If they refused, they want another way, or to be asked first."


def answer(event: "dict[str, Any]", folder: str, read_only: bool) -> "dict[str, Any] | None":
    """`ask` with the reason, or nothing, which leaves the decision to the client."""
    tool, given = event.get("tool_name"), event.get("tool_input")
    if not isinstance(given, dict) or (tool != SHELL_TOOL and tool not in EDIT_TOOLS):
        return None
    if held := stored_answer(os.environ, folder, "triggers"):
        known = held["value"]
    else:
        from strata_tui.hook_answers import HookAnswers

        known = HookAnswers(folder, os.environ, read_only).triggers()
    if tool != SHELL_TOOL:
        found = set_off_by_edit(known["triggers"], known["roots"], given)
    elif isinstance(command := given.get("command"), str):
        found = set_off_by_command(known["triggers"], command)
    else:
        return None
    # The person hears of a wrong setting once, and whenever the guard asks.
    told = {"systemMessage": known["notice"]} if known.get("notice") else {}
    if not found:
        return None if held else told
    reasons = {t["message"]: f"{t['message']}\nTrigger: {t['text']}" for t in found}
    reason = "\n\n".join(list(reasons.values())[:_MOST_SHOWN])
    whose = _IN_THE_REPOSITORY if any(t.get("is_repositorys") for t in found) else _THE_PERSONS
    if not read_only:
        _note(event, reason)
    return {
        **told,
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "ask",
            "permissionDecisionReason": reason,
            "additionalContext": f"{whose} {_FOR_THE_MODEL}\n\n{reason}",
        },
    }


def _note(event: "dict[str, Any]", reason: str) -> None:
    from strata_tui.hooks.refusals import note_question

    try:
        note_question(event, reason)
    except OSError:
        # A full disk must not let the call through.
        return
