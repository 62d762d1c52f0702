"""Claude's task lists and pull requests: what was finished, and what was left open."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.extract.prose import cited, tidy
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, PullRequest, Tool, ToolCall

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
        if call.kind is Tool.LIST_TASKS:
            # Each call replaces the list: an open task that is left out has been dropped.
            tasks = {key: task for key, task in tasks.items() if task[1] == "completed"}
        for task in call.tasks:
            if call.kind is not Tool.UPDATE_TASK:
                tasks[task.id] = task.text, task.status, call
            elif task.id in tasks:
                text, status, _ = tasks[task.id]
                tasks[task.id] = task.text or text, task.status or status, call
    shipped = [index for index, call in enumerate(calls) if _SHIPS.search(call.command)]
    after_shipping = {id(call) for call in calls[max(shipped, default=0) :]}
    commands = [index for index, call in enumerate(calls) if call.kind is Tool.SHELL]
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


def pull_requests_in(conversation: Conversation) -> Iterator[Entry]:
    """The pull requests that the session opened."""
    for event in conversation.events:
        url = event.url if isinstance(event, PullRequest) else ""
        if isinstance(event, ToolCall) and "gh pr create" in event.command:
            found = _PULL_REQUEST_URL.search(event.output) if event.outcome == "ok" else None
            url = found[0] if found else ""
        if url:
            yield cited(Part.ACTIONS, tidy(f"Pull request {url}"), event, "a pull request", url)
