"""What every change that the person makes to notes has in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from strata_tui.documents.links import names_file
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError, WriteError
from strata_tui.host.files import name_key
from strata_tui.host.project import find_project
from strata_tui.inbox.own_edits import accept_own_edits
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.titles import title_of
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.notes.mutes import carry_mutes
from strata_tui.notes.retire import Retiring
from strata_tui.sessions.opened import carry_openings
from strata_tui.systems.note_format import NoteFormat
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import keep_private, would_publish
from strata_tui.writing.proposal import Proposal, propose, titled

# A note of such a name would be taken for an index, or passed over.
_RESERVED_NAMES = ("memory.md", "readme.md")


class Curation:
    """Memory as it is at the moment of planning, and the edits so far."""

    def __init__(self, loader: MemoryLoader, edits: Edits) -> None:
        self.loader, self.edits, self.memory = loader, edits, loader.load()
        self.graph = LinkGraph(loader.workspace, self.memory)
        indexes = [index for system in loader.systems for index in system.indexes()]
        self.retiring = Retiring(loader, self.graph, indexes, edits)
        self._taken: dict[str, set[str]] = {}
        # The new files of which it is settled whether git may publish them.
        self.placed: set[Path] = set()

    def current(self, note: Item) -> Item:
        """A note as it is now, if it may be changed."""
        found = self.graph.item_at(note.path)
        if found is None or found.kind is not Kind.NOTE:
            raise WriteError(f"{note.path}: the note is no longer there; nothing was written")
        self.format_of(found)
        return found

    def format_of(self, note: Item) -> NoteFormat:
        system = self.loader.systems.of(note)
        if (form := system.format_of(note)) is None:
            raise BadInputError(f"{note.path}: it is only read here ({system.label})")
        return form

    def title_of(self, note: Item) -> str:
        return title_of(note, self.graph)

    def free_path(self, note: Item, wanted: Path) -> Path:
        """Links know a note by its file name alone, so a new name is new in all its system."""
        if wanted == note.path:
            return wanted
        if note.system not in self._taken:
            own = (item for item in self.memory.everything if item.system == note.system)
            self._taken[note.system] = {name_key(item.path.name) for item in own}
        is_renamed = name_key(wanted.name) != name_key(note.path.name)
        taken = self._taken.setdefault(str(wanted.parent), set(_RESERVED_NAMES))
        names = taken | self._taken[note.system] if is_renamed else taken
        path = self.edits.free_path(wanted.parent, wanted.stem, names)
        taken.add(name_key(path.name))
        return path

    def read_back(self, note: Item, text: str) -> Item:
        """The note that a new text makes."""
        return self.loader.reread(note, text)[0]

    def list_in_index(self, note: Item, loader: MemoryLoader | None = None) -> None:
        """Give it a row in each index, of this project or another, that should have one."""
        edits, workspace = self.edits, self.loader.workspace
        for index in (loader or self.loader).systems.of(note).indexes_for(note):
            if names_file(edits.read(index.path), note.path.name):
                continue
            if note.path in edits.private and would_publish(workspace, [index.path]):
                if edits.exists(index.path) and index.path not in edits.private:
                    edits.notice(f"{index.path} is shared, so it does not list {note.path.name}")
                    continue
                self._hide(index.path)
            index.add(edits, note)

    def guard_privacy(self, note: Item, new: Path, share: bool = False) -> None:
        """What git did not publish where it was, it does not publish where it goes."""
        workspace = self.loader.workspace
        self.placed.add(new)
        if not self.may_publish(note, share) and would_publish(workspace, [new]):
            self._hide(new)
            self.edits.notice(f"{workspace.label(new)} stays out of git until you share it")

    def may_publish(self, note: Item, share: bool) -> bool:
        """A team's setting does not speak for a note about the person."""
        workspace = self.loader.workspace
        is_outside = workspace.project.worktree_of(note.path.parent) is None
        for_team = workspace.config.share_with_team and is_outside and not is_personal(note)
        return share or for_team or bool(would_publish(workspace, [note.path]))

    def _hide(self, path: Path) -> None:
        project = find_project(next(folder for folder in path.parents if folder.is_dir()))
        keep_private(replace(self.loader.workspace, project=project), self.edits, path)


def is_personal(note: Item) -> bool:
    """Whether it is about the person, and so not the team's business."""
    return note.about(NoteInfo).is_personal or note.category == "preference"


def refuse_retired(*notes: Item) -> None:
    for note in (note for note in notes if note.retired):
        raise BadInputError(f"{note.path}: it is archived or superseded already")


def unwritable(note: Item) -> WriteError:
    return WriteError(f"{note.path}: its header has a form that only an editor can change")


def propose_curation(
    loader: MemoryLoader,
    verb: str,
    notes: Sequence[Item],
    change: Callable[[Curation, list[Item]], None],
) -> Proposal:
    """One diff and one undo, which the inbox does not take for Claude's work."""
    if not notes:
        raise BadInputError(f"there is no other note to {verb.lower()}")

    def build(edits: Edits) -> None:
        curation = Curation(loader, edits)
        own = list(dict.fromkeys(map(curation.current, notes)))
        alone = titled(verb, curation.title_of(own[0]))
        edits.title = f"{verb} {count(len(own), 'note')}" if own[1:] else alone
        change(curation, own)
        for new, old in list(edits.origins.items()):
            if (note := curation.graph.item_at(old)) and new not in curation.placed:
                curation.guard_privacy(note, new)
        carry_openings(loader.workspace, edits)
        carry_mutes(loader.workspace, edits, loader.workspace)
        accept_own_edits(loader, edits, "changed by you")

    return replace(propose(verb, build), subject=notes[0].path)
