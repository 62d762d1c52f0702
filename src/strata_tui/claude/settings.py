"""The few settings of Claude Code that decide where memory is."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.host.files import read_document
from strata_tui.host.workspace import Workspace


class Settings(Struct, frozen=True):
    """The files that parse, strongest first, and those that do not."""

    layers: tuple[tuple[Path, dict[str, Any]], ...]
    errors: tuple[UnreadableError, ...]

    def find(self, key: str) -> tuple[Path, Any] | None:
        """A key's value, and the file that decides it."""
        return next(((path, values[key]) for path, values in self.layers if key in values), None)

    @property
    def hooks_disabled_by(self) -> Path | None:
        """The file that switches all hooks off, if one does."""
        found = self.find("disableAllHooks")
        return found[0] if found and found[1] is True else None

    def enables_plugin(self, *names: str) -> bool:
        """Whether a plugin of one of these names is on, from any marketplace."""
        decided: dict[str, object] = {}
        for _, values in reversed(self.layers):
            if isinstance(plugins := values.get("enabledPlugins"), dict):
                decided |= plugins
        return any(on is True and key.split("@")[0].lower() in names for key, on in decided.items())


def read_settings(workspace: Workspace) -> Settings:
    """The settings that a session started here would have."""
    project = workspace.project
    paths = [
        *(
            up / ".claude/settings.local.json"
            for up in (project.launch, project.root, project.main)
        ),
        project.launch / ".claude/settings.json",
        workspace.places.claude / "settings.json",
    ]
    layers, errors = [], []
    for path in dict.fromkeys(paths):
        try:
            layers.append((path, _read_object(path)))
        except UnreadableError as error:
            errors.append(error)
    return Settings(tuple(layers), tuple(errors))


def _read_object(path: Path) -> dict[str, Any]:
    document = read_document(path)
    try:
        value = json.loads(document.text) if document and document.text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise UnreadableError(path, f"not JSON, so Claude Code ignores it: {error}") from error
    if not isinstance(value, dict):
        raise UnreadableError(path, "not a JSON object, so Claude Code ignores it")
    return value
