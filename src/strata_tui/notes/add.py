"""Adding facts, notes and dead ends to memory, without those that it holds already."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date

from msgspec.structs import replace

from strata_tui.documents.frontmatter import body_of
from strata_tui.documents.sameness import contains, wording
from strata_tui.documents.text import inert_block, one_line
from strata_tui.errors import BadInputError, UnreadableError
from strata_tui.inbox.own_edits import accept_own_edits
from strata_tui.memory.loader import MemoryLoader, text_of
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import DeadEndInfo, Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.notes.from_draft import NoteMatcher
from strata_tui.systems.base import Role
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose, titled


def keep_lasting(
    loader: MemoryLoader, edits: Edits, memory: Memory, draft: Draft, day: date, share: bool
) -> None:
    """Plan a Draft's facts, notes and dead ends, without those that memory holds already."""
    systems, held = loader.systems, already_held(memory, draft.entries)
    # The same fact on another day is kept: that is how a pattern shows.
    known = {wording(item.title) for item in memory.of(Kind.FACT) if item.date == day}
    if facts := [fact for fact in draft.sentences(Part.FACTS) if wording(fact) not in known]:
        systems.keeper(Role.FACTS).keep_facts(edits, facts, day, share)
    matcher, keeper = NoteMatcher(loader, memory), systems.keeper(Role.NOTES)
    for entry in draft.ticked(Part.NOTES):
        note = replace(matcher.note(entry, day, draft.id), share=share)
        same = held.get(entry) or (note.into if note.into and holds(note.into, entry) else None)
        if same is None:
            with edits.group(f"note: {entry.text}", optional=True):
                keeper.keep_note(edits, note, memory)
        elif note.supersedes and note.supersedes.path != same.path:
            with edits.group(f"note: {entry.text}", optional=True):
                keeper.supersede(edits, note.supersedes, same.path, day)
    if keeper.is_builtin:
        accept_own_edits(loader, edits, "written by you")
    if dead_ends := [entry for entry in draft.ticked(Part.DEAD_ENDS) if entry not in held]:
        with edits.group("graveyard", optional=True):
            systems.keeper(Role.DEAD_ENDS).keep_dead_ends(edits, dead_ends, day, share)


def propose_entry(loader: MemoryLoader, entry: Entry, share: bool = False) -> Proposal:
    """Keep one fact, note or dead end, dated today."""
    entry.text = one_line(entry.text)
    if not entry.text:
        raise BadInputError("there is no text to keep")
    workspace = loader.workspace
    verb = {Part.FACTS: "Remember", Part.DEAD_ENDS: "Bury"}.get(entry.part, "Note")

    def build(edits: Edits) -> None:
        shared = share or workspace.config.share_with_team
        keep_lasting(loader, edits, loader.load(), Draft(entries=[entry]), workspace.today, shared)

    return propose(titled(verb, entry.text), build)


def propose_revival(loader: MemoryLoader, dead_end: Item, why: str) -> Proposal:
    """Record that a dead end works after all."""
    keeper = loader.systems.keeper(Role.DEAD_ENDS)
    title = titled("Revive", dead_end.title)
    return propose(title, lambda edits: keeper.revive(edits, dead_end, why))


def already_held(memory: Memory, entries: Iterable[Entry]) -> dict[Entry, Item]:
    """Each note or dead end that would add nothing, with the item that holds it."""
    kinds = {Part.NOTES: Kind.NOTE, Part.DEAD_ENDS: Kind.DEAD_END}
    wanted = [entry for entry in entries if entry.part in kinds]
    by_title: dict[tuple[Kind, str], list[Item]] = {}
    for item in memory.of(*{kinds[entry.part] for entry in wanted}):
        if not item.retired:
            by_title.setdefault((item.kind, wording(item.title)), []).append(item)
    return {
        entry: item
        for entry in wanted
        for item in by_title.get((kinds[entry.part], wording(entry.text)), ())
        if holds(item, entry)
    }


def holds(item: Item, entry: Entry) -> bool:
    """Whether an item says all that a note or a dead end does. Cues say nothing."""
    if entry.part is Part.DEAD_ENDS:
        info = item.about(DeadEndInfo)
        texts = (name for name in entry.details if name not in ("triggers", "cues"))
        return set(entry.listed("triggers")) <= set(info.triggers) and all(
            contains(getattr(info, name, ""), one_line(entry.detail(name))) for name in texts
        )
    try:
        return contains(body_of(text_of(item)), inert_block(entry.detail("body") or entry.text))
    except UnreadableError:
        return False
