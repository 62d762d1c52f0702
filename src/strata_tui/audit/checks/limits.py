"""`over-limit`: files past their system's caps."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.subject import Subject
from strata_tui.documents.text import count
from strata_tui.host.files import text_or_nothing
from strata_tui.systems.base import System
from strata_tui.systems.usage import usage_of
from strata_tui.systems.values import Limit
from strata_tui.writing.edits import Edits


def over_limit(subject: Subject) -> Iterator[Finding]:
    """One finding for each file, naming the lines that a session never sees."""
    for system in subject.library.systems:
        for limit in system.limits():
            usage = usage_of(limit, text_or_nothing(limit.path), subject.memory)
            over = [f"{g.used:,} {g.unit} of {g.cap:,}" for g in usage.gauges if g.used > g.cap]
            if not over:
                continue
            lost = [line for _, line in usage.lost if line.strip()]
            message = ", ".join(over) + (
                f": {count(len(lost), 'line')} never loaded" if lost else ""
            )
            fix = Fix("archive", partial(_make_room, system, limit), safe=True)
            yield Finding(
                "over-limit",
                Severity.ERROR if limit.cuts else Severity.WARNING,
                limit.path,
                usage.lost[0][0] if usage.lost else 1,
                message,
                (fix,) if limit.sessions else (),
                evidence=tuple(lost),
            )


def _make_room(system: System, limit: Limit, edits: Edits) -> None:
    system.make_room(edits, limit)
