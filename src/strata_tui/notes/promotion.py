"""Turning a pattern into something that lasts."""

from __future__ import annotations

import re
from enum import StrEnum
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, inert
from strata_tui.inbox.own_edits import accept_own_edits
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Entry, Part
from strata_tui.model.item import NoteInfo
from strata_tui.model.memory import Memory
from strata_tui.notes.from_draft import NoteMatcher
from strata_tui.notes.patterns import Pattern, settle
from strata_tui.scan import mask_secrets
from strata_tui.systems.base import Note, Role
from strata_tui.writing.edits import Edits

# A correction opens as an answer; as a rule it should not.
_REPLY_OPENING = regex(r"^(?:(?:no|nope|non|again|actually|please|ok|okay)[,:!] +)+", re.I)
_FOUND = "a pattern"


class Target(StrEnum):
    """What becomes of a pattern."""

    LATER = "later"
    NOTE = "knowledge note"
    RULE = "project rule"
    GLOBAL_RULE = "rule for all projects"
    PROFILE = "profile"
    DEAD_END = "dead end"
    SKILL = "skill"
    NEVER = "never"


class Promotion(Struct):
    """A pattern, the wording that would be kept, and the person's choice."""

    pattern: Pattern
    entry: Entry
    target: Target = Target.LATER

    @classmethod
    def of(cls, pattern: Pattern) -> Promotion:
        """Worded as its best line, with the dated evidence as its body."""
        lines = (f"- {m.day}: {inert(mask_secrets(m.text))}" for m in pattern.mentions)
        text = _REPLY_OPENING.sub("", pattern.text)
        text = text[:1].upper() + text[1:] if text.partition(" ")[0].isalpha() else text
        return cls(pattern, Entry(Part.NOTES, text, {"body": "\n".join(lines)}, source=_FOUND))

    @property
    def writes(self) -> bool:
        """Whether its wording goes into a file."""
        return self.entry.ticked and self.target not in (Target.LATER, Target.NEVER)

    @property
    def is_held(self) -> bool:
        """Whether a new search must leave it: the person has touched it, or Claude proposed it."""
        return self.target is not Target.LATER or self.entry.edited or self.entry.source != _FOUND

    @property
    def is_personal(self) -> bool:
        """Whether it draws on Claude's notes about the person."""
        return any(m.item and m.item.about(NoteInfo).is_personal for m in self.pattern.mentions)


def promote(
    loader: MemoryLoader, edits: Edits, memory: Memory, promotion: Promotion, share: bool
) -> None:
    """Plan one choice."""
    if promotion.writes:
        target = _keep(loader, edits, memory, promotion, share)
        sources = [mention.item for mention in promotion.pattern.mentions if mention.item]
        for system in loader.systems:
            if own := [item for item in sources if item.system == system.name]:
                system.promoted(edits, own, target)
    if promotion.writes or promotion.target is Target.NEVER:
        settle(loader.workspace, edits, promotion.pattern)


def _keep(
    loader: MemoryLoader, edits: Edits, memory: Memory, promotion: Promotion, share: bool
) -> Path:
    systems, today = loader.systems, loader.workspace.today
    text, dates = promotion.entry.text, promotion.pattern.dates
    seen = f"It came up on {len(dates)} days between {dates[0]} and {dates[-1]}."
    if promotion.target in (Target.RULE, Target.GLOBAL_RULE):
        # A rule is loaded in every session, so it carries the reason and not all the evidence.
        rule = Note(text, f"**Why:** {seen}", "convention", (), today, dates=tuple(dates))
        return systems.keeper(Role.RULES).keep_rule(
            edits, replace(rule, share=share), promotion.target is Target.GLOBAL_RULE
        )
    if promotion.target is Target.PROFILE:
        return systems.keeper(Role.PREFERENCES).keep_preferences(edits, [text], today, share)
    if promotion.target is Target.DEAD_END:
        dead_end = Entry(Part.DEAD_ENDS, text, {"why": seen})
        return systems.keeper(Role.DEAD_ENDS).keep_dead_ends(edits, [dead_end], today, share)
    title = clip(text, 100)
    body = "\n\n".join([*([text] if title != text else []), seen, promotion.entry.detail("body")])
    category = "skill" if promotion.target is Target.SKILL else "pattern"
    entry = Entry(Part.NOTES, title, {"category": category, "body": body})
    note = NoteMatcher(loader, memory).note(entry, today, dates=dates)
    path = systems.keeper(Role.NOTES).keep_note(edits, replace(note, share=share), memory)
    accept_own_edits(loader, edits, "written by you")
    return path
