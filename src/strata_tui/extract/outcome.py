"""What a session came to, in the words of the replies that end its turns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from strata_tui.documents.regex import regex
from strata_tui.extract.goal import requests_in
from strata_tui.extract.plans import approved_plans
from strata_tui.extract.prose import cited, opening, tidy
from strata_tui.extract.reports import Report, cause_in
from strata_tui.language.cues import is_chore
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, Prompt, Reply, ToolCall

_SOURCE = "Claude's reply"
_OPENS_A_PULL_REQUEST = "gh pr create"
_QUESTION = regex(
    r"\b(?:why|how|what|where|which|pourquoi|comment)\b[^.?!]{0,200}\?|\bwhy\?", re.IGNORECASE
)
_ABOUT_ITSELF = regex(r"(?:I|Let|Now|You|No|Je|Sorry)\b")
# A reply this long says something; a shorter one acknowledges.
_SUBSTANTIAL = 300
# After this many turns without a change, the talk is the work and no longer an aside.
_TURNS_OF_TALK = 3
# A Draft shows only a few, so a session of a thousand turns is not read through for them.
_MOST_REPLIES_READ = 15
_MOST_ACTIONS_A_TURN = 4


def closing_replies(conversation: Conversation) -> list[Reply]:
    """The reply that ends each turn. One followed by a tool call is only narration."""
    events = [e for e in conversation.events if isinstance(e, (Prompt, Reply, ToolCall))]
    following = [*events[1:], None]
    return [
        event
        for event, after in zip(events, following, strict=False)
        if isinstance(event, Reply) and (after is None or isinstance(after, Prompt))
    ]


def _edits_by_turn(conversation: Conversation) -> Counter[int]:
    return Counter(call.turn for call in conversation.of(ToolCall) if call.is_edit)


def _first_telling(replies: Iterable[Reply]) -> list[tuple[Reply, str]]:
    gists = ((reply, Report(reply.text).gist) for reply in islice(replies, _MOST_REPLIES_READ))
    return list(islice(((reply, gist) for reply, gist in gists if gist), 1))


def outcome_of(conversation: Conversation) -> Iterator[Entry]:
    """The cause or answer that was asked for, the largest piece of work, and where it stands."""
    replies = closing_replies(conversation) or conversation.of(Reply)[-1:]
    requests = {prompt.turn: prompt.text for prompt in reversed(requests_in(conversation))}
    first_turn = min(requests, default=0)
    found = [
        *_finding(conversation, replies, first_turn, requests.get(first_turn, "")),
        *_work_and_state(conversation, replies),
    ]
    found = found or [
        (reply, opening(reply.text)) for reply in replies[-1:] if _is_brief_report(reply)
    ]
    distinct = {id(reply): (reply, text) for reply, text in found}
    for reply, text in sorted(distinct.values(), key=lambda each: each[0].turn):
        asked = requests.get(reply.turn, "")
        # The goal is the first request; an answer to a later one needs its question.
        if reply.turn > first_turn and len(asked.split()) > 4 and not is_chore(asked):
            text = f"On “{opening(asked, 110)}”: {text}"
        yield cited(Part.OUTCOME, text, reply, _SOURCE, reply.text)
    for reply in replies[-1:]:
        if green := Report(reply.text).green:
            yield cited(Part.OUTCOME, green, reply, _SOURCE, reply.text)


def _is_brief_report(reply: Reply) -> bool:
    """A last line such as "Full refunds work.", too short to pass for a report elsewhere."""
    text = reply.text.strip()
    is_statement = "\n" not in text and text.endswith(".") and 3 <= len(text.split()) <= 8
    return (
        is_statement
        and not _ABOUT_ITSELF.match(text)
        and not is_chore(text)
        and not Report(text).green
    )


def _finding(
    conversation: Conversation, replies: list[Reply], turn: int, asked: str
) -> list[tuple[Reply, str]]:
    """The first turn's diagnosis. Claude gives it before it edits, and seldom repeats it."""
    if approved_plans(conversation):
        return []
    causes: list[tuple[Reply, str]] = []
    for event in conversation.events:
        if event.turn > turn:
            break
        if isinstance(event, ToolCall) and event.is_edit:
            return causes[-1:]
        if isinstance(event, Reply) and (cause := cause_in(event.text)):
            causes.append((event, cause))
    answers = [r for r in replies if r.turn == turn and _QUESTION.search(asked[:1_000])]
    return _first_telling(reply for reply in answers if Report(reply.text).lead)


def _work_and_state(conversation: Conversation, replies: list[Reply]) -> list[tuple[Reply, str]]:
    edits = _edits_by_turn(conversation)
    shipped = {
        call.turn
        for call in conversation.of(ToolCall)
        if call.outcome == "ok" and _OPENS_A_PULL_REQUEST in call.command
    }
    working = [reply for reply in replies if edits[reply.turn] or reply.turn in shipped]
    talk = [reply for reply in replies if len(reply.text) >= _SUBSTANTIAL]
    # Of the large turns, the earliest is the likeliest to be about the goal.
    large = max(edits.values(), default=0) / 2
    largest = _first_telling(sorted(working, key=lambda reply: -min(edits[reply.turn], large)))
    if not largest:
        ends = [*_first_telling(talk), *_first_telling(reversed(talk))]
        return ends or _first_telling(reversed(replies))
    since = [reply for reply in talk if reply.turn > working[-1].turn]
    latest = [*working, *since] if len(since) >= _TURNS_OF_TALK else working
    return [*largest, *_first_telling(reversed(latest))]


def reported_actions(conversation: Conversation) -> Iterator[Entry]:
    """The changes that Claude reported at the end of each turn in which it edited files."""
    edits = _edits_by_turn(conversation)
    working = (reply for reply in closing_replies(conversation) if edits[reply.turn])
    for reply in islice(working, _MOST_REPLIES_READ):
        for text in Report(reply.text).changes[: min(edits[reply.turn], _MOST_ACTIONS_A_TURN)]:
            yield cited(Part.ACTIONS, tidy(text), reply, _SOURCE, reply.text)
