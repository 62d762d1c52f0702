"""The person's answer to what a model proposed: into memory, or declined."""

from __future__ import annotations

from collections.abc import Sequence

from strata_tui.errors import ConflictError
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Draft, Entry
from strata_tui.model.memory import Memory
from strata_tui.notes.add import keep_lasting
from strata_tui.notes.from_draft import proposed_notes
from strata_tui.sessions.suggestions import Suggestion, settle, still_waiting
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose, titled


def accept(
    loader: MemoryLoader,
    edits: Edits,
    memory: Memory,
    suggestion: Suggestion,
    share: bool,
    beside: Sequence[Entry] = (),
) -> None:
    """Plan it. `beside` are the entries that the same change writes, which may say it already."""
    entry, before = suggestion.entry, edits.plan()
    if not any(e.identity == entry.identity and entry.details == e.details for e in beside):
        draft = Draft(entries=[entry])
        # A fact's line has no room for cues, so a note keeps them, as in any Draft.
        draft.entries += proposed_notes(loader, memory, draft, is_supplied=True)
        keep_lasting(loader, edits, memory, draft, loader.workspace.today, share)
    after = edits.plan()
    # If the person unticks all its files in the diff, it goes on waiting.
    if after.changes != before.changes or after.unticked == before.unticked:
        settle(loader.workspace, edits, suggestion.name, is_written=True)


def propose_accepting(loader: MemoryLoader, suggestion: Suggestion) -> Proposal:
    workspace = loader.workspace
    suggestion.entry.ticked = True

    def build(edits: Edits) -> None:
        _refuse_if_settled(workspace, suggestion)
        accept(loader, edits, loader.load(), suggestion, workspace.config.share_with_team)

    return propose(titled("Accept", suggestion.entry.text), build)


def propose_declining(workspace: Workspace, suggestion: Suggestion) -> Proposal:
    def build(edits: Edits) -> None:
        _refuse_if_settled(workspace, suggestion)
        settle(workspace, edits, suggestion.name, is_written=False)

    return propose(titled("Decline", suggestion.entry.text), build)


def _refuse_if_settled(workspace: Workspace, suggestion: Suggestion) -> None:
    if not still_waiting(workspace, [suggestion]):
        raise ConflictError("that proposal was accepted or declined meanwhile")
