"""Writing what outlasts a session: facts, notes and dead ends, in a close or one at a time."""

from __future__ import annotations

from datetime import date

from strata_tui.documents.text import clip, fold, one_line
from strata_tui.errors import BadInputError
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.ritual.duplicates import already_held, holds
from strata_tui.ritual.notes import Shelf
from strata_tui.scan import mask_secrets
from strata_tui.systems.base import Role
from strata_tui.systems.library import Library
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose


def keep_lasting(
    library: Library, edits: Edits, memory: Memory, draft: Draft, day: date, share: bool
) -> None:
    """Plan a Draft's facts, notes and dead ends, without those that memory holds already."""
    systems, held = library.systems, already_held(memory, draft.entries)
    # The same fact on another day is kept: that is how a pattern shows.
    known = {fold(item.title) for item in memory.of(Kind.FACT) if item.date == day}
    if facts := [fact for fact in draft.sentences(Part.FACTS) if fold(fact) not in known]:
        systems.keeper(Role.FACTS).keep_facts(edits, facts, day)
    shelf = Shelf(library, memory)
    for entry in (entry for entry in draft.ticked(Part.NOTES) if entry not in held):
        note = shelf.note(entry, day, draft.id)
        if not (note.into and holds(note.into, entry)):
            with edits.group(f"note: {entry.text}", optional=True):
                systems.keeper(Role.NOTES).keep_note(edits, note, memory)
    if dead_ends := [entry for entry in draft.ticked(Part.DEAD_ENDS) if entry not in held]:
        with edits.group("graveyard", optional=True):
            systems.keeper(Role.DEAD_ENDS).keep_dead_ends(edits, dead_ends, day, share)


def propose_entry(library: Library, entry: Entry, share: bool = False) -> Proposal:
    """Keep one fact, note or dead end, dated today."""
    entry.text = one_line(entry.text)
    if not entry.text:
        raise BadInputError("there is no text to keep")
    workspace = library.workspace
    verb = {Part.FACTS: "Remember", Part.DEAD_ENDS: "Bury"}.get(entry.part, "Note")

    def build(edits: Edits) -> None:
        shared = share or workspace.config.share_with_team
        keep_lasting(
            library, edits, library.load(), Draft(entries=[entry]), workspace.today, shared
        )

    return propose(f"{verb}: {clip(mask_secrets(entry.text), 60)}", build)


def propose_revival(library: Library, dead_end: Item, why: str) -> Proposal:
    """Record that a dead end works after all."""
    keeper = library.systems.keeper(Role.DEAD_ENDS)
    title = f"Revive: {clip(mask_secrets(dead_end.title), 60)}"
    return propose(title, lambda edits: keeper.revive(edits, dead_end, why))
