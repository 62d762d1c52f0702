"""What Claude already summed up: its closing replies and its compaction summaries."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata_tui.claude.conversation import EDIT_TOOLS
from strata_tui.claude.events import Call, Compaction, Conversation, Prompt, Reply
from strata_tui.documents.fields import says_nothing
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.text import sentences
from strata_tui.language.cues import is_chore
from strata_tui.model.draft import Entry, Part
from strata_tui.ritual.offline.goal import requests_in
from strata_tui.ritual.offline.prose import (
    bullet_text,
    cited,
    fitting,
    opening,
    points_in,
    tidy,
    titled_parts,
    whole_sentences,
)

_OUTCOME_LIMIT = 320
# In telling the turns that matter, one edit counts as much as this many characters of reply.
_EDIT_WEIGHT = 300
# Near its start, a report of a change has a verb in the past, or says how things are now.
_DID = re.compile(
    r"(?:.{0,70}?[:—–-] |I(?:'ve| have)? (?:\w+ly |also )?|J'ai )?(?:added|changed|consolidated"
    r"|converted|created|deleted|dropped|extracted|fixed|implemented|increased|introduced|made"
    r"|merged|migrated|moved|reduced|refactored|removed|renamed|replaced|rewrote|simplified|split"
    r"|switched|updated|upgraded|wrote|ajouté|corrigé|créé|modifié|remplacé|supprimé)\b",
    re.IGNORECASE,
)
_CHANGE = re.compile(
    _DID.pattern
    + r"|(?:The )?`[^`]+`[\w ():`-]{0,40} (?:now|is implemented)\b|The [\w ]{1,30} now\b",
    re.IGNORECASE,
)
_DANGLING = re.compile(r",? (?:that|which|with|to|by|including)\b[\w ]{0,40}$")
_ONLY_GREEN = re.compile(
    r"(?!.*(?:fail|not |n't))(?:\W*(?:all|both|the|unit|integration|tests?|lint\w*|format\w*|build|"
    r"checks?|and|are|is|now|still|pass\w*|clean\w*|green|\d+)\b)+\W*$",
    re.IGNORECASE,
)
_TOOL_SLIP = re.compile(
    r"old_string|string (?:replacement|to replace)|not been read|edit tool", re.I
)
_NEXT = re.compile(
    r"(?:\w+ )?(?:next steps?|remaining(?: work| \w+)?|follow-?ups?|to-?dos?|still to do|pending"
    r"(?: tasks)?|what's (?:left|next)|not (?:yet )?done|prochaines étapes|reste à faire)$",
    re.IGNORECASE,
)
_NO_CONTENT = re.compile(
    r"(?:(?:all )?done|perfect|great|excellent|good(?: \w+)?|fixed|ok(?:ay)?|yes|no|exactly|right"
    r"|agreed|got it|you're (?:\w+ )?right|sure|voilà|c'est fait|terminé|summary)[\s.!,:—-]*$"
    r"|(?:here(?:'s| is| are)|voici|let me|now let|let's|i'll|want me|would you|should i|shall i"
    r"|do you want|now i have|ready (?:to|for)|good luck|let me know)\b|.*\?$",
    re.IGNORECASE,
)
_ADVICE = re.compile(
    r"\byou(?:'ll| will| may| might| still)* (?:need|want) to\b|\bstill needs?\b|"
    r"\bremains? to be\b",
    re.IGNORECASE,
)
_NOTHING_PENDING = re.compile(r"none|no (?:\w+ ){0,2}(?:tasks?|steps?)|all .* complete|.*✅", re.I)


def closing_replies(conversation: Conversation) -> list[Reply]:
    """The reply that ends each turn. One followed by a tool call is only narration."""
    events = [e for e in conversation.events if isinstance(e, Prompt | Reply | Call)]
    following = [*events[1:], None]
    return [
        event
        for event, after in zip(events, following, strict=False)
        if isinstance(event, Reply) and (after is None or isinstance(after, Prompt))
    ]


def _edit_turns(conversation: Conversation) -> list[int]:
    calls = conversation.of(Call)
    return [call.turn for call in calls if call.tool in EDIT_TOOLS and call.outcome == "ok"]


def _statements(reply: Reply, lead_only: bool = False) -> list[str]:
    """What a reply states, without its greetings, offers and lead-ins.

    Its lead, the text above the first list or title, stands without the rest.
    """
    page = Markdown(reply.text)
    titles = [
        start - 1 for title, start, _ in titled_parts(page) if lead_only or _NEXT.match(title)
    ]
    lists = [bullet.start for bullet in page.bullets()] if lead_only else []
    end, found = min((at for at in (*titles, *lists) if at or not lead_only), default=None), []
    for paragraph in page.paragraphs(0, end):
        if not paragraph.startswith(("`★", "★", "`─", "─")):
            found += whole_sentences(paragraph)
            if paragraph.endswith(":") and _DID.match(last := sentences(tidy(paragraph))[-1]):
                found.append(_DANGLING.sub("", last))
    bullets = (bullet_text(bullet, 170) for bullet in page.bullets(0, end))
    found += [text for text in bullets if _CHANGE.match(text)]
    return [text for text in found if len(text.split()) > 3 and not _NO_CONTENT.match(text)]


def _gist(reply: Reply) -> str:
    """A reply's lead, or else the changes that it reports, or else whatever it states."""
    lead = [text for text in _statements(reply, lead_only=True) if not _ONLY_GREEN.match(text)]
    rest = [text for text in _statements(reply) if text not in lead and not _ONLY_GREEN.match(text)]
    changes = [text for text in rest if _CHANGE.match(text)]
    is_thin = len(" ".join(lead)) < _OUTCOME_LIMIT // 4
    return fitting([*lead, *((changes or rest) if is_thin else ())], _OUTCOME_LIMIT)


