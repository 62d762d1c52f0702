"""Claude Code's tool calls and their results, as calls of no particular agent."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, cast

import msgspec

from strata_tui.claude.tool_names import EDIT_TOOLS, SHELL_TOOL
from strata_tui.model.session import (
    Answer,
    Compaction,
    Event,
    Prompt,
    PullRequest,
    Reply,
    Task,
    Tool,
    ToolCall,
)
from strata_tui.transcripts.claude.prompts import with_meaning, without_reminders
from strata_tui.transcripts.claude.records import ContentBlock, Record
from strata_tui.transcripts.questions import options_of
from strata_tui.transcripts.values import OUTPUT_KEPT, TEXT_KEPT, as_text, objects_in, two_ends

_KINDS = {
    SHELL_TOOL: Tool.SHELL,
    **dict.fromkeys(EDIT_TOOLS, Tool.EDIT),
    "ExitPlanMode": Tool.PLAN,
    "AskUserQuestion": Tool.QUESTION,
    "TodoWrite": Tool.LIST_TASKS,
    "TaskCreate": Tool.ADD_TASK,
    "TaskUpdate": Tool.UPDATE_TASK,
}
_WITH_RESULTS = (Tool.ADD_TASK, Tool.QUESTION, Tool.PLAN)
_REFUSALS = ("The user doesn't want to", "Permission to use", "Claude requested permissions")


def tool_call(name: str, key: str, given: Mapping[str, Any]) -> ToolCall:
    """A call as it was made. Until it is answered, a question's `answers` are its options."""
    call = ToolCall(_KINDS.get(name, Tool.OTHER), name, key)
    call.command = two_ends(as_text(given.get("command")), TEXT_KEPT)
    call.path = as_text(given.get("file_path") or given.get("notebook_path"))
    if call.kind is Tool.SHELL:
        call.in_background = given.get("run_in_background") is True
    elif call.kind is Tool.PLAN:
        call.plan = as_text(given.get("plan"))[:TEXT_KEPT]
    elif call.kind is Tool.LIST_TASKS:
        todos = ((as_text(t.get("content")), t) for t in objects_in(given.get("todos")))
        call.tasks = [Task(text, text, as_text(t.get("status"))) for text, t in todos if text]
    elif call.kind is Tool.ADD_TASK:
        call.tasks = [Task(key, as_text(given.get("subject")), "pending")]
    elif call.kind is Tool.UPDATE_TASK:
        text, status = as_text(given.get("subject")), as_text(given.get("status"))
        call.tasks = [Task(str(given.get("taskId")), text, status)]
    elif call.kind is Tool.QUESTION:
        call.answers = options_of(given.get("questions"))
    return call


def take_result(call: ToolCall, block: ContentBlock, record: Record) -> None:
    """Complete a call. A result can hold a whole file, so only those that we use are decoded."""
    has_result = call.kind in _WITH_RESULTS
    is_read = block.is_error or has_result or call.name in (SHELL_TOOL, "Write")
    text = without_reminders(block.output()).strip() if is_read else ""
    if not block.is_error:
        call.outcome = "ok"
    elif record.tool_denial_kind or text.startswith(_REFUSALS):
        call.outcome = "refused"
        said = record.user_feedback or text.partition("the user said:\n")[2]
        # A rule or a hook refused it, so whatever was said is not the person's.
        said = "" if record.tool_denial_kind == "permission-rule" else said
        call.comment = said.partition("\n\nNote: ")[0].strip()[:TEXT_KEPT]
    else:
        call.outcome = "failed" if text.startswith("Exit code") else "slip"
    _complete(call, two_ends(text, OUTPUT_KEPT), record.result() if has_result else {})


def _complete(call: ToolCall, text: str, result: Mapping[str, Any]) -> None:
    if call.kind is Tool.SHELL:
        call.output = text
    elif call.name.startswith("mcp__") and call.outcome == "slip":
        # A server's error is about the world, where the client's own tools only correct the model.
        call.output = "" if re.search(r"\bhook\b", text[:200]) else text
    elif call.kind is Tool.EDIT:
        call.creates_file = text.startswith("File created")
    elif call.kind is Tool.PLAN:
        call.plan = as_text(result.get("plan"))[:TEXT_KEPT] or call.plan
    elif call.kind is Tool.QUESTION:
        offered = {option.choice: option.description for option in reversed(call.answers)}
        chosen = result["answers"].items() if isinstance(result.get("answers"), dict) else ()
        call.answers = [
            Answer(as_text(question), as_text(choice), offered.get(as_text(choice), ""))
            for question, choice in chosen
        ]
    elif call.kind is Tool.ADD_TASK and isinstance(task := result.get("task"), dict):
        call.tasks[0].id = str(task.get("id"))
    elif call.kind is Tool.ADD_TASK and (number := re.search(r"#(\d+)", text)):
        call.tasks[0].id = number[1]


def from_first_format(stored: dict[str, Any]) -> Event:
    """An event of a capture in format 1, which kept Claude Code's own names and arguments."""
    kind = stored["kind"]
    if kind == "Prompt":
        return with_meaning(msgspec.convert(stored, Prompt))
    if kind != "Call":
        kinds = {"Reply": Reply, "Compaction": Compaction, "PullRequest": PullRequest}
        return cast(Event, msgspec.convert(stored, kinds[kind]))
    call = tool_call(stored["tool"], stored["uuid"], stored["arguments"])
    _complete(call, stored["output"], stored["result"])
    same = {key: stored[key] for key in ("uuid", "time", "turn", "outcome", "comment")}
    return msgspec.convert(msgspec.to_builtins(call) | same, ToolCall)
