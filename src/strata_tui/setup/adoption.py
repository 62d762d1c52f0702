"""Starting a system's layout in a project, and settling who keeps the notes there."""

from __future__ import annotations

import json

from strata_tui.claude.json_text import with_value
from strata_tui.claude.paths import auto_memory_is_off, memory_folder
from strata_tui.claude.settings import NO, read_settings
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Kind
from strata_tui.setup.settings_file import SettingsFile
from strata_tui.setup.settings_text import values_in, with_key, without_key
from strata_tui.systems.base import Role, System
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose

_SWITCH, _VARIABLE = "autoMemoryEnabled", "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


def system_named(loader: MemoryLoader, name: str) -> System:
    known = {system.name: system for system in loader.systems.adoptable}
    if name.lower() not in known:
        raise BadInputError(f"{name} cannot be adopted (known: {', '.join(known)})")
    return known[name.lower()]


def propose_adoption(
    loader: MemoryLoader, system: System, claude_keeps_notes: bool, share: bool = False
) -> Proposal:
    """Files that exist stay as they are, so adopting again only changes who keeps the notes."""
    workspace, systems = loader.workspace, loader.systems

    def build(edits: Edits) -> None:
        system.start_layout(edits, share or workspace.config.share_with_team)
        keeper = systems.builtin if claude_keeps_notes else system
        systems.choose_note_keeper(edits, keeper)
        _switch_auto_memory(loader, edits, claude_keeps_notes)
        if not (keeper.is_builtin or keeper.takes(Role.NOTES)):
            edits.notice(
                f"{system.label} has no place for a note of its own, so those go to "
                f"{systems.note_keeper_for(system).label}"
            )
        else:
            where = "Claude's auto memory" if claude_keeps_notes else system.label
            edits.notice(f"New notes go to {where}")
        for notice in _about_closes(loader, system):
            edits.notice(notice)

    return propose(f"Adopt {system.label}", build)


def _about_closes(loader: MemoryLoader, system: System) -> list[str]:
    keepers, workspace = loader.systems.keepers(Role.SESSIONS), loader.workspace
    if workspace.config.write_to:
        path = workspace.label(workspace.places.config_file)
        return [f"No close writes to it until write_to in {path} names it"] * (
            system not in keepers
        )
    others = (each for each in keepers if each is not system and each.in_use())
    return [f"{each.label} is in use here too, so a close writes to both" for each in others]


def _switch_auto_memory(loader: MemoryLoader, edits: Edits, is_on: bool) -> None:
    workspace = loader.workspace
    is_off_by = auto_memory_is_off(workspace)
    if is_on != bool(is_off_by):
        return
    if stronger := _overruled_by(workspace, is_off_by):
        edits.notice(f"Claude's auto memory stays {'off' if is_on else 'on'}: {stronger} says so")
        return
    file = SettingsFile(workspace, edits, for_project=True)
    before, others = file.begin(), read_settings(workspace).heeded
    below = read_settings(workspace).find(_SWITCH, among=(o for o in others if o[0] != file.path))
    if _SWITCH not in values_in(file.text):
        before.added.append(_SWITCH)
        file.write(before, with_key(file.text, _SWITCH, is_on, before.empties))
    elif _SWITCH in before.added and is_on == (not below or below[1]):
        before.added = [each for each in before.added if each != _SWITCH]
        file.put_back(before, without_key(file.text, _SWITCH, before.empties))
    else:
        edits.write(file.path, with_value(file.text, [_SWITCH], json.dumps(is_on)))
    folder = memory_folder(workspace)
    notes = [n for n in loader.load().of(Kind.NOTE) if folder in n.path.parents and not n.retired]
    if notes and not is_on:
        edits.notice(
            f"Claude Code will no longer load its index of {count(len(notes), 'note')} here. "
            "The files stay, and search finds them"
        )


def _overruled_by(workspace: Workspace, is_off_by: str) -> str:
    """A variable or an organisation's file, against which a project's setting does nothing."""
    settings = read_settings(workspace)
    if is_off_by in (_VARIABLE, settings.files_switched_off_by) and is_off_by:
        return is_off_by
    if settings.variable(_VARIABLE) in NO:
        return _VARIABLE
    managed = settings.find(_SWITCH, among=settings.managed)
    return str(managed[0]) if managed else ""
