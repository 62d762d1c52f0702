"""`promotable`: a point that memory repeats on several days, and that could be kept once."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import clip
from strata_tui.host.stamps import fingerprint, sweep
from strata_tui.model.item import Kind
from strata_tui.notes.patterns import Pattern, find_patterns
from strata_tui.notes.promotion import Promotion, Target, promote
from strata_tui.scan import mask_secrets
from strata_tui.store.cache import memoised
from strata_tui.store.state import files_of
from strata_tui.store.table import CORRECTIONS, PATTERNS, PROMOTABLE
from strata_tui.writing.edits import Edits

_TARGETS = (Target.NOTE, Target.RULE, Target.GLOBAL_RULE, Target.PROFILE)


class _Promotable(NamedTuple):
    text: str
    days: int
    path: str
    line: int
    evidence: tuple[str, ...]


def promotable(context: AuditContext) -> Iterator[Finding]:
    """Transcripts are not read for this: only corrections that a close has seen count."""
    workspace, memory = context.workspace, context.memory
    feedback = (note for note in memory.of(Kind.NOTE) if note.category == "feedback")
    sources = {item.path for item in (*memory.of(Kind.FACT, Kind.SESSION, Kind.HANDOFF), *feedback)}
    if not sources:
        return
    ours = (files_of(store, workspace).path for store in (PATTERNS, CORRECTIONS))
    state = fingerprint(sweep([*sorted(sources), *ours]))
    work = partial(_candidates, context)
    for each in memoised(workspace, PROMOTABLE, state, list[_Promotable], work):
        fixes = tuple(
            Fix(f"promote: {target}", partial(_promote, context, each.text, target))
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


def _patterns(context: AuditContext) -> list[Pattern]:
    return find_patterns(context.workspace, context.memory, sessions=())


def _candidates(context: AuditContext) -> list[_Promotable]:
    found = []
    for pattern in _patterns(context):
        last = pattern.mentions[-1]
        evidence = tuple(f"{m.day}: {mask_secrets(m.text)}" for m in pattern.mentions)
        line = last.item.line if last.item else 1
        found.append(_Promotable(pattern.text, len(pattern.dates), str(last.path), line, evidence))
    return found


def _promote(context: AuditContext, text: str, target: Target, edits: Edits) -> None:
    share = context.workspace.config.share_with_team
    for pattern in _patterns(context):
        if pattern.text == text:
            promotion = Promotion.of(pattern)
            promotion.target = target
            if promotion.is_personal:
                edits.notice(
                    "This comes from Claude's notes about you: check who can read its file"
                )
            promote(context.loader, edits, context.memory, promotion, share)
