"""What the vault's keys lead to, for one note or the ticked ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from rich.cells import cell_len
from rich.text import Text

from strata_tui.documents.text import clip, count
from strata_tui.memory.titles import title_of
from strata_tui.model.item import Item, Kind
from strata_tui.notes import curate
from strata_tui.notes.likeness import most_alike_first
from strata_tui.notes.lookup import known_projects
from strata_tui.notes.moving import Place, Reach, categories_for, propose_moving
from strata_tui.ui.dialogs.picker import Picker
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Field
from strata_tui.ui.flows.asking import ask_then_preview
from strata_tui.ui.shell import Shell
from strata_tui.ui.styles import apart, plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.rows import Row
from strata_tui.writing.proposal import Proposal

T = TypeVar("T")
# A narrow picker's title still has room for the word after it.
_LONGEST_NAME = 24
# A place, and whether git may publish what goes there.
_Move = tuple[Place, bool]


class NoteFlows:
    """Each ends in a diff. `written` is called after the person's yes."""

    def __init__(
        self, shell: Shell, view: View, notes: Sequence[Item], written: Callable[[], object]
    ) -> None:
        self._shell, self._loader, self._view = shell, shell.loader, view
        self._notes, self._written = notes, written
        self._name = count(len(notes), "note") if notes[1:] else title_of(notes[0], view.graph)

    def _preview(self, proposal: Proposal) -> None:
        preview(self._shell, proposal, self._written)

    def forget(self) -> None:
        self._preview(curate.propose_forgetting(self._loader, self._notes))

    def rename(self) -> None:
        ask_then_preview(
            self._shell,
            "Rename",
            [Field("title", "Title", self._name, is_required=True)],
            lambda answers: curate.propose_renaming(self._loader, self._notes[0], answers["title"]),
            self._written,
        )

    def tag(self) -> None:
        """The box holds the tags that all of the notes have. One taken out of it is removed."""
        shared = [tag for tag in self._notes[0].tags if all(tag in n.tags for n in self._notes)]

        def proposal_for(answers: dict[str, str]) -> Proposal:
            typed = [tag.strip() for tag in answers["tags"].split(",")]
            added, removed = [t for t in typed if t not in shared], set(shared) - set(typed)
            return curate.propose_tagging(self._loader, self._notes, added, list(removed))

        field = Field("tags", "Tags, with commas between", "".join(f"{tag}, " for tag in shared))
        ask_then_preview(self._shell, f"Tag: {self._name}", [field], proposal_for, self._written)

    def move(self) -> None:
        def chosen(move: _Move | None) -> None:
            if move:
                self._preview(propose_moving(self._loader, self._notes, *move))

        self._pick("Move {} to…", self._places(), chosen)

    def _places(self) -> Iterator[tuple[_Move, str, str]]:
        workspace, notes = self._loader.workspace, self._notes
        for category in categories_for(self._loader, notes):
            if any(note.category != category for note in notes):
                yield (category, False), category.capitalize(), "category"
        yield (Reach.RULE, False), "A rule", "of this project"
        yield (Reach.RULE, True), "A shared rule", "git may publish it"
        yield (Reach.GLOBAL_RULE, False), "A rule for all projects", ""
        if any(note.project for note in notes):
            yield (Reach.ALL_PROJECTS, False), "All projects", ""
        are_ours = all(n.project and workspace.owns(n.project, n.project_path) for n in notes)
        for path in known_projects(workspace, self._view.overview.memory):
            if not (are_ours and path == workspace.project.private_root):
                yield (path, False), path.name, f"project {workspace.places.abbreviate(path)}"

    def merge(self) -> None:
        self._pick_other("Merge {} into…", curate.propose_merging)

    def supersede(self) -> None:
        self._pick_other("Supersede {} by…", curate.propose_superseding)

    def _pick_other(self, title: str, propose: Callable[..., Proposal]) -> None:
        def chosen(other: Item | None) -> None:
            if other:
                self._preview(propose(self._loader, self._notes, other))

        self._pick(title, self._others(), chosen)

    def _others(self) -> Iterator[tuple[Item, str, str]]:
        """Of several ticked notes, one may be the one that stays. Then come the most alike."""
        notes, own = self._notes, {note.path for note in self._notes}
        live = (note for note in self._view.overview.memory.newest(Kind.NOTE) if not note.retired)
        others = [note for note in live if notes[1:] or note.path not in own]
        others.sort(key=lambda note: note.system != notes[0].system)
        for note in sorted(most_alike_first(others, notes), key=lambda note: note.path not in own):
            remark = "ticked" if note.path in own else note.path.name
            yield note, title_of(note, self._view.graph), remark

    def _pick(
        self, title: str, options: Iterator[tuple[T, str, str]], chosen: Callable[[T | None], None]
    ) -> None:
        """The options are drawn on the picker's thread."""

        def rows() -> list[tuple[Row, str]]:
            return [
                (Row(str(number), partial(_option_text, name, remark), value), f"{name} {remark}")
                for number, (value, name, remark) in enumerate(options)
            ]

        name = f"“{clip(self._name, _LONGEST_NAME)}”" if len(self._notes) == 1 else self._name
        self._shell.push_screen(Picker[T](title.format(name), rows), chosen)


def _option_text(name: str, remark: str, width: int) -> Text:
    fits = cell_len(name) + cell_len(remark) + 2 <= width
    return apart(plain(name), plain(remark, "muted"), width) if fits else plain(name)
