"""Decisions: from plans that the person approved, and questions that they answered."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import sentences
from strata_tui.extract.prose import bullet_text, cited, opening, tidy
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, Event, Prompt, ToolCall

_TITLE_PREFIX = regex(
    r"^(?:implementation )?plan\s*[:—–-]\s*| ?[:—–-]? ?(?:implementation )?plan$", re.I
)
_DECISIONS = regex(r"\bd[ée]cisions?\b|\bchoices\b|\bchoix\b", re.IGNORECASE)
_APPROACH = regex(r"^(?:\w+ )?(?:approach|solution|design|fix|strategy|approche)\b", re.I)
_REASON = regex(
    r"context|problem|background|motivation|root cause|why|summary|overview|goal|"
    r"probl[èe]me|objectif",
    re.I,
)
_ABOUT_THE_FLOW = regex(
    r"\b(?:do next|proceed|continue|go ahead|ready to|look (?:right|good)|anything else|next step"
    r"|commit(?:ted)?|push(?:ed)?"
    r"|would you like (?:me )?to (?:do|commit|push|start))\b",
    re.IGNORECASE,
)
_BECAUSE = regex(r" [—–-] |,? (?:because|since|parce que|car) ")
_MOST_FROM_A_PLAN = 5
# Each plan gives at least one decision, and a Draft has room for about this many.
_MOST_PLANS = 12


def approved_plans(conversation: Conversation) -> list[tuple[Event, str]]:
    """Each plan's text, with the prompt or the call that brought it."""
    return [
        (event, plan)
        for event in conversation.events
        if isinstance(event, Prompt) or (isinstance(event, ToolCall) and event.outcome == "ok")
        if (plan := event.plan.strip())
    ]


def plan_title(plan: str) -> str:
    """A plan's heading, or its first sentence if the heading says only "Plan"."""
    page = Markdown(plan)
    heading = next((title for _, _, title in page.headings()), "")
    title = _TITLE_PREFIX.sub("", tidy(heading))
    if len(title.split()) > 1:
        return title
    return opening(next(iter(page.paragraphs() or [b.text for b in page.bullets()]), ""))


def decisions_in(conversation: Conversation) -> Iterator[Entry]:
    """What was decided, with the reason where one was given."""
    for event, plan in approved_plans(conversation)[-_MOST_PLANS:]:
        for text, why in list(_plan_decisions(plan))[:_MOST_FROM_A_PLAN]:
            entry = cited(Part.DECISIONS, text, event, "the approved plan", plan)
            entry.details = {"why": why} if why else {}
            yield entry
    for call in conversation.of(ToolCall):
        if call.outcome == "ok":
            yield from _answers(call)


def _plan_decisions(plan: str) -> Iterator[tuple[str, str]]:
    page = Markdown(plan)
    sections = [section for section in page.sections() if section.start]

    def first_paragraph(wanted: re.Pattern[str]) -> str:
        found = (page.paragraphs(s.start, s.end) for s in sections if wanted.match(s.title))
        return next((texts[0] for texts in found if texts), "")

    approach = first_paragraph(_APPROACH)
    stated = approach and not sentences(approach)[0].endswith(":")
    if chosen := opening(approach) if stated else plan_title(plan):
        yield chosen.rstrip("."), opening(first_paragraph(_REASON), 260)
    for section in sections:
        if _DECISIONS.search(section.title):
            for bullet in page.bullets(section.start, section.end):
                text, *why = _BECAUSE.split(bullet_text(bullet, 300), maxsplit=1)
                yield text, "".join(why)


def _answers(call: ToolCall) -> Iterator[Entry]:
    for given in call.answers:
        question = given.question
        answer = re.sub(r" ?\(recommended\)", "", given.choice, flags=re.IGNORECASE)
        if not answer.strip():
            continue
        asked = next(reversed([s for s in sentences(question) if "?" in s]), "")
        asked = asked or question
        # An answer that asks back, or only steers the session, settles nothing that lasts.
        settles = not _ABOUT_THE_FLOW.search(asked) and "?" not in answer
        asked, chosen = tidy(asked, 130), tidy(answer, 130)
        # The choice comes first, as it titles the note; a bare yes needs its question first.
        is_bare = len(chosen.split()) < 3
        text = f"{asked} {chosen}" if is_bare else f"{chosen.rstrip('.')} (asked: {asked})"
        entry = cited(Part.DECISIONS, text, call, "your answer", f"{question}\n\n{answer}", settles)
        if given.description:
            entry.details = {"why": opening(given.description, 160)}
        yield entry
