"""Asking Claude, and checking its answer against the Draft's format and what was sent."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from strata_tui.claude.client import ClientAnswer, ClientError, ask_claude
from strata_tui.distill.request import DistillRequest
from strata_tui.distill.skills import SkillPatch, section_of
from strata_tui.documents.text import clip, count, one_line, without_surrogates
from strata_tui.errors import BadInputError
from strata_tui.language.words import terms
from strata_tui.model.draft import SINGLE_TEXTS, Draft, Entry
from strata_tui.model.draft_json import parse_draft
from strata_tui.model.item import Kind
from strata_tui.notes.patterns import DAYS_IN_A_PATTERN, Pattern
from strata_tui.notes.promotion import Promotion
from strata_tui.scan import mask_secrets

AUTHOR = "written by Claude"
JUDGED = "a pattern, in Claude's judgement"
# A doubt is the tail of an entry's `source`, which is saved with a draft and never written.
_DOUBT = " — check: "
_LONGEST_EXCERPT = 1_500
_MOST_PATTERNS = 4


class Distilled(Struct, frozen=True):
    """What Claude made of some sessions."""

    draft: Draft
    patterns: tuple[Pattern, ...]
    skill_patch: SkillPatch | None
    cost_usd: float | None
    seconds: float

    @property
    def summary(self) -> str:
        """One line for the person."""
        cost = "" if self.cost_usd is None else f", for ${self.cost_usd:.4f} at API prices"
        items = count(len(self.draft.entries), "item")
        return f"Claude wrote {items} in {self.seconds:.0f} s{cost}"


def doubt_of(entry: Entry) -> str:
    """Why the person should look twice: it cites no real turn, or contradicts memory."""
    return entry.source.partition(_DOUBT)[2]


def is_judged(promotion: Promotion) -> bool:
    """Whether Claude saw the pattern, so that no search for repeated words would find it again."""
    return promotion.entry.source == JUDGED


def validated(request: DistillRequest, reply: ClientAnswer) -> Distilled:
    """A malformed Draft is refused whole. A judgement that does not hold up is dropped."""
    value = dict(reply.value)
    patterns, patch = value.pop("patterns", None), value.pop("skill_patch", None)
    draft = Draft(_parsed({"id": value.pop("id", "")}).id, list(request.sessions))
    for key, given in value.items():
        is_list = isinstance(given, list) and key not in SINGLE_TEXTS
        for item in given if is_list else [given]:
            keys = dict(item) if isinstance(item, dict) else {}
            turn, contradicts = keys.pop("turn", None), keys.pop("contradicts", None)
            bare = keys if isinstance(item, dict) else item
            entries = _parsed({key: [bare] if is_list else bare}).entries
            for place, entry in enumerate(entries):
                # A goal has one line for each session, in order.
                lined_up = not is_list and len(entries) == len(request.sessions)
                entry.session = request.sessions[place if lined_up else -1]
                draft.add(_cited(request, entry, turn, contradicts))
    if not draft.entries:
        raise ClientError("claude's Draft is empty; ask again")
    found = tuple(_patterns(request, patterns))[:_MOST_PATTERNS]
    return Distilled(draft, found, _patch(request, patch), reply.cost_usd, reply.seconds)


def _parsed(value: dict[str, Any]) -> Draft:
    try:
        return parse_draft(json.dumps(value), "claude's answer")
    except BadInputError as error:
        raise ClientError(str(error)) from error


def _cited(request: DistillRequest, entry: Entry, number: object, contradicts: object) -> Entry:
    entry.edited, entry.source, doubts = False, AUTHOR, []
    turn = request.digest.turns.get(number) if isinstance(number, int) else None
    if turn:
        words = terms(entry.sentence())
        closest = sorted(turn.lines, key=lambda line: -len(words & terms(line)))[:3]
        entry.session, entry.source = turn.session, f"{AUTHOR} (turn {turn.number})"
        lines = (clip(line, _LONGEST_EXCERPT // 3) for line in turn.lines if line in closest)
        entry.excerpt = "\n".join(dict.fromkeys(lines))
    elif number is not None:
        entry.ticked = False
        doubts.append(f"it cites turn {clip(str(number), 12)}, which does not exist")
    for label in str(contradicts or "").replace(",", " ").split():
        if held := request.held.get(label.upper()):
            what = "dead end" if held.kind is Kind.DEAD_END else "note"
            doubts.append(f"it contradicts the {what} “{clip(mask_secrets(held.title), 80)}”")
    entry.source += _DOUBT + "; ".join(doubts) if doubts else ""
    return entry


def _patterns(request: DistillRequest, given: object) -> Iterator[Pattern]:
    for each in given if isinstance(given, list) else ():
        if not (isinstance(each, dict) and isinstance(each.get("lines"), list)):
            continue
        labels = {str(label).upper() for label in each["lines"]}
        mentions = tuple(m for label, m in request.mentions.items() if label in labels)
        pattern = Pattern(mask_secrets(one_line(str(each.get("text") or ""))), mentions)
        if pattern.text and len(pattern.dates) >= DAYS_IN_A_PATTERN:
            yield pattern


def _patch(request: DistillRequest, given: object) -> SkillPatch | None:
    if not isinstance(given, dict):
        return None
    label, heading, body, why = (
        without_surrogates(str(given.get(key) or "")) for key in ("skill", "section", "body", "why")
    )
    skill = next((s for k, s in request.skills.items() if label in (k, s.name)), None)
    found = section_of(skill.text, heading) if skill and body.strip() else None
    if not (skill and found):
        return None
    page, section = found
    return SkillPatch(
        skill, section.title, body.strip().removeprefix(page.lines[section.start]), one_line(why)
    )


def distill(
    request: DistillRequest,
    progress: Callable[[float], None] = lambda seconds: None,
    cancel: threading.Event | None = None,
) -> Distilled:
    """Block until Claude has answered, or raise a ClientError. It does not touch the Close.

    `progress` gets the seconds waited, ten times a second. Any thread may set `cancel`.
    """
    reply = ask_claude(request.environ, request.question, progress, cancel or threading.Event())
    return validated(request, reply)
