"""What a close must not write, and the person's answers to it: redact, leave out or allow."""

from __future__ import annotations

from collections.abc import Iterable

from strata_tui.close.choices import Close
from strata_tui.documents.text import fold, short_digest
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry
from strata_tui.model.item import Kind, NoteInfo
from strata_tui.model.plan import Plan
from strata_tui.scan import redact, scan
from strata_tui.store.state import files_of
from strata_tui.store.table import QUARANTINE
from strata_tui.writing.diff import added_blocks
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import published
from strata_tui.writing.proposal import Objection

# A shorter line could be in a note by chance.
_FEWEST_WORDS = 4


def redact_finding(close: Close, finding: Objection) -> None:
    """Write the text without the finding."""

    def cleaned(text: str) -> str:
        hits = scan(text, close.loader.workspace.sensitive_terms)
        return redact(text, [hit for hit in hits if text[hit.start : hit.end] == finding.value])

    if not finding.entries:
        close.redacted.add(finding.value)
    for entry in finding.entries:
        entry.text = cleaned(entry.text)
        entry.details = {name: cleaned(text) for name, text in entry.details.items()}


def quarantine(workspace: Workspace, edits: Edits, entries: Iterable[Entry]) -> None:
    """Keep what was left out in our private state, where no session reads it."""
    files = files_of(QUARANTINE, workspace)
    for entry in entries:
        value = {"part": entry.part, "text": entry.text, "details": entry.details}
        edits.keep(files, value, f"{workspace.today}-{short_digest(files.encoded(value), 8)}.json")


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


def withhold_personal(close: Close, plan: Plan) -> bool:
    """Untick what Claude noted about the person, where git would publish it. Says whether it did.

    An entry that the person ticks again stays.
    """
    entries = [entry for entry in _personal_entries(close) if entry not in close.withheld]
    shared = published(close.loader.workspace, plan) if entries else set()
    blocks = (block for c in plan.shown if c.path in shared for _, block in added_blocks(c))
    public = fold("\n".join(blocks))
    exposed = [entry for entry in entries if fold(entry.text) in public]
    for entry in exposed:
        entry.ticked = False
    close.withheld += exposed
    return bool(exposed)


def _personal_entries(close: Close) -> list[Entry]:
    notes = [item for item in close.memory.of(Kind.NOTE) if item.about(NoteInfo).is_personal]
    said = "\n".join(fold(text_or_nothing(note.path)) for note in notes)
    drawn = [promotion.entry for promotion in close.promotions if promotion.is_personal]
    entries = (*close.draft.entries, *(p.entry for p in close.promotions if p.writes))
    return [entry for entry in entries if entry.ticked and (entry in drawn or _quotes(entry, said))]


def _quotes(entry: Entry, said: str) -> bool:
    words = fold(entry.text)
    return len(words.split()) >= _FEWEST_WORDS and words in said
