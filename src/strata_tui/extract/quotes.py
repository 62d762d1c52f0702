"""A session's turning points, as quotes. The record cannot prove them, so none is ticked."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.extract.corrections import spoken, unquoted
from strata_tui.extract.goal import approved_plans, plan_title
from strata_tui.extract.prose import doubted, fitting, opening, quoted
from strata_tui.language.cues import (
    is_chore,
    is_correction,
    is_lasting_preference,
    sounds_like_dead_end,
)
from strata_tui.model.draft import THIS_PROJECT, Entry, Part
from strata_tui.model.session import Conversation, Event, Prompt, Reply, ToolCall

_LIMIT = 320
_MOST_CORRECTIONS = 5
# Judging a remark is slow, so a very long session gives its latest.
_MOST_REMARKS_READ = 60
_PLAIN_COMMAND = regex(r"[\w./-]{1,40}(?: [\w./@=:-]{1,60}){1,5}")


def reports_in(conversation: Conversation, agent: str) -> Iterator[Entry]:
    """The last report. If its turn edited nothing, also that of the last turn that did."""
    events = [e for e in conversation.events if isinstance(e, Prompt | Reply | ToolCall)]
    # A reply that a call or a mid-turn message follows is only narration.
    closing = [
        (at, event)
        for at, (event, after) in enumerate(zip(events, [*events[1:], None], strict=False))
        if isinstance(event, Reply)
        and (after is None or (isinstance(after, Prompt) and not after.interjected))
    ]
    edits = [at for at, e in enumerate(events) if isinstance(e, ToolCall) and e.is_edit]
    last_edit = max(edits, default=-1)
    on_the_work = [c for c in closing if edits and c[0] > last_edit][:1]
    for at, reply in dict([*closing[-1:], *on_the_work]).items():
        if passage := opening(reply.text, _LIMIT):
            speaker = f"{agent}'s last report" if at == closing[-1][0] else f"{agent}'s report"
            entry = quoted(Part.OUTCOME, passage, reply, speaker, reply.text)
            yield doubted(entry, "Files were edited after this." if at < last_edit else "")


def plans_in(conversation: Conversation, agent: str) -> Iterator[Entry]:
    """The title and opening of the last plan that the person approved."""
    for event, plan in approved_plans(conversation)[-1:]:
        title, start = plan_title(plan), opening(plan, _LIMIT)
        passage = f"{title.rstrip('.')}: {start}" if title and start else title or start
        if passage:
            speaker = f"{agent}'s plan, which you approved"
            yield quoted(Part.DECISIONS, passage, event, speaker, plan)


def remarks_in(conversation: Conversation, agent: str) -> Iterator[Entry]:
    """Where the person stepped in, the likeliest to last first, and of those the latest."""
    remarks = list(spoken(conversation, _MOST_REMARKS_READ))
    ranked = [(*found, event) for event, said in remarks[::-1] if (found := _ranked(event, said))]
    for _, passage, event in sorted(ranked, key=lambda each: each[0])[:_MOST_CORRECTIONS]:
        is_dead_end = sounds_like_dead_end(unquoted(passage))
        part = Part.DEAD_ENDS if is_dead_end else Part.PREFERENCES
        entry = quoted(part, passage, event, *_setting(conversation, event, agent))
        if not is_dead_end:
            entry.details = {"scope": THIS_PROJECT}
        elif isinstance(event, ToolCall) and _PLAIN_COMMAND.fullmatch(event.command.strip()):
            entry.details = {"triggers": event.command.strip()}
        yield entry


def _ranked(event: Event, said: list[str]) -> tuple[int, str] | None:
    """A remark's rank and passage, if it is a turning point."""
    own = [unquoted(sentence) for sentence in said]
    turning = [at for at, s in enumerate(own) if is_correction(s) or sounds_like_dead_end(s)]
    steps_in = not isinstance(event, Prompt) or event.interjected
    passage = fitting(said, _LIMIT)
    if turning and said[turning[0]] not in passage:
        passage = fitting(said[turning[0] :], _LIMIT)
    if any(is_lasting_preference(own[at]) for at in turning):
        return 0, passage
    # The first request has nothing to correct.
    if turning and (steps_in or event.turn > 1):
        return (1 if steps_in else 2), passage
    if not steps_in or is_chore(passage):
        return None
    is_question = said[-1].endswith("?")
    if isinstance(event, ToolCall):
        return (5 if is_question else 3), passage
    return (4, passage) if not is_question and len(passage.split()) > 3 else None


def _setting(conversation: Conversation, event: Event, agent: str) -> tuple[str, str]:
    """Who spoke and how, and their words after what they answer."""
    if isinstance(event, ToolCall):
        refused = f"{event.name} {event.command or event.path}"[:300].strip()
        return "you, refusing a call", f"Refused: {refused}\n\nYou: {event.comment}"
    assert isinstance(event, Prompt)
    before = ""
    for earlier in conversation.events:
        if earlier is event:
            break
        before = earlier.text if isinstance(earlier, Reply) else before
    answered = f"{agent}: {'…' * (len(before) > 400)}{before[-400:]}\n\n" if before else ""
    return "you, mid-turn" if event.interjected else "you", f"{answered}You: {event.text}"
