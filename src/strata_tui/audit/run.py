"""Running every check, and making one change of several fixes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from strata_tui.audit.checks import faults, limits, links
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.subject import Subject
from strata_tui.documents.text import count
from strata_tui.model.memory import Memory
from strata_tui.systems.library import Library
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose

CHECKS: tuple[Callable[[Subject], Iterable[Finding]], ...] = (
    faults.faults,
    limits.over_limit,
    links.broken_links,
    links.orphans,
)


def run_audit(
    library: Library,
    memory: Memory,
    all_projects: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Finding]:
    """All findings, the gravest first."""
    subject = Subject(library, memory, all_projects)
    found: dict[str, Finding] = {}
    for done, check in enumerate(CHECKS):
        progress(done, len(CHECKS))
        found |= {finding.id: finding for finding in check(subject)}
    order = list(Severity)
    return sorted(found.values(), key=lambda f: (order.index(f.severity), f.check, f.path, f.line))


def propose_fixes(fixes: Sequence[Fix]) -> Proposal:
    """One diff and one undo for all of them."""

    def build(edits: Edits) -> None:
        for fix in fixes:
            fix.apply(edits)

    return propose(f"Fix {count(len(fixes), 'finding')}", build)
