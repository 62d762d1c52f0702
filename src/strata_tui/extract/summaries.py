"""What Claude said was left to do, in its last replies and its compaction summaries."""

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
from strata_tui.model.session import Compaction, Conversation, ToolCall

_TOOL_SLIP = regex(r"old_string|string (?:replacement|to replace)|not been read|edit tool", re.I)
_ADVICE = regex(
    r"\byou(?:'ll| will| may| might| still)* (?:need|want) to\b|\bstill needs?\b|"
    r"\bremains? to be\b",
    re.IGNORECASE,
)
_NOTHING_PENDING = regex(r"none|no (?:\w+ ){0,2}(?:tasks?|steps?)|all .* complete|.*✅", re.I)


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
