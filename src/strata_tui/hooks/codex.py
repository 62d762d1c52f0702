"""Codex's events as our hooks take them, and their answers as Codex accepts them."""

import json
import os
import re

from strata_tui.claude.tool_names import EDIT_TOOL, SHELL_TOOL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Values = dict[str, Any]
    # Has one of our hooks' modules answer an event.
    Ask = Callable[[str, Values], Values]

_ANSWERED_BY = {
    "SessionStart": "start",
    "UserPromptSubmit": "recall",
    "SubagentStart": "recall",
    "PreCompact": "end",
    "SessionEnd": "end",
}
# Codex cuts the middle out of anything over about 10,000.
_MOST_BYTES = 9_800
# A patch of many files is told no more once it has been told this much.
_ENOUGH_RECALLED = 600
_ROLLOUT_BYTES = 1 << 18
_STOPPED = (
    "strata-tui stopped this call. Do not work around this: take another way, or ask the person, "
    "who can do it themselves."
)
# A guard's reason says how to switch it off, and a trigger's does not.
_TO_LIFT = (
    " Recorded memory matches it. They can lift the block by deleting that Trigger line from its "
    "file, or by recording in strata-tui's Graveyard pane that it works after all."
)
_FAILURE = (
    r"(?im)\b(?:\w*(?:error|exception)(?:\[\w+\])?:|(?:fatal|panic):|(?-i:FAIL(?:ED)?|ERROR|ERR)\b"
    r"|traceback \(|command not found|no such file|permission denied|[1-9]\d* failed)"
)


def launch_folder(event: "Values") -> str:
    """A call's `cwd` is the folder that it runs in, which can be outside the project."""
    began = event.get("workspace_cwd")
    if "tool_name" in event and not began:
        began = _at(next(_records(event, from_end=False), None), "payload", "cwd")
    folders = (f for f in (began, event.get("cwd")) if isinstance(f, str) and os.path.isdir(f))
    return os.path.realpath(next(folders, "."))


def answer(event: "Values", ask: "Ask") -> "Values | None":
    """Only keys that Codex knows, since any other voids the whole answer."""
    name, event = event["hook_event_name"], event | {"agent": "codex"}
    if name == "PreToolUse":
        output = _before_a_call(event, ask)
    elif name == "PostToolUse":
        output = _after_a_call(event, ask)
    elif name in _ANSWERED_BY:
        output = ask(_ANSWERED_BY[name], event)
    else:
        return None
    accepted = {"systemMessage": output["systemMessage"]} if "systemMessage" in output else {}
    if reason := _at(output, "hookSpecificOutput", "permissionDecisionReason"):
        # Codex runs a call about which a hook wants to ask.
        lifting = _TO_LIFT * ("\nTrigger: " in reason)
        said = _within_limit(f"{_STOPPED}{lifting}\n\n{reason}")
        own = {"permissionDecision": "deny", "permissionDecisionReason": said}
    elif context := _context_in(output):
        own = {"additionalContext": _within_limit(context)}
    else:
        return accepted
    return accepted | {"hookSpecificOutput": {"hookEventName": name, **own}}


def _before_a_call(event: "Values", ask: "Ask") -> "Values":
    # A denial's reason reaches the model at once, so the guard need keep no note of the call.
    event, patch = event | {"tool_use_id": None}, _at(event, "tool_input", "command")
    if event.get("tool_name") != "apply_patch" or not isinstance(patch, str):
        return ask("guard", event)
    edits = _edits_in(patch, str(event.get("cwd") or ""))
    calls = [event | {"tool_name": EDIT_TOOL, "tool_input": edit} for edit in edits]
    output: Values = {}
    for call in calls:
        if "hookSpecificOutput" in (output := output | ask("guard", call)):
            return output
    told = ""
    for call in calls:
        if len(told) < _ENOUGH_RECALLED:
            told = f"{told}\n\n{_context_in(ask('recall', call))}".strip()
    return output | {"hookSpecificOutput": {"additionalContext": told}}


def _edits_in(patch: str, folder: str) -> "Iterator[Values]":
    """Each file with the lines that it loses and gains. A move is an edit of both its paths."""
    _, *parts = re.split(r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", patch)
    for path, body in zip(parts[::2], parts[1::2], strict=True):
        old, new = ("\n".join(re.findall(rf"(?m)^[{sign}](.*)", body)) for sign in "-+")
        whole = os.path.normpath(os.path.join(folder, path.strip()))
        yield {"file_path": whole, "old_string": old, "new_string": new}


def _after_a_call(event: "Values", ask: "Ask") -> "Values":
    """Codex has no event for a failure, and gives no exit code."""
    printed = event.get("tool_response")
    if event.get("tool_name") != SHELL_TOOL or not printed or not isinstance(printed, str):
        return {}
    if not (_has_failed_in_rollout(event) or re.search(_FAILURE, printed[-6_000:])):
        return {}
    failure = {"hook_event_name": "PostToolUseFailure", "error": printed, "is_certain": False}
    return ask("recall", event | failure)


def _has_failed_in_rollout(event: "Values") -> bool:
    items = (_at(record, "payload", "item") for record in _records(event, from_end=True))
    own = next((i for i in items if i and _at(i, "id") == event.get("tool_use_id")), None)
    return bool(_at(own, "exit_code"))


def _records(event: "Values", from_end: bool) -> "Iterator[object]":
    """Those at one end of the rollout, from that end on."""
    path = event.get("transcript_path")
    if not isinstance(path, str) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - _ROLLOUT_BYTES, 0) * from_end)
        lines = file.read(_ROLLOUT_BYTES).split(b"\n")
    for line in reversed(lines) if from_end else lines:
        try:
            yield json.loads(line)
        except (ValueError, RecursionError):
            continue


def _context_in(output: "Values") -> str:
    return _at(output, "hookSpecificOutput", "additionalContext") or ""


def _at(value: object, *keys: str) -> "Any":
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _within_limit(text: str) -> str:
    return text.encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore")
