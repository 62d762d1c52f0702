"""What an agent would start of ours: each hook's line, and each entry for the server."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.claude.client_state import read_client_state
from strata_tui.claude.hook_settings import (
    PLUGIN,
    codex_hooks_file,
    handlers_in,
    our_handlers,
    plugin_file,
    running_handlers,
)
from strata_tui.claude.plugins import plugin_folders
from strata_tui.claude.settings import Settings, read_settings
from strata_tui.doctor.children import MOST_SECONDS
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.doctor.trust import (
    PLUGIN_LINE,
    is_our_launcher,
    session_variables,
    why_not_run,
    without_local_code,
)
from strata_tui.documents.json_objects import object_in
from strata_tui.errors import StrataError
from strata_tui.host.files import form_key, text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.setup.codex_config import read_toml
from strata_tui.setup.server import SERVER, server_words

SETUP, CODEX_SETUP = "run strata-tui setup", "run strata-tui setup --agent codex"
_REINSTALL = (
    f"run uv tool install --reinstall . in a clone, and claude plugin install {PLUGIN}@{PLUGIN}"
)


class Launch(Struct, frozen=True):
    """A command as the agent starts it. With a `refusal`, we do not."""

    file: str
    words: list[str]
    environ: dict[str, str]
    remedy: str
    refusal: str = ""


class HookLine(Struct, frozen=True):
    """One of our hooks. `entry` is its object in the file."""

    event: str
    matcher: str
    entry: dict[str, Any]
    launch: Launch

    @property
    def seconds(self) -> float:
        given = self.entry.get("timeout")
        return min(given, MOST_SECONDS) if isinstance(given, int | float) else MOST_SECONDS


class Installation(Struct):
    """Ours in one agent. `remarks` are what came up in looking for it."""

    agent: str
    folder: Path
    environ: dict[str, str]
    remedy: str
    hooks: list[HookLine] = []
    servers: list[Launch] = []
    remarks: list[Diagnosis] = []

    def named(self, check: str) -> str:
        return check if self.agent == "claude" else f"{self.agent} {check}"


def in_claude(workspace: Workspace) -> Installation:
    """By `setup`, by the plugin or both."""
    settings, project = read_settings(workspace), workspace.project
    environ, withheld = session_variables(workspace, settings)
    environ = without_local_code(environ | {"CLAUDE_PROJECT_DIR": str(project.launch)})
    found = Installation("claude", project.launch, environ, SETUP)
    running = {path for path, _ in running_handlers(settings)}
    for path, values in settings.heeded:
        if path in running:
            found.hooks += _hooks_in(workspace, found, path, values)
    # Of several entries under one name, the client takes the narrowest scope's.
    servers = read_client_state(workspace.places).servers
    entries = servers.get("", {}) | servers.get(form_key(str(project.client_root)), {})
    state = (
        workspace.places.named_by("CLAUDE_CONFIG_DIR") or workspace.places.home
    ) / ".claude.json"
    found.servers += _servers_in(workspace, found, state, entries)
    if plugin_file(settings):
        _add_plugin(workspace, settings, found)
    found.remarks += _shared_servers(project.launch / ".mcp.json", bool(found.servers))
    if withheld and found.hooks:
        said = f"the repository's settings set {', '.join(withheld)}, which the samples ran without"
        found.remarks.append(Diagnosis("variables", "info", said))
    return found


def in_codex(workspace: Workspace) -> Installation:
    places = workspace.places
    environ = without_local_code(places.environ)
    found = Installation("codex", workspace.project.launch, environ, CODEX_SETUP)
    hooks, config, check = codex_hooks_file(places), places.codex / "config.toml", "codex settings"
    listed, text = text_or_nothing(hooks), text_or_nothing(config)
    values = object_in(listed)
    found.hooks += _hooks_in(workspace, found, hooks, values)
    if not values and "strata" in listed:
        found.remarks.append(Diagnosis(check, "failed", f"{hooks} is not JSON", "correct it"))
    try:
        table = read_toml(config, text)
    except StrataError as error:
        if found.hooks or SERVER in text:
            found.remarks.append(Diagnosis(check, "failed", str(error), "correct it"))
        return found
    found.servers += _servers_in(workspace, found, config, table.get("mcp_servers"))
    features = table.get("features")
    if found.hooks and isinstance(features, dict) and features.get("hooks") is False:
        said = f"{config} turns hooks off"
        found.remarks.append(Diagnosis(check, "failed", said, "take that line out of [features]"))
    return found


def _hooks_in(
    workspace: Workspace, found: Installation, path: Path, values: dict[str, Any]
) -> Iterator[HookLine]:
    entries: dict[object, Any] = {route: entry for route, _, entry in handlers_in(values)}
    for handler in our_handlers(values):
        entry, label = entries[handler.route], workspace.label(path)
        if isinstance(entry.get("args"), list):
            line, words = "", [entry["command"], *map(str, entry["args"])]
        else:
            line, words = entry["command"], ["/bin/sh", "-c", entry["command"]]
        refusal = why_not_run(workspace, path, handler.program, found.environ, line)
        remedy = found.remedy + " --project" * (path.name == "settings.local.json")
        if refusal:
            refusal = f"{label} runs {line or shlex.join(words)}, and {refusal}"
            remedy = f"take that line out, and {remedy}"
        launch = Launch(label, words, found.environ, remedy, refusal)
        yield HookLine(handler.event, handler.matcher, entry, launch)


def _servers_in(
    workspace: Workspace, found: Installation, path: Path, entries: object
) -> Iterator[Launch]:
    for name, entry in entries.items() if isinstance(entries, dict) else ():
        if (words := server_words(entry)) and entry.get("enabled") is not False:
            own = entry["env"] if isinstance(entry.get("env"), dict) else {}
            environ = without_local_code(found.environ | {k: str(v) for k, v in own.items()})
            label = f"{name} in {workspace.label(path)}"
            refusal = why_not_run(workspace, path, words[:-1], environ)
            yield Launch(label, words, environ, found.remedy, refusal and f"{label}: {refusal}")


def _shared_servers(path: Path, has_another: bool) -> Iterator[Diagnosis]:
    """A repository's entry is not tried, and starts only where the person has approved it."""
    listed = object_in(text_or_nothing(path)).get("mcpServers")
    for name, entry in listed.items() if isinstance(listed, dict) else ():
        if server_words(entry):
            twice = "if you approved it, the server runs twice" * (has_another and name != SERVER)
            yield Diagnosis(
                "server", "info", f"{name} in the project's .mcp.json is not tried", twice
            )


