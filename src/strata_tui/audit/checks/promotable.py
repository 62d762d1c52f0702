"""`promotable`: a point that memory repeats on several days, and that could be kept once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.remembered import remembered
from strata_tui.audit.subject import Subject
from strata_tui.documents.text import clip
from strata_tui.model.item import Kind
from strata_tui.ritual.patterns import Pattern, find_patterns
from strata_tui.ritual.promotion import Promotion, Target, promote
from strata_tui.scan import mask_secrets
from strata_tui.systems.sweep import fingerprint, sweep
from strata_tui.writing.edits import Edits

_TARGETS = (Target.NOTE, Target.RULE, Target.GLOBAL_RULE, Target.PROFILE)


class _Candidate(NamedTuple):
    text: str
    days: int
    path: str
    line: int
    evidence: tuple[str, ...]


def promotable(subject: Subject) -> Iterator[Finding]:
    """Transcripts are not read for this: only corrections that a close has seen count."""
    workspace, memory = subject.workspace, subject.memory
    feedback = (note for note in memory.of(Kind.NOTE) if note.category == "feedback")
    sources = {item.path for item in (*memory.of(Kind.FACT, Kind.SESSION, Kind.HANDOFF), *feedback)}
    if not sources:
        return
    ours = (
        workspace.state / "patterns",
        *(workspace.places.cache / workspace.project.key).glob("*.json"),
    )
    state = fingerprint(sweep([*sorted(sources), *ours]))
    work = partial(_candidates, subject)
    for each in remembered(workspace, "promotable", state, list[_Candidate], work):
        fixes = tuple(
            Fix(f"promote: {target}", partial(_promote, subject, each.text, target))
            for target in _TARGETS
        )
        message = f"came up on {each.days} days: {clip(each.text, 100)}"
        yield Finding(
            "promotable",
            Severity.INFO,
            Path(each.path),
            each.line,
            message,
            fixes,
            (),
            each.evidence,
        )


def _patterns(subject: Subject) -> list[Pattern]:
    return find_patterns(subject.workspace, subject.memory, sessions=())


def _candidates(subject: Subject) -> list[_Candidate]:
    found = []
    for pattern in _patterns(subject):
        last = pattern.mentions[-1]
        evidence = tuple(f"{m.day}: {mask_secrets(m.text)}" for m in pattern.mentions)
        line = last.item.line if last.item else 1
        found.append(_Candidate(pattern.text, len(pattern.dates), str(last.path), line, evidence))
    return found


def _promote(subject: Subject, text: str, target: Target, edits: Edits) -> None:
    share = subject.workspace.config.share_with_team
    for pattern in _patterns(subject):
        if pattern.text == text:
            promotion = Promotion.of(pattern)
            promotion.target = target
            if promotion.is_personal:
                edits.notice(
                    "This comes from Claude's notes about you: check who can read its file"
                )
            promote(subject.library, edits, subject.memory, promotion, share)
