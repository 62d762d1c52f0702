"""Our hooks in the clients' settings: which they are, where they stand and whether they run."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.claude.json_text import Route
from strata_tui.claude.settings import Layer, Settings, has_valid_period, read_settings
from strata_tui.claude.tool_names import EDIT_TOOLS, SHELL_TOOL
from strata_tui.documents.json_objects import object_in
from strata_tui.host.files import text_or_nothing
from strata_tui.host.places import Places
from strata_tui.host.programs import find_program
from strata_tui.host.workspace import Workspace

# Each event's matcher and time limit in seconds.
Events = dict[str, tuple[str, int]]

# SessionEnd would otherwise get 1.5.
EVENTS: Events = {
    "SessionStart": ("", 30),
    "PreToolUse": ("|".join((SHELL_TOOL, *EDIT_TOOLS, "Read", "Grep")), 10),
    "UserPromptSubmit": ("", 10),
    "PostToolUseFailure": (SHELL_TOOL, 10),
    "SubagentStart": ("", 10),
    "PreCompact": ("", 30),
    "SessionEnd": ("", 10),
}
# SessionEnd would otherwise get 1, and gets no more than 3.
CODEX_EVENTS: Events = {
    "SessionStart": ("", 30),
    "PreToolUse": (f"{SHELL_TOOL}|apply_patch", 10),
    "UserPromptSubmit": ("", 10),
    "PostToolUse": (SHELL_TOOL, 10),
    "SubagentStart": ("", 10),
    "PreCompact": ("", 30),
    "SessionEnd": ("", 3),
}
# What an installation by the first release lacks, and is sound without: event, tool and use.
LATER_HOOKS = {
    ("PostToolUseFailure", ""): "recall at a failed command",
    ("PreToolUse", "Read"): "recall at a file that is read",
    ("PreToolUse", "Grep"): "the secrets guard at the Read and Grep tools",
    ("SubagentStart", ""): "recall for subagents",
}
CODEX_FLAG = ["--agent", "codex"]
PLUGIN = "strata-tui"

VOIDED = "has an invalid cleanupPeriodDays (the least is 1), so no hook in it runs"


class Handler(Struct, frozen=True):
    """One of our hooks, and its place in a settings file. `words` go up to `hook`."""

    event: str
    route: Route
    words: list[str]
    matcher: str

    @property
    def program(self) -> list[str]:
        return self.words[:-1]


def handlers_in(settings: dict[str, Any]) -> Iterator[tuple[Route, str, object]]:
    """Everyone's hooks in one file's values, each with its place and its matcher."""
    hooks = settings.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for number, group in enumerate(groups) if isinstance(groups, list) else ():
            handlers = group.get("hooks") if isinstance(group, dict) else None
            for place, handler in enumerate(handlers) if isinstance(handlers, list) else ():
                route = ("hooks", event, number, "hooks", place)
                yield route, str(group.get("matcher") or ""), handler


def our_handlers(settings: dict[str, Any]) -> Iterator[Handler]:
    """Our hooks in one file's values, wherever the program was when they were written."""
    for route, matcher, handler in handlers_in(settings):
        if words := _our_words(handler):
            yield Handler(str(route[1]), route, words, matcher)


def _our_words(handler: object) -> list[str]:
    if not isinstance(handler, dict) or not isinstance(command := handler.get("command"), str):
        return []
    try:
        given = handler.get("args")
        words = [command, *map(str, given)] if isinstance(given, list) else shlex.split(command)
    except ValueError:
        return []
    words = words[:-2] if words[-2:] == CODEX_FLAG else words
    return words if words[-1:] == ["hook"] and is_our_program(words[:-1]) else []


def is_our_program(words: Sequence[str]) -> bool:
    is_script = len(words) == 1 and os.path.basename(words[0]) == "strata-tui"
    return is_script or list(words[-2:]) == ["-m", "strata_tui"]


def program_of_plugin(places: Places) -> str | None:
    """The copy of strata-tui that the plugin's launcher would find."""
    return find_program("strata-tui", places.environ, str(places.home / ".local/bin"))


def codex_hooks_file(places: Places) -> Path:
    return places.codex / "hooks.json"


def codex_handlers(places: Places) -> list[Handler]:
    """Our hooks in Codex. Whether the person has trusted them is Codex's to know."""
    return list(our_handlers(object_in(text_or_nothing(codex_hooks_file(places)))))


def voided_files(settings: Settings) -> list[Path]:
    """Files that parse, but hold a period for which the client silently drops all of them."""
    managed = dict(settings.managed)
    return [p for p, values in settings.layers if p not in managed and not has_valid_period(values)]


def why_hooks_are_off(settings: Settings, of_plugins: bool = False) -> str:
    """What stops the user's and the project's hooks, or their plugins', if anything does."""
    for key, layers in (
        ("disableAllHooks", settings.heeded),
        ("allowManagedHooksOnly", settings.managed),
        ("strictPluginOnlyCustomization", () if of_plugins else settings.managed),
    ):
        found = settings.find(key, among=layers)
        if found and (found[1] is True or (isinstance(found[1], list) and "hooks" in found[1])):
            return f"{found[0]} sets {key}"
    return f"{settings.bare_mode} is set" if settings.bare_mode else ""


def _hook_layers(settings: Settings, of_plugins: bool = False) -> tuple[Layer, ...]:
    """The files whose hooks run. Only the organisation's own switch stops the managed ones."""
    switch = settings.find("disableAllHooks", among=settings.managed)
    if (switch and switch[1]) or settings.bare_mode == "CLAUDE_CODE_SIMPLE":
        return ()
    return settings.managed if why_hooks_are_off(settings, of_plugins) else settings.heeded


def runs_plugin_hooks(settings: Settings, *names: str) -> bool:
    """Whether a plugin of one of these names is on, and its hooks run."""
    return settings.enables_plugin(*names, among=_hook_layers(settings, of_plugins=True))


def plugin_file(settings: Settings) -> Path | None:
    """The file that turns our plugin on, if its hooks run."""
    layers = _hook_layers(settings, of_plugins=True) if runs_plugin_hooks(settings, PLUGIN) else ()
    return next((each[0] for each in layers if settings.enables_plugin(PLUGIN, among=[each])), None)


def running_handlers(settings: Settings) -> Iterator[tuple[Path, Handler]]:
    """Our hooks that a session would take from its settings, each with its file."""
    return ((path, h) for path, values in _hook_layers(settings) for h in our_handlers(values))


def brief_hook_file(workspace: Workspace) -> Path | None:
    """The file through which a session started here would run our SessionStart hook."""
    settings = read_settings(workspace)
    starting = (path for path, h in running_handlers(settings) if h.event == "SessionStart")
    return next(starting, None) or plugin_file(settings)


def hooks_installed(workspace: Workspace) -> bool:
    """Whether a Claude Code session started here would run our SessionStart hook."""
    return brief_hook_file(workspace) is not None


def any_agent_has_hooks(workspace: Workspace) -> bool:
    return hooks_installed(workspace) or bool(codex_handlers(workspace.places))
