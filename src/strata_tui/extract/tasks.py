"""Claude's task lists and pull requests: what was finished, and what was left open."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.extract.prose import cited, tidy
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, PullRequest, ToolCall
from strata_tui.transcripts.claude.records import as_text

_ROUTINE = regex(
    r"(?:run|re-?run|verify|check|read|explore|review|understand|commit|push|final)\b", re.I
)
_SHIPS = regex(r"gh pr (?:create|merge)")
_PULL_REQUEST_URL = regex(r"https?://\S+/pull/(\d+)")


def tasks_in(conversation: Conversation) -> Iterator[Entry]:
    """Finished tasks as actions, and open ones as next steps."""
    tasks: dict[str, tuple[str, str, ToolCall]] = {}
    calls = [call for call in conversation.of(ToolCall) if call.outcome == "ok"]
    for call in calls:
        if call.tool == "TodoWrite" and isinstance(todos := call.arguments.get("todos"), list):
            # Each call replaces the list: an open task that is left out has been dropped.
            tasks = {key: task for key, task in tasks.items() if task[1] == "completed"}
            for todo in todos:
                if isinstance(todo, dict) and (text := as_text(todo.get("content"))):
                    tasks[text] = text, as_text(todo.get("status")), call
        elif call.tool == "TaskCreate":
            tasks[_task_id(call)] = call.argument("subject"), "pending", call
        elif call.tool == "TaskUpdate" and (key := str(call.arguments.get("taskId"))) in tasks:
            text, status, _ = tasks[key]
            tasks[key] = call.argument("subject") or text, call.argument("status") or status, call
    shipped = [index for index, call in enumerate(calls) if _SHIPS.search(call.argument("command"))]
    after_shipping = {id(call) for call in calls[max(shipped, default=0) :]}
    commands = [index for index, call in enumerate(calls) if call.tool == "Bash"]
    after_commands = {id(call) for call in calls[max(commands, default=0) :]}
    for text, status, call in tasks.values():
        line = tidy(re.sub(r"^(?:task|step) \d+[:.] *", "", text, flags=re.IGNORECASE))
        if status == "completed":
            yield cited(Part.ACTIONS, line, call, "a finished task", text, not _ROUTINE.match(line))
        elif status in ("pending", "in_progress"):
            # Claude often forgets its list. What predates the pull request is likely done, and
            # so is a routine step, such as running the tests, that commands followed.
            is_open = id(call) in after_shipping
            is_open &= id(call) in after_commands or not _ROUTINE.match(line)
            yield cited(Part.NEXT_STEPS, line, call, "an open task", text, is_open)


def _task_id(call: ToolCall) -> str:
    task = call.result.get("task")
    if isinstance(task, dict):
        return str(task.get("id"))
    number = re.search(r"#(\d+)", call.output)
    return number[1] if number else call.uuid


def pull_requests_in(conversation: Conversation) -> Iterator[Entry]:
    """The pull requests that the session opened."""
    for event in conversation.events:
        url = event.url if isinstance(event, PullRequest) else ""
        if isinstance(event, ToolCall) and "gh pr create" in event.argument("command"):
            found = _PULL_REQUEST_URL.search(event.output) if event.outcome == "ok" else None
            url = found[0] if found else ""
        if url:
            yield cited(Part.ACTIONS, tidy(f"Pull request {url}"), event, "a pull request", url)
