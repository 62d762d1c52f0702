"""The few settings of Claude Code that decide what loads, where memory is and whether hooks run."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from strata_tui.claude.client_state import read_client_state
from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in, read_document
from strata_tui.host.places import Places
from strata_tui.host.workspace import Workspace

Layer = tuple[Path, dict[str, Any]]

YES, NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")
_LOCAL = ".claude/settings.local.json"
# The client checks every key that it knows. We can check those that we read.
_TYPES: dict[str, Any] = {
    "autoMemoryDirectory": str | None,
    "autoMemoryEnabled": bool,
    "claudeMd": str,
    "claudeMdExcludes": list[str],
    "disableAllHooks": bool,
    "enabledPlugins": dict[str, bool | list[str]],
    "env": dict,
    "pluginConfigs": dict,
}


class Settings(Struct, frozen=True):
    """The settings files, strongest first."""

    places: Places
    # All that parse, whether or not the client heeds them.
    layers: tuple[Layer, ...]
    errors: tuple[UnreadableError, ...]
    # Those that it heeds: the organisation's, then the project's and the user's.
    managed: tuple[Layer, ...]
    unmanaged: tuple[Layer, ...]

    @property
    def heeded(self) -> tuple[Layer, ...]:
        """The files whose values count."""
        return (*self.managed, *self.unmanaged)

    @property
    def machine_wide(self) -> tuple[Layer, ...]:
        """The files that count for what no repository may decide."""
        user = self.places.claude / "settings.json"
        return (*self.managed, *(layer for layer in self.unmanaged if layer[0] == user))

    def find(self, *keys: str, among: Iterable[Layer] | None = None) -> tuple[Path, Any] | None:
        """The value under a key, or under nested keys, and the file that decides it."""
        for path, values in self.heeded if among is None else among:
            value: Any = values
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                return path, value
        return None

    def variable(self, name: str, among: Iterable[Layer] | None = None) -> str:
        """A variable as a session has it, in lower case. The settings' `env` beats the shell's."""
        found = self.find("env", name, among=among)
        value = found[1] if found else read_client_state(self.places).env.get(name)
        return str(self.places.environ.get(name, "") if value is None else value).strip().lower()

    @property
    def bare_mode(self) -> str:
        """The variable that starts the client without instructions, memory and hooks, if set."""
        names = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
        return next((name for name in names if self.variable(name, self.machine_wide) in YES), "")

    @property
    def files_switched_off_by(self) -> str:
        """The variable that keeps all instructions and auto memory from loading, if set."""
        name = "CLAUDE_CODE_DISABLE_CLAUDE_MDS"
        return name if self.variable(name) in YES else self.bare_mode

    @property
    def instruction_mode(self) -> str:
        """Which of CLAUDE.md and AGENTS.md load, in the client's words."""
        plugin = "agents-md@builtin"
        if (switch := self.find("enabledPlugins", plugin)) and switch[1] is False:
            return "claude-md"
        keys = ("pluginConfigs", plugin, "options", "instructionFiles")
        found = self.find(*keys, among=self.machine_wide)
        return str(found[1]) if found else "claude-md-or-agents-md"

    def enables_plugin(self, *names: str, among: Iterable[Layer] | None = None) -> bool:
        """Whether a plugin of one of these names is on, from any marketplace."""
        decided: dict[str, object] = {}
        for _, values in self.heeded if among is None else among:
            decided = values.get("enabledPlugins", {}) | decided
        return any(on is True and key.split("@")[0].lower() in names for key, on in decided.items())


def managed_folder(places: Places) -> Path:
    """Where an organisation puts its settings and its CLAUDE.md."""
    is_mac = sys.platform == "darwin"
    usual = "/Library/Application Support/ClaudeCode" if is_mac else "/etc/claude-code"
    return places.named_by("STRATA_TUI_MANAGED_DIR") or Path(usual)


def managed_drop_ins(places: Places) -> Path:
    """The folder of further managed settings, of which the last by name is the strongest."""
    return managed_folder(places) / "managed-settings.d"


def read_settings(workspace: Workspace) -> Settings:
    """The settings that a session started here would have."""
    project, places = workspace.project, workspace.places
    drop_ins = managed_drop_ins(places)
    names = [name for name in names_in(drop_ins) if name.endswith(".json") and name[0] != "."]
    policies = [drop_ins / name for name in reversed(names)]
    policies.append(managed_folder(places) / "managed-settings.json")
    applying = [
        project.client_root / _LOCAL,
        project.launch / _LOCAL,
        project.launch / ".claude/settings.json",
        places.claude / "settings.json",
    ]
    layers, errors, managed, unmanaged = [], [], [], []
    # The last is where `setup --project` writes, which does not apply in every worktree.
    for path in dict.fromkeys((*policies, *applying, project.private_root / _LOCAL)):
        is_policy = path in policies
        try:
            values = _read_object(path, "does not start" if is_policy else "ignores it")
        except UnreadableError as error:
            errors.append(error)
            continue
        layers.append((path, values))
        wrong = [key for key in _TYPES if key in values and not _fits(values[key], _TYPES[key])]
        for key in wrong:
            lost = "that key" if is_policy else "the whole file"
            errors.append(
                UnreadableError(path, f"{key} has the wrong type, so Claude Code ignores {lost}")
            )
        if is_policy:
            managed.append((path, {key: values[key] for key in values if key not in wrong}))
        elif path in applying and not wrong and has_valid_period(values):
            unmanaged.append((path, values))
    return Settings(places, tuple(layers), tuple(errors), tuple(managed), tuple(unmanaged))


def has_valid_period(values: dict[str, Any]) -> bool:
    """Whether `cleanupPeriodDays`, if it is there, is a whole number of at least 1."""
    days = values.get("cleanupPeriodDays", 1)
    return type(days) in (int, float) and days >= 1 and days % 1 == 0


def _fits(value: object, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except (ValueError, RecursionError):
        return False
    return True


def _read_object(path: Path, or_else: str) -> dict[str, Any]:
    document = read_document(path)
    try:
        value = json.loads(document.text) if document and document.text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise UnreadableError(path, f"not JSON, so Claude Code {or_else}: {error}") from error
    if not isinstance(value, dict):
        raise UnreadableError(path, f"not a JSON object, so Claude Code {or_else}")
    return value
