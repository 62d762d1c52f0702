"""Keeping what Claude noted about the person out of files that git would publish."""

from __future__ import annotations

from strata_tui.documents.text import fold
from strata_tui.host.files import text_or_nothing
from strata_tui.model.draft import Entry
from strata_tui.model.item import Kind
from strata_tui.ritual.close import Close
from strata_tui.ritual.planning import propose_close
from strata_tui.writing.diff import added_blocks
from strata_tui.writing.privacy import published

# A shorter line could be in a note by chance.
_FEWEST_WORDS = 4


def withhold_personal(close: Close) -> None:
    """Untick such entries, once: if the person ticks one again, it stays."""
    entries = [entry for entry in _personal_entries(close) if entry not in close.withheld]
    if not entries:
        return
    plan = propose_close(close).plan()
    shared = published(close.library.workspace, plan)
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
