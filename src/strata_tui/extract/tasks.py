"""What the agent's own tools record: the tasks left open, and the questions answered."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.text import sentences
from strata_tui.extract.prose import LINE_LIMIT, cited, doubted, opening, tidy
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Answer, Conversation, Prompt, Reply, Tool, ToolCall

_NUMBER = regex(r"^(?:task|step) \d+[:.] *", re.IGNORECASE)
_RECOMMENDED = regex(r" ?\(recommended\)", re.IGNORECASE)
_ABOUT_THE_FLOW = regex(
    r"\b(?:do next|proceed|continue|go ahead|ready to|look (?:right|good)|anything else|next step"
    r"|commit(?:ted)?|push(?:ed)?|do you know|would you like (?:me )?to (?:do|start))\b",
    re.IGNORECASE,
)


class _Listed(Struct):
    text: str
    status: str
    call: ToolCall
    # The place among the events at which it was last mentioned.
    at: int


def open_tasks_in(conversation: Conversation) -> Iterator[Entry]:
    """The open tasks of the last list. Claude often does one and forgets to say so."""
    tasks: dict[str, _Listed] = {}
    worked = reported = listed = -1
    previous = None
    for at, event in enumerate([*conversation.events, None]):
        # A reply is a report if it ends its turn.
        if isinstance(previous, Reply) and (event is None or isinstance(event, Prompt)):
            reported = worked
        previous = event if isinstance(event, Prompt | Reply | ToolCall) else previous
        if not isinstance(event, ToolCall) or event.outcome != "ok":
            continue
        worked = at if event.kind in (Tool.EDIT, Tool.SHELL) else worked
        listed = at if event.tasks else listed
        tasks = {} if event.kind is Tool.LIST_TASKS else tasks
        for task in event.tasks:
            if event.kind is not Tool.UPDATE_TASK:
                tasks[task.id] = _Listed(task.text, task.status, event, at)
            elif old := tasks.get(task.id):
                tasks[task.id] = _Listed(
                    task.text or old.text, task.status or old.status, event, at
                )
    found, finished = [], -1
    for each in reversed(tasks.values()):
        if each.status == "completed":
            finished = max(finished, each.at)
        elif each.status in ("pending", "in_progress"):
            is_forgotten = reported > listed or each.at < min(finished, worked)
            text = tidy(_NUMBER.sub("", each.text))
            entry = cited(Part.NEXT_STEPS, text, each.call, "an open task", each.text)
            found.append(doubted(entry, "The work went on past this task." * is_forgotten))
    yield from reversed(found)


def answers_in(conversation: Conversation) -> Iterator[Entry]:
    """Each question's last answer, as a decision."""
    calls = [call for call in conversation.of(ToolCall) if call.outcome == "ok"]
    plans = [at for at, call in enumerate(calls) if call.kind is Tool.PLAN]
    latest = {a.question: (a, at) for at, call in enumerate(calls) for a in call.answers}
    for given, at in latest.values():
        # The next plan is built on the answer. One after that may have gone another way.
        is_replanned = len(plans) > 1 and at < plans[-2]
        if given.choice.strip():
            yield doubted(_decision(given, calls[at]), "The plan changed since." * is_replanned)


def _decision(given: Answer, call: ToolCall) -> Entry:
    question, answer = given.question, _RECOMMENDED.sub("", given.choice)
    asked = " ".join(s for s in sentences(question) if "?" in s) or question
    # An answer that asks back, or only steers the session, settles nothing that lasts.
    settles = not _ABOUT_THE_FLOW.search(asked) and "?" not in answer
    asked, chosen = tidy(asked, 2 * LINE_LIMIT), tidy(answer)
    # The choice comes first, as it titles the note; a bare yes needs its question first.
    is_bare = len(chosen.split()) < 3
    text = f"{asked} {chosen}" if is_bare else f"{chosen.rstrip('.')} (asked: {asked})"
    entry = cited(Part.DECISIONS, text, call, "your answer", f"{question}\n\n{answer}", settles)
    if why := opening(given.description, 160):
        entry.details = {"why": why}
    return entry
