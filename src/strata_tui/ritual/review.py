"""What the Security step shows for a Close, and the four answers to a finding."""

from __future__ import annotations

from msgspec import Struct

from strata_tui.model.draft import Entry
from strata_tui.model.item import Item
from strata_tui.ritual.close import Close
from strata_tui.ritual.duplicates import already_held
from strata_tui.ritual.personal import withhold_personal
from strata_tui.ritual.planning import propose_close
from strata_tui.ritual.security import Finding, as_finding, findings_in, redact_in
from strata_tui.writing.checks import flagged_in


class Review(Struct, frozen=True):
    """Findings block. Duplicates are only listed."""

    findings: list[Finding]
    duplicates: dict[Entry, Item]
    scanned: int


def review(close: Close) -> Review:
    """Scan the entries and, once they are clean, what else the planned files would gain."""
    withhold_personal(close)
    workspace, entries = close.library.workspace, close.written_entries()
    duplicates = already_held(close.memory, close.draft.entries)
    findings = findings_in(workspace, entries, close.allowed)
    if not findings:
        flagged = flagged_in(workspace, propose_close(close).plan(), close.allowed)
        findings = list({each.value: as_finding(each) for each in flagged}.values())
    return Review(findings, {e: i for e, i in duplicates.items() if e.ticked}, len(entries))


def redact(close: Close, finding: Finding) -> None:
    """Write the text without the finding."""
    if finding.entries:
        redact_in(close.library.workspace, finding)
    else:
        close.redacted.add(finding.value)


def leave_out(close: Close, finding: Finding) -> None:
    """Write none of the entries that hold it, and keep them in quarantine."""
    if not finding.entries:
        redact(close, finding)
    for entry in finding.entries:
        entry.ticked = False
        close.quarantined.append(entry)


def allow(close: Close, finding: Finding) -> None:
    """Write it as it is."""
    close.allowed.values.add(finding.value)
