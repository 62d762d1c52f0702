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
from strata_tui.transcripts.claude.records import as_text

_PLAN_PROMPT = "Implement the following plan:"
_PLAN_EPILOGUE = "If you need specific details from before exiting plan mode"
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
    """Each plan's text. Approving with a cleared context makes it the next session's prompt."""
    plans: list[tuple[Event, str]] = []
    for event in conversation.events:
        if isinstance(event, Prompt) and event.text.startswith(_PLAN_PROMPT):
            plans.append((event, event.text[len(_PLAN_PROMPT) :].partition(_PLAN_EPILOGUE)[0]))
        elif isinstance(event, ToolCall) and event.tool == "ExitPlanMode" and event.outcome == "ok":
            plans.append((event, as_text(event.result.get("plan") or event.argument("plan"))))
    return [(event, plan.strip()) for event, plan in plans if plan.strip()]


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
        if call.tool == "AskUserQuestion" and call.outcome == "ok":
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
    answers = call.result.get("answers")
    for question, given in answers.items() if isinstance(answers, dict) else ():
        answer = re.sub(r" ?\(recommended\)", "", as_text(given), flags=re.IGNORECASE)
        if not answer.strip():
            continue
        asked = next(reversed([s for s in sentences(as_text(question)) if "?" in s]), "")
        asked = asked or as_text(question)
        # An answer that asks back, or only steers the session, settles nothing that lasts.
        settles = not _ABOUT_THE_FLOW.search(asked) and "?" not in answer
        asked, chosen = tidy(asked, 130), tidy(answer, 130)
        # The choice comes first, as it titles the note; a bare yes needs its question first.
        is_bare = len(chosen.split()) < 3
        text = f"{asked} {chosen}" if is_bare else f"{chosen.rstrip('.')} (asked: {asked})"
        entry = cited(Part.DECISIONS, text, call, "your answer", f"{question}\n\n{answer}", settles)
        if why := _description_of(call, given):
            entry.details = {"why": opening(why, 160)}
        yield entry


def _description_of(call: ToolCall, answer: object) -> str:
    questions = call.arguments.get("questions")
    for question in questions if isinstance(questions, list) else ():
        options = question.get("options") if isinstance(question, dict) else None
        for option in options if isinstance(options, list) else ():
            if isinstance(option, dict) and option.get("label") == answer:
                return as_text(option.get("description"))
    return ""
