"""Moving notes to another category, another project, all projects, or a rule."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from msgspec.structs import replace

from strata_tui.errors import BadInputError
from strata_tui.host.project import find_project
from strata_tui.inbox.own_edits import accept_own_edits
from strata_tui.memory.links import space_of
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import CATEGORIES
from strata_tui.model.item import Item, NoteInfo
from strata_tui.notes.additions import text_below
from strata_tui.notes.curation import Curation, propose_curation, refuse_retired, unwritable
from strata_tui.notes.mutes import carry_mutes
from strata_tui.notes.relinking import Destination
from strata_tui.systems.base import Note, Role
from strata_tui.writing.proposal import Proposal


class Reach(StrEnum):
    """The places that are no category and no project. The values are public."""

    ALL_PROJECTS = "all"
    RULE = "rule"
    GLOBAL_RULE = "global-rule"


# A string is a category, and a path a project's folder.
Place = Reach | Path | str


def categories_for(loader: MemoryLoader, notes: Sequence[Item]) -> list[str]:
    """Those that all of the notes can have."""
    forms = (loader.systems.of(note).format_of(note) for note in notes)
    lists = [form.categories if form else () for form in forms]
    return [name for name in lists[0] if all(name in each for each in lists)]


def propose_moving(
    loader: MemoryLoader, notes: Sequence[Item], place: Place, share: bool = False
) -> Proposal:
    """With `share`, git may publish the files that this makes."""
    other = loader
    if isinstance(place, Path):
        project = find_project(place)
        if project.main != loader.workspace.project.main:
            other = MemoryLoader(replace(loader.workspace, project=project))

    def move(curation: Curation, own: list[Item]) -> None:
        refuse_retired(*own)
        moving = _Moving(curation, other, share)
        for note in own:
            moving.choose(note, place)
        moving.apply()
        if other is not loader:
            carry_mutes(loader.workspace, curation.edits, other.workspace)
            accept_own_edits(other, curation.edits, "moved here by you")

    return propose_curation(loader, "Move", notes, move)


class _Moving:
    """Every place is chosen before a link is touched, since the notes may link to each other."""

    def __init__(self, curation: Curation, other: MemoryLoader, share: bool) -> None:
        self._curation = curation
        self._edits = curation.edits
        self._other = other
        self._share = share
        self._goes: dict[Item, Destination] = {}
        self._places: dict[Item, Place] = {}

    def choose(self, note: Item, place: Place) -> None:
        if place is Reach.RULE or place is Reach.GLOBAL_RULE:
            where: Destination | None = self._as_rule(note, place is Reach.GLOBAL_RULE)
        elif place is Reach.ALL_PROJECTS or isinstance(place, Path):
            where = self._in_project(note, place is Reach.ALL_PROJECTS)
        else:
            where = self._in_category(note, place)
        if where:
            self._goes[note], self._places[note] = where, place

    def _in_category(self, note: Item, category: str) -> Destination | None:
        curation, form = self._curation, self._curation.format_of(note)
        if category not in form.categories:
            known = ", ".join(form.categories) or "none"
            raise BadInputError(f"{note.path.name} cannot be a {category}; its categories: {known}")
        if category == note.category:
            return None
        path, text = form.recategorised(note, self._edits.read(note.path), category)
        if curation.read_back(note, text).category != category:
            raise unwritable(note)
        keeps_row = not form.is_listed_by_category
        return Destination(curation.free_path(note, path), space_of(note), True, keeps_row)

    def _in_project(self, note: Item, for_all: bool) -> Destination | None:
        curation, other = self._curation, self._other
        is_ours = other is curation.loader and note in curation.memory.items
        is_there_already = not note.project if for_all else is_ours and note.project
        if is_there_already:
            return None
        form = other.systems.of(note).format_of(note)
        folder = form.folder_for(note, for_all) if form else None
        if form is None or folder is None:
            return self._as_rule(note, True) if for_all else self._as_new_note(note)
        if for_all and (agent := note.origin.subagent):
            self._edits.notice(f"{agent} reads it only if its definition says memory: user")
        path = curation.free_path(note, folder / note.path.name)
        stays_in_reach = form.is_shared_by_projects or other is curation.loader
        space = space_of(note) if stays_in_reach else str(folder)
        return Destination(path, space, is_moved=True, keeps_row=False)

    def _as_rule(self, note: Item, for_all: bool) -> Destination:
        keeper = self._curation.loader.systems.keeper(Role.RULES)
        # `apply` hides it from git, if the note was hidden.
        path = keeper.keep_rule(self._edits, replace(self._content(note), share=True), for_all)
        where = "every project" if for_all else "this project"
        self._edits.notice(f"A rule is loaded whole, in every session of {where}")
        if self._curation.loader.authorship.is_repositorys(note):
            self._edits.notice(f"{note.path.name} came with the repository: somebody else wrote it")
        return Destination(path, str(path.parent), keeps_row=False)

    def _as_new_note(self, note: Item) -> Destination:
        """The other project does not use the note's system."""
        keeper = self._other.systems.keeper(Role.NOTES)
        content = self._content(note)
        content = replace(content, day=note.date or content.day)
        path = keeper.keep_note(self._edits, content, self._other.load())
        return Destination(path, str(path.parent), keeps_row=False)

    def _content(self, note: Item) -> Note:
        info = note.about(NoteInfo)
        title = self._curation.title_of(note)
        return Note(
            title,
            text_below(title, self._edits.read(note.path)) or info.description,
            note.category if note.category in CATEGORIES else "convention",
            note.tags,
            self._curation.loader.workspace.today,
            cues=info.cues,
            origin_session=info.origin_session,
            origin_turn=info.origin_turn,
        )

    def apply(self) -> None:
        curation, edits = self._curation, self._edits
        relinking = curation.retiring.follow(self._goes)
        for note, where in self._goes.items():
            if where.path != note.path:
                curation.guard_privacy(note, where.path, self._share)
            if where.is_moved:
                self._move(note, where, relinking.hints.get(note.path, ""))
            else:
                edits.write(where.path, relinking.relinked(note, where, edits.read(where.path)))
                curation.retiring.put_away(note)

    def _move(self, note: Item, where: Destination, hint: str) -> None:
        curation, edits, place = self._curation, self._edits, self._places[note]
        form = self._other.systems.of(note).format_of(note) or curation.format_of(note)
        text, for_all = edits.read(note.path), place is Reach.ALL_PROJECTS
        if for_all or isinstance(place, Path):
            text = form.adopted(text, for_all)
        else:
            text = form.recategorised(note, text, place)[1]
        if where.path != note.path:
            edits.move(note.path, where.path)
        if text != edits.read(where.path):
            edits.write(where.path, text)
        if not where.keeps_row:
            moved = curation.read_back(note, text)
            info = moved.about(NoteInfo)
            info = replace(info, description=hint or info.description)
            listed = replace(moved, path=where.path, title=curation.title_of(note), info=info)
            curation.list_in_index(listed, self._other)
