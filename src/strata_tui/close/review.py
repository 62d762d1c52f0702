"""What the Security step shows for a Close, and the four answers to a finding."""

from __future__ import annotations

from msgspec import Struct

from strata_tui.close.choices import Close
from strata_tui.close.planning import propose_close
from strata_tui.close.security import Objection, as_finding, findings_in, redact_in
from strata_tui.documents.text import fold
from strata_tui.host.files import text_or_nothing
from strata_tui.model.draft import Entry
from strata_tui.model.item import Item, Kind
from strata_tui.notes.add import already_held
from strata_tui.writing.checks import flagged_in
from strata_tui.writing.diff import added_blocks
from strata_tui.writing.privacy import published

# A shorter line could be in a note by chance.
_FEWEST_WORDS = 4


class Review(Struct, frozen=True):
    """Findings block. Duplicates are only listed."""

    findings: list[Objection]
    duplicates: dict[Entry, Item]
    scanned: int


def review(close: Close) -> Review:
    """Scan the entries and, once they are clean, what else the planned files would gain."""
    withhold_personal(close)
    workspace, entries = close.loader.workspace, close.written_entries()
    duplicates = already_held(close.memory, close.draft.entries)
    findings = findings_in(workspace, entries, close.allowed)
    if not findings:
        flagged = flagged_in(workspace, propose_close(close).plan(), close.allowed)
        findings = list({each.value: as_finding(each) for each in flagged}.values())
    return Review(findings, {e: i for e, i in duplicates.items() if e.ticked}, len(entries))


def redact_finding(close: Close, finding: Objection) -> None:
    """Write the text without the finding."""
    if finding.entries:
        redact_in(close.loader.workspace, finding)
    else:
        close.redacted.add(finding.value)


def leave_out(close: Close, finding: Objection) -> None:
    """Write none of the entries that hold it, and keep them in quarantine."""
    if not finding.entries:
        redact_finding(close, finding)
    for entry in finding.entries:
        entry.ticked = False
        close.quarantined.append(entry)


def allow(close: Close, finding: Objection) -> None:
    """Write it as it is."""
    close.allowed.values.add(finding.value)


def withhold_personal(close: Close) -> None:
    """Untick such entries, once: if the person ticks one again, it stays."""
    entries = [entry for entry in _personal_entries(close) if entry not in close.withheld]
    if not entries:
        return
    plan = propose_close(close).plan()
    shared = published(close.loader.workspace, plan)
    blocks = (block for c in plan.shown if c.path in shared for _, block in added_blocks(c))
    public = fold("\n".join(blocks))
    for entry in entries:
        if fold(entry.text) in public:
            entry.ticked = False
            close.withheld.append(entry)


def _personal_entries(close: Close) -> list[Entry]:
    notes = [item for item in close.memory.of(Kind.NOTE) if item.values("personal")]
    said = "\n".join(fold(text_or_nothing(note.path)) for note in notes)
    drawn = [promotion.entry for promotion in close.promotions if promotion.is_personal]
    entries = (*close.draft.entries, *(p.entry for p in close.promotions if p.writes))
    return [entry for entry in entries if entry.ticked and (entry in drawn or _quotes(entry, said))]


def _quotes(entry: Entry, said: str) -> bool:
    words = fold(entry.text)
    return len(words.split()) >= _FEWEST_WORDS and words in said
