"""Checking an answer against what was sent. It is paid for, so a bad item costs only itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from strata_tui.claude.client import ClientError
from strata_tui.distill.answers import Claim, KeptAnswer
from strata_tui.distill.prompt import CANCELLED, EVERYWHERE, FINISHED
from strata_tui.distill.proof import Prover
from strata_tui.distill.request import DistillRequest
from strata_tui.distill.skills import SkillPatch, section_of
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip, one_line, slug, visible
from strata_tui.model.draft import (
    CATEGORIES,
    DETAILS,
    LIST_DETAILS,
    SINGLE_TEXTS,
    THIS_PROJECT,
    Entry,
    Part,
)
from strata_tui.model.item import Kind
from strata_tui.notes.patterns import DAYS_IN_A_PATTERN
from strata_tui.scan import mask_secrets

_MOST_PATTERNS = 4
_MOST_ITEMS = 40
_MOST_CUES = 8
_LONGEST_TEXT = 1_000
_LONGEST_BODY = 8_000
_ENDINGS = {FINISHED: "Done", CANCELLED: "Dropped"}


def checked(request: DistillRequest, answer: Mapping[str, Any]) -> KeptAnswer:
    """Raises a ClientError if no part of it can be used."""
    prover, kept = Prover(request.lines), KeptAnswer(request.read)
    for part in (part for part in Part if part is not Part.FILES and part in answer):
        claims = [_claim(request, prover, part, item) for item in values_in(answer[part])]
        claims = [claim for claim in claims if claim.entry.text]
        kept.claims += claims[:1] if part in SINGLE_TEXTS else claims
        if answer[part] == [] or any(claim.entry.ticked for claim in claims):
            kept.parts.append(part)
    kept.claims += _endings(request, prover, answer.get("ended_steps"))
    kept.name = slug(mask_secrets(_text(answer.get("id"))), "")
    kept.continues = _text(answer.get("continues"))
    labels = (_text(label).upper() for label in values_in(answer.get("withdrawn")))
    kept.withdrawn = [request.earlier[k].text for k in labels if k in request.earlier]
    kept.patterns = dict(list(_patterns(request, answer.get("patterns")))[:_MOST_PATTERNS])
    kept.skill_patch = _patch(request, answer.get("skill_patch"))
    # Later turns may well add nothing to the earlier ones.
    if kept == KeptAnswer(request.read) and not request.earlier:
        raise ClientError("claude's Draft is empty; ask again")
    return kept


def values_in(given: object, most: int = _MOST_ITEMS) -> list[Any]:
    """A list as it is, and anything else as a list of one."""
    return given[:most] if isinstance(given, list) else [given] if given else []


def _text(given: object, limit: int = _LONGEST_TEXT) -> str:
    if isinstance(given, list):
        given = ", ".join(each for each in given if isinstance(each, str))
    return clip(visible(one_line(given)), limit) if isinstance(given, str) else ""


def _claim(request: DistillRequest, prover: Prover, part: Part, item: object) -> Claim:
    main = "title" if part is Part.NOTES else "text"
    keys = item if isinstance(item, dict) else {main: item}
    entry = Entry(part, _text(keys.get(main)), _details(part, keys), by_claude=True)
    # These two sum up a whole session, so no one line need show them.
    if part in SINGLE_TEXTS and not keys.get("quote"):
        return Claim(entry)
    claim = _proved(prover, entry, keys)
    _set_against_memory(request, entry, _text(keys.get("contradicts")))
    return claim


def _details(part: Part, keys: Mapping[str, Any]) -> dict[str, str]:
    details = {}
    for name in DETAILS.get(part, ()):
        given = keys.get(name)
        if name in LIST_DETAILS:
            details[name] = "\n".join(filter(None, map(_text, values_in(given, _MOST_CUES))))
        elif name == "body" and isinstance(given, str):
            details[name] = given.strip()[:_LONGEST_BODY]
        else:
            details[name] = _text(given)
    if part is Part.NOTES and details["category"] not in CATEGORIES:
        details["category"] = "convention"
    if part is Part.PREFERENCES:
        details["scope"] = "" if details["scope"] == EVERYWHERE else THIS_PROJECT
    return {name: value for name, value in details.items() if value}


def _proved(prover: Prover, entry: Entry, keys: Mapping[str, Any]) -> Claim:
    entry.quote = _text(quote := keys.get("quote"))
    proof = prover.prove(
        quote if isinstance(quote, str) else "", keys.get("turn"), entry.part is Part.PREFERENCES
    )
    entry.excerpt, entry.doubt, entry.ticked = proof.excerpt, proof.doubt, not proof.doubt
    return Claim(entry, proof.line.key if proof.line else "")


def _set_against_memory(request: DistillRequest, entry: Entry, contradicts: str) -> None:
    """Give a replaced note its title, and mark what cannot hold beside memory."""
    named, doubts = entry.details.pop("supersedes", ""), [entry.doubt]
    labels = contradicts.upper().replace(",", " ").split()
    against = [request.held[label] for label in labels if label in request.held]
    for label, held in request.held.items() if named else ():
        if named.upper() == label or wording(named) == wording(held.title):
            is_newer = bool(held.date and held.date > request.day)
            if held.kind is Kind.NOTE and "supersedes" in DETAILS[entry.part] and not is_newer:
                entry.details["supersedes"] = held.title
                against = [other for other in against if other is not held]
            elif held not in against:
                against.append(held)
    for held in against:
        is_newer = bool(held.date and held.date > request.day)
        what = "newer " * is_newer + ("dead end" if held.kind is Kind.DEAD_END else "note")
        doubts.append(f"it contradicts the {what} “{clip(mask_secrets(held.title), 80)}”")
        entry.ticked &= not is_newer
    entry.doubt = "; ".join(filter(None, doubts))


def _endings(request: DistillRequest, prover: Prover, given: object) -> Iterator[Claim]:
    for keys in (each for each in values_in(given) if isinstance(each, dict)):
        step = request.steps.get(_text(keys.get("step")).upper())
        if step and (how := _ENDINGS.get(_text(keys.get("how")))):
            entry = Entry(Part.ACTIONS, f"{how}: {step}", by_claude=True, ends=step)
            yield _proved(prover, entry, keys)


def _patterns(request: DistillRequest, given: object) -> Iterator[tuple[str, list[str]]]:
    for keys in (each for each in values_in(given) if isinstance(each, dict)):
        labels = {_text(label).upper() for label in values_in(keys.get("lines"))}
        mentions = [mention for label, mention in request.mentions.items() if label in labels]
        text = mask_secrets(_text(keys.get("text")))
        if text and len({mention.day for mention in mentions}) >= DAYS_IN_A_PATTERN:
            yield text, [mention.digest for mention in mentions]


def _patch(request: DistillRequest, given: object) -> SkillPatch | None:
    if not isinstance(given, dict):
        return None
    label, heading, body, why = (
        str(given.get(key) or "") for key in ("skill", "section", "body", "why")
    )
    skill = next((s for k, s in request.skills.items() if label in (k, s.name)), None)
    found = section_of(skill.text, heading) if skill and body.strip() else None
    if not (skill and found):
        return None
    page, section = found
    return SkillPatch(
        skill, section.title, body.strip().removeprefix(page.lines[section.start]), one_line(why)
    )
