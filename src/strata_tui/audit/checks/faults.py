"""`frontmatter` and `unreadable`: what the systems noticed while reading."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.subject import Subject
from strata_tui.model.item import Item
from strata_tui.systems.base import System
from strata_tui.writing.edits import Edits


def faults(subject: Subject) -> Iterator[Finding]:
    """Files that could not be read, and items that are not written as their system wants."""
    for problem in subject.memory.problems:
        yield Finding("unreadable", Severity.ERROR, problem.path, problem.line, problem.cause)
    for item in subject.items:
        for fault in () if item.retired else item.faults:
            repair = Fix(
                "repair", partial(_repair, subject.library.systems.of(item), item), safe=True
            )
            severity = Severity.INFO if fault.is_hint else Severity.WARNING
            fixes = (repair,) if fault.repairable else ()
            yield Finding(fault.check, severity, item.path, fault.line, fault.message, fixes)


def _repair(system: System, item: Item, edits: Edits) -> None:
    system.revise(edits, item.path, system.repaired(item, edits.read(item.path)))
