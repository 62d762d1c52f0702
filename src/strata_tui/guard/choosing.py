"""Which optional guards are in force, worked out ahead for `guard/chosen.py`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.behaviours import GUARDS
from strata_tui.scan import mask_secrets


def chosen_guards(loader: MemoryLoader) -> dict[str, Any]:
    """As JSON. Empty if nothing is chosen, so that the hook loads nothing for it."""
    workspace, config = loader.workspace, loader.workspace.config
    if not config.guards and not config.commit_reminder:
        return {}
    needs_git = "git" in config.guards or config.commit_reminder
    return {
        "decisions": {name: GUARDS[name].decision for name in config.guards},
        "left_to_plugins": list(left_to_plugins(loader)),
        "reminds": config.commit_reminder,
        "aliases": _git_aliases(workspace) if needs_git else {},
        "config": workspace.places.abbreviate(workspace.places.config_file),
    }


def left_to_plugins(loader: MemoryLoader) -> dict[str, str]:
    """The behaviours for which ours stand down in Claude Code, each with who performs it."""
    return {name: system.label for system in loader.systems for name in system.own_guards()}


def git_settings_files(workspace: Workspace) -> list[Path]:
    """Where an alias may be written next."""
    places, common = workspace.places, workspace.project.common_dir
    own = [places.home / ".gitconfig", places.config_file.parents[1] / "git/config"]
    return [*own, common / "config"] if common else own


def _git_aliases(workspace: Workspace) -> dict[str, str]:
    listed = workspace.git.run("config", "-z", "--get-regexp", r"^alias\.") or ""
    rows = (row.removeprefix("alias.").partition("\n") for row in listed.split("\0") if row)
    return {name: mask_secrets(meaning) for name, _, meaning in rows}
