"""What was finished and what was left open: task lists, last replies and compaction summaries."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata_tui.documents.fields import says_nothing
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import sentences
from strata_tui.extract.goal import requests_in
from strata_tui.extract.outcome import closing_replies
from strata_tui.extract.prose import bullet_text, cited, opening, points_in, tidy, titled_parts
from strata_tui.extract.reports import NEXT_TITLE
from strata_tui.language.cues import is_chore
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Compaction, Conversation, PullRequest, Tool, ToolCall

_ROUTINE = regex(
    r"(?:run|re-?run|verify|check|read|explore|review|understand|commit|push|final)\b", re.I
)
_SHIPS = regex(r"gh pr (?:create|merge)")
_PULL_REQUEST_URL = regex(r"https?://\S+/pull/(\d+)")

_TOOL_SLIP = regex(r"old_string|string (?:replacement|to replace)|not been read|edit tool", re.I)
_ADVICE = regex(
    r"\byou(?:'ll| will| may| might| still)* (?:need|want) to\b|\bstill needs?\b|"
    r"\bremains? to be\b",
    re.IGNORECASE,
)
_NOTHING_PENDING = regex(r"none|no (?:\w+ ){0,2}(?:tasks?|steps?)|all .* complete|.*✅", re.I)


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


def loose_ends(conversation: Conversation) -> Iterator[Entry]:
    """Next steps that the last replies name, and a last request that got no answer."""
    replies = closing_replies(conversation)
    for reply in replies[-2:]:
        page, is_last = Markdown(reply.text), reply is replies[-1]
        for title, start, end in titled_parts(page):
            for text in points_in(page, start, end)[:5] if NEXT_TITLE.match(title) else ():
                yield cited(Part.NEXT_STEPS, text, reply, "Claude's reply", reply.text, is_last)
        for sentence in (s for text in page.paragraphs() for s in sentences(text)):
            if is_last and _ADVICE.search(sentence) and not sentence.endswith(("?", ":")):
                yield cited(Part.NEXT_STEPS, tidy(sentence), reply, "Claude's advice", reply.text)
    for request in [r for r in requests_in(conversation) if not r.interjected][-1:]:
        answered = replies and replies[-1].turn >= request.turn
        if not answered and request.turn > 1 and request.text and not is_chore(request.text):
            text = f"Finish the last request: {opening(request.text, 160)}"
            yield cited(Part.NEXT_STEPS, text, request, "your request", request.text)


def from_compaction(conversation: Conversation) -> Iterator[Entry]:
    """The last summary's errors and pending tasks. Work that followed may have done the tasks."""
    for summary in conversation.of(Compaction)[-1:]:
        page = Markdown(summary.text)
        is_current = not any(isinstance(e, ToolCall) for e in _after(conversation, summary))
        for title, start, end in titled_parts(page):
            excerpt = "\n".join(page.lines[start:end])
            if re.fullmatch(r"pending tasks", title, re.IGNORECASE):
                for text in points_in(page, start, end)[:5]:
                    if not says_nothing(text) and not _NOTHING_PENDING.match(text):
                        yield cited(
                            Part.NEXT_STEPS,
                            text,
                            summary,
                            "the compaction summary",
                            excerpt,
                            is_current,
                        )
            elif re.fullmatch(r"errors and fixes", title, re.IGNORECASE):
                for bullet in page.bullets(start, end)[:5]:
                    text = bullet_text(bullet, 260)
                    if _TOOL_SLIP.search(text) or says_nothing(text):
                        continue
                    yield cited(
                        Part.ERRORS, text, summary, "the compaction summary", excerpt, False
                    )


def _after(conversation: Conversation, summary: Compaction) -> list[object]:
    at = next(index for index, event in enumerate(conversation.events) if event is summary)
    return list(conversation.events[at + 1 :])
