"""From a reviewed Harvest to one change: notes, dead ends and preferences, each with its date."""

from __future__ import annotations

from msgspec.structs import replace

from strata_tui.documents.text import count
from strata_tui.harvest.gathering import Harvest
from strata_tui.model.draft import Draft, Part
from strata_tui.notes.add import keep_lasting
from strata_tui.notes.from_draft import proposed_notes
from strata_tui.sessions.closed import Mark, add_mark, entry_digest
from strata_tui.systems.base import Role
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose


def propose_harvest(harvest: Harvest) -> Proposal:
    """Its mark closes no session. It only keeps the same finds from being offered again."""
    loader, workspace = harvest.loader, harvest.loader.workspace
    crops = [harvest.crops[key] for key in harvest.draft.sessions]

    def build(edits: Edits) -> None:
        memory, draft = loader.load(), harvest.draft
        notes = proposed_notes(loader, memory, draft)
        # A fact's note is enough: as a dated line it would pass for that day's news.
        kept = [*notes, *(entry for entry in draft.entries if entry.part is not Part.FACTS)]
        for crop in reversed(crops):
            own = Draft(draft.id, entries=[e for e in kept if e.session == crop.unclosed.id])
            if not own.is_empty:
                keep_lasting(loader, edits, memory, own, crop.day, harvest.share)
            if preferences := own.for_profile:
                keeper = loader.systems.keeper(Role.PREFERENCES)
                keeper.keep_preferences(edits, preferences, crop.day, harvest.share)
        if crops:
            now = workspace.now()
            read = {p.id: p.session.size for crop in crops for p in crop.unclosed.earlier}
            read |= {crop.unclosed.id: crop.end for crop in crops}
            found = {entry_digest(entry) for crop in crops for entry in crop.entries}
            fit = (entry for entry in draft.entries if entry.ticked or entry in harvest.minor)
            declined = found - set(map(entry_digest, fit))
            root = str(workspace.project.root)
            add_mark(
                workspace, edits, Mark(root, now, now, distilled=read, declined=sorted(declined))
            )

    proposal = propose(f"Harvest {count(len(crops), 'session')}", build)
    return replace(proposal, allowed=harvest.allowed)
