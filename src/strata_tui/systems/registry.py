"""The known systems, and which of them keeps what."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.errors import BadInputError
from strata_tui.host.project import superproject_of
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item
from strata_tui.store.state import files_of
from strata_tui.store.table import NOTE_KEEPER
from strata_tui.systems.arckit.system import ArcKit
from strata_tui.systems.base import Role, System
from strata_tui.systems.graveyard import Graveyard
from strata_tui.systems.handmade.system import Handmade
from strata_tui.systems.katra.system import Katra
from strata_tui.systems.memento.system import Memento
from strata_tui.systems.memory_kit.system import MemoryKit
from strata_tui.systems.native.system import ClaudeCode, OtherAutoMemory
from strata_tui.systems.stratavarious.system import StrataVarious
from strata_tui.systems.superproject import Superproject
from strata_tui.writing.edits import Edits

# Earlier systems win: a file that two could read, and a role that two could take.
KNOWN: tuple[type[System], ...] = (
    Katra,
    ArcKit,
    Handmade,
    Memento,
    MemoryKit,
    StrataVarious,
    Graveyard,
    ClaudeCode,
)


class _NoteKeeper(Struct):
    system: str


class Systems:
    """Every known system, set up for one project."""

    def __init__(self, workspace: Workspace) -> None:
        workspace.fence()
        self._by_name = {known.name: known(workspace) for known in KNOWN}
        if parent := superproject_of(workspace.project):
            around = replace(workspace, project=parent)
            around.fence()
            self._by_name[Superproject.name] = Superproject(workspace, [k(around) for k in KNOWN])
        self._configured = [name.lower() for name in workspace.config.write_to]
        self._note_keeper = files_of(NOTE_KEEPER, workspace)
        self.other_projects: System = OtherAutoMemory(workspace)
        self.builtin = next(system for system in self if system.is_builtin)
        able = [system.name for system in self if Role.SESSIONS in system.roles]
        for name in self._configured:
            if name not in able:
                raise BadInputError(
                    f"{workspace.places.config_file}: write_to names {name!r} "
                    f"(known: {', '.join(able)})"
                )

    def __iter__(self) -> Iterator[System]:
        return iter(self._by_name.values())

    def of(self, item: Item) -> System:
        """The system that read an item."""
        return self._by_name[item.system]

    @property
    def adoptable(self) -> list[System]:
        """Those whose layout can be started in a project, the default first."""
        return sorted((s for s in self if s.layout), key=lambda system: not system.is_default)

    def choose_note_keeper(self, edits: Edits, system: System) -> None:
        """Plan that new notes go to one system, or to the agent's own memory."""
        edits.keep(self._note_keeper, _NoteKeeper(system.name))

    @property
    def chosen_note_keeper(self) -> System | None:
        """The person's answer at an adoption, for as long as that system is there."""
        held = self._note_keeper.read_if_sound(_NoteKeeper)
        chosen = self._by_name.get(held.system) if held else None
        return chosen if chosen and (chosen.is_builtin or chosen.in_use()) else None

    def keepers(self, role: Role) -> list[System]:
        """For notes, the one that the person chose, if it has a place for them."""
        chosen = self.chosen_note_keeper if role is Role.NOTES else None
        if chosen and (chosen.is_builtin or chosen.takes(role)):
            return [chosen]
        return self.usual_keepers(role)

    def usual_keepers(self, role: Role) -> list[System]:
        """The systems in use, or named in the config, that take a role; else the default one."""
        able = [system for system in self if system.takes(role)]
        if self._configured:
            chosen = [system for system in able if system.name in self._configured]
        else:
            chosen = [system for system in able if system.in_use()]
        return chosen or [system for system in able if system.is_default][:1]

    def note_keeper_for(self, system: System) -> System:
        """Who gets the notes of a system once it is adopted: not all have a place for them."""
        return system if system.takes(Role.NOTES) else self.usual_keepers(Role.NOTES)[0]

    def keeper(self, role: Role) -> System:
        """The one system for what is written only once."""
        return self.keepers(role)[0]
