"""Where Claude Code has put the plugins that are on in a project."""

from __future__ import annotations

from pathlib import Path

import msgspec
from msgspec import Struct

from strata_tui.claude.settings import Settings
from strata_tui.host.files import text_or_nothing
from strata_tui.host.places import Places
from strata_tui.host.project import Project


class _InstalledPlugin(Struct, rename="camel"):
    install_path: str
    project_path: str = ""


class _InstalledPlugins(Struct):
    plugins: dict[str, list[_InstalledPlugin] | _InstalledPlugin]


def plugin_list(places: Places) -> Path:
    return places.claude / "plugins/installed_plugins.json"


def plugin_folders(settings: Settings, project: Project) -> dict[str, Path]:
    """By `name@marketplace`. Empty if the client's list cannot be read."""
    text = text_or_nothing(plugin_list(settings.places))
    try:
        listed = msgspec.json.decode(text, type=_InstalledPlugins).plugins
    except (ValueError, RecursionError):
        return {}
    here, folders = {"", *map(str, (project.launch, *project.worktrees))}, dict[str, Path]()
    for key, copies in listed.items():
        switch = settings.find("enabledPlugins", key)
        for copy in copies if isinstance(copies, list) else [copies]:
            if switch and switch[1] is True and copy.project_path in here:
                folders[key] = Path(copy.install_path)
    return folders