def _add_plugin(workspace: Workspace, settings: Settings, found: Installation) -> None:
    folders = plugin_folders(settings, workspace.project)
    ours = {key: root for key, root in folders.items() if key.partition("@")[0] == PLUGIN}
    if not ours:
        said = "it is on, but not in Claude Code's list of installed plugins"
        found.remarks.append(Diagnosis("plugin", "unchecked", said, _REINSTALL))
    for key, root in ours.items():
        if not is_our_launcher(root / "launch"):
            said = f"{root / 'launch'} is missing, or is not a launcher that this version knows"
            found.remarks.append(Diagnosis("plugin", "unchecked", said, _REINSTALL))
            continue
        label, environ = f"the plugin {key}", found.environ | {"CLAUDE_PLUGIN_ROOT": str(root)}
        launch = Launch(label, ["/bin/sh", "-c", PLUGIN_LINE], environ, _REINSTALL)
        for route, matcher, entry in handlers_in(
            object_in(text_or_nothing(root / "hooks/hooks.json"))
        ):
            if isinstance(entry, dict) and entry.get("command") == PLUGIN_LINE:
                found.hooks.append(HookLine(str(route[1]), matcher, entry, launch))
        listed = object_in(text_or_nothing(root / ".mcp.json")).get("mcpServers")
        shipped = {"command": "${CLAUDE_PLUGIN_ROOT}/launch", "args": ["mcp"]}
        if isinstance(listed, dict) and shipped in listed.values():
            found.servers.append(Launch(label, [str(root / "launch"), "mcp"], environ, _REINSTALL))