def outcome_of(conversation: Conversation) -> Iterator[Entry]:
    """The reply to the session's largest turn, and the last one of any weight."""
    replies = closing_replies(conversation) or conversation.of(Reply)[-1:]
    turns = _edit_turns(conversation)
    requests = {prompt.turn: prompt.text for prompt in reversed(requests_in(conversation))}

    def weight(reply: Reply) -> int:
        return min(len(reply.text), 5 * _EDIT_WEIGHT) + _EDIT_WEIGHT * turns.count(reply.turn)

    telling = [reply for reply in replies if _gist(reply)]
    weighty = [reply for reply in telling if weight(reply) >= _EDIT_WEIGHT]
    chosen = [max(reversed(weighty), key=weight), weighty[-1]] if weighty else telling[-1:]
    for reply in {id(reply): reply for reply in chosen}.values():
        text, asked = _gist(reply), requests.get(reply.turn, "")
        # The goal is the first request; an answer to a later one needs its question.
        if reply.turn > min(requests, default=0) and len(asked.split()) > 3:
            text = f"On “{opening(asked, 110)}”: {text}"
        yield cited(Part.OUTCOME, text, reply, "Claude's reply", reply.text)
    for reply in replies[-1:]:
        said = (s for text in Markdown(reply.text).paragraphs() for s in sentences(tidy(text, 600)))
        if green := next((s for s in said if _ONLY_GREEN.match(s) and len(s.split()) > 2), ""):
            yield cited(Part.OUTCOME, green, reply, "Claude's reply", reply.text)


def reported_actions(conversation: Conversation) -> Iterator[Entry]:
    """The changes that Claude reported at the end of each turn in which it edited files."""
    turns = _edit_turns(conversation)
    for reply in closing_replies(conversation):
        changes = [text for text in _statements(reply) if _CHANGE.match(text)]
        for text in changes[: min(turns.count(reply.turn), 4)]:
            yield cited(Part.ACTIONS, tidy(text), reply, "Claude's reply", reply.text)


def loose_ends(conversation: Conversation) -> Iterator[Entry]:
    """Next steps that the last replies name, and a last request that got no answer."""
    replies = closing_replies(conversation)
    for reply in replies[-2:]:
        page, is_last = Markdown(reply.text), reply is replies[-1]
        for title, start, end in titled_parts(page):
            for text in points_in(page, start, end)[:5] if _NEXT.match(title) else ():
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
        is_current = not any(isinstance(e, Call) for e in _after(conversation, summary))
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
