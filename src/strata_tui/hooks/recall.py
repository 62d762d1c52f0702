"""Recall at a prompt, a failure, a file and a subagent's start. It never blocks or approves."""

import os

from strata_tui.claude.tool_names import PROBE, READ_TOOL
from strata_tui.store.fast import is_named_in_memory, recall_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from strata_tui.recall.telling import Teller


def answer(event: "dict[str, Any]", folder: str, read_only: bool) -> "dict[str, Any] | None":
    """Without a record of what was told, each item would be told again and again."""
    name = event["hook_event_name"]
    if PROBE in event and name == "UserPromptSubmit":
        from strata_tui.recall.telling import rehearsed

        text = rehearsed(os.environ, folder, _text(event, "prompt"))
    elif read_only or event.get("is_interrupt"):
        return None
    elif name == "UserPromptSubmit":
        text = telling(event, folder, lambda teller: teller.at_prompt(_text(event, "prompt")))
    elif name == "PostToolUseFailure":
        error, is_certain = _text(event, "error"), event.get("is_certain", True)
        text = telling(event, folder, lambda teller: teller.at_failure(error, is_certain))
    elif name == "SubagentStart":
        text = telling(event, folder, lambda teller: teller.at_subagent())
    else:
        text = _at_file(event, folder)
    return (
        {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else None
    )


def _at_file(event: "dict[str, Any]", folder: str) -> str:
    given = event.get("tool_input")
    path = _text(given, "file_path") or _text(given, "notebook_path")
    if not path:
        return ""
    path = os.path.normpath(os.path.join(_text(event, "cwd") or folder, path))
    if not is_named_in_memory(os.environ, folder, path):
        return ""
    path, is_read = os.path.realpath(path), event.get("tool_name") == READ_TOOL
    is_read &= not (isinstance(given, dict) and (given.get("limit") or given.get("offset")))
    return telling(event, folder, lambda teller: teller.at_file(path, is_read))


def telling(event: "dict[str, Any]", folder: str, tell: "Callable[[Teller], str]") -> str:
    if not os.path.isfile(recall_path(os.environ, folder, ".sqlite")):
        return ""
    from strata_tui.recall.telling import recalled

    return recalled(os.environ, folder, _text(event, "session_id"), _text(event, "agent_id"), tell)


def _text(values: object, key: str) -> str:
    value = values.get(key) if isinstance(values, dict) else None
    return value if isinstance(value, str) else ""
