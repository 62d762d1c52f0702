"""Whether the hooks are installed, when each last ran, and how they failed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from strata_tui.claude.hook_settings import (
    CODEX_EVENTS,
    EVENTS,
    LATER_HOOKS,
    VOIDED,
    Handler,
    codex_handlers,
    codex_hooks_file,
    hooks_installed,
    our_handlers,
    plugin_file,
    program_of_plugin,
    voided_files,
    why_hooks_are_off,
)
from strata_tui.claude.settings import read_settings
from strata_tui.host.places import Places
from strata_tui.host.programs import find_program
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.sessions.pauses import why_capture_is_off
from strata_tui.setup.failures import Failure, read_failures
from strata_tui.setup.install import would_add
from strata_tui.setup.server import Registration
from strata_tui.store.fast import for_agent, session_file
from strata_tui.store.state import files_of
from strata_tui.store.table import HOOK_RUNS, HOOKED_SESSIONS
from strata_tui.transcripts.readers import READERS, list_sessions

_FIRST_EVENTS = [event for event in EVENTS if (event, "") not in LATER_HOOKS]


class CodexHealth(Struct, frozen=True):
    """Hooks that never ran are most likely not trusted yet."""

    file: Path
    last_ran: dict[str, datetime | None]
    warnings: list[str]


class Health(Struct, frozen=True):
    """`last_ran` and `failures` are of all projects. Failures come newest first."""

    installed: bool
    files: list[Path]
    last_ran: dict[str, datetime | None]
    failures: list[Failure]
    # What keeps installed hooks from working, or makes them run twice.
    warnings: list[str]
    capture_off: str
    # Whether Claude Code has our plugin on.
    plugin: bool
    would_add: list[str]
    codex: CodexHealth | None

    def failures_of_the_week(self, now: datetime) -> list[Failure]:
        return [each for each in self.failures if (now - each.at).days < 7]


def read_health(loader: MemoryLoader) -> Health:
    """The state of the hooks for a session started here."""
    workspace = loader.workspace
    settings, places = read_settings(workspace), workspace.places
    found = [(path, h) for path, values in settings.layers for h in our_handlers(values)]
    handlers, plugin = [handler for _, handler in found], plugin_file(settings)
    warnings = [str(error) for error in settings.errors]
    warnings += [f"{path} {VOIDED}" for path in voided_files(settings)]
    warnings += _faults(places, handlers, _FIRST_EVENTS, "strata-tui setup")
    if plugin and not found and not program_of_plugin(places):
        warnings.append(
            "the plugin finds no strata-tui on the PATH; run uv tool install . in a clone"
        )
    servers = (Registration(workspace, for_project) for for_project in (False, True))
    if plugin and any(server.words and server.is_left_to_plugin for server in servers):
        warnings.append("both the plugin and setup give the MCP server; run strata-tui setup")
    if found and (why := why_hooks_are_off(settings)) and not hooks_installed(workspace):
        warnings.append(why)
    warnings += filter(None, [missed_session(workspace)])
    return Health(
        bool(found or plugin),
        list(dict.fromkeys(filter(None, [*(path for path, _ in found), plugin]))),
        _last_runs(places, EVENTS, "claude"),
        read_failures(places),
        warnings,
        why_capture_is_off(loader),
        bool(plugin),
        list(would_add(workspace)),
        _codex_health(places),
    )


def _codex_health(places: Places) -> CodexHealth | None:
    if not (handlers := codex_handlers(places)):
        return None
    faults = list(_faults(places, handlers, CODEX_EVENTS, "strata-tui setup --agent codex"))
    return CodexHealth(codex_hooks_file(places), _last_runs(places, CODEX_EVENTS, "codex"), faults)


def _faults(places: Places, ours: list[Handler], events: Iterable[str], cure: str) -> Iterator[str]:
    programs = dict.fromkeys(handler.words[0] for handler in ours)
    for program in programs:
        if not find_program(os.path.expanduser(os.path.expandvars(program)), places.environ):
            yield f"the hooks run {program}, which is gone; run {cure}"
    if len(programs) > 1:
        yield f"two copies of strata-tui are hooked in; run {cure}"
    if ours and (missing := [e for e in events if all(handler.event != e for handler in ours)]):
        yield f"no hook for {', '.join(missing)}; run {cure}"


def _last_runs(places: Places, events: Iterable[str], agent: str) -> dict[str, datetime | None]:
    folder = files_of(HOOK_RUNS, places).path
    return {event: _changed(folder / f"{for_agent(event, agent)}.json") for event in events}


def missed_session(workspace: Workspace) -> str:
    """A warning if the latest session began with the hooks in place, and none ran for it."""
    places, settings = workspace.places, read_settings(workspace)
    starting = [
        p for p, v in settings.layers if any(h.event == "SessionStart" for h in our_handlers(v))
    ]
    if (plugin := plugin_file(settings)) and program_of_plugin(places):
        starting.append(plugin)
    installed = min(filter(None, map(_changed, starting)), default=None)
    sessions = list_sessions(workspace)[0] if installed else []
    hooked = (session for session in sessions if READERS[session.agent].runs_our_hooks)
    begun = (session for session in hooked if session.started <= workspace.now())
    latest = max(begun, key=lambda session: session.started, default=None)
    if installed is None or latest is None or latest.started <= installed:
        return ""
    noted = files_of(HOOKED_SESSIONS, places)
    if os.path.exists(session_file(HOOKED_SESSIONS, places.environ, latest.id)):
        return ""
    # Nothing can be said of a session that is older than our notes of them.
    oldest = min(
        filter(None, (_changed(noted.path / name) for name in noted.names())), default=None
    )
    has_run = _changed(files_of(HOOK_RUNS, places).path / "SessionStart.json")
    if has_run and (oldest is None or oldest > latest.started):
        return ""
    return (
        "the hooks are installed, but did not run for the session of "
        f"{latest.started:%Y-%m-%d %H:%M}; one invalid value in a settings file stops them all, "
        "and /doctor in Claude Code names it"
    )


def _changed(path: Path) -> datetime | None:
    try:
        return datetime.fromtimestamp(int(path.stat().st_mtime)).astimezone()
    except OSError:
        return None
