"""Our hooks in Claude Code's settings: finding them, putting them in and taking them out."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.claude.json_text import Route, span_of, with_member, with_value, without_member
from strata_tui.claude.settings import Layer, Settings, has_valid_period, read_settings
from strata_tui.claude.tool_names import EDIT_TOOLS, SHELL_TOOL
from strata_tui.errors import BadInputError
from strata_tui.host.workspace import Workspace

# Each event's matcher and time limit in seconds. SessionEnd would otherwise get 1.5.
EVENTS = {
    "SessionStart": ("", 30),
    "PreToolUse": ("|".join((SHELL_TOOL, *EDIT_TOOLS, "Read", "Grep")), 10),
    "UserPromptSubmit": ("", 10),
    "PostToolUseFailure": (SHELL_TOOL, 10),
    "SubagentStart": ("", 10),
    "PreCompact": ("", 30),
    "SessionEnd": ("", 10),
}
# The text of what was empty before we added to it, by key: "" for the file, "hooks", an event.
Empties = dict[str, str]

VOIDED = "has an invalid cleanupPeriodDays (the least is 1), so no hook in it runs"


class Handler(Struct, frozen=True):
    """One of our hooks, and its place in a settings file."""

    event: str
    route: Route
    words: list[str]


def our_handlers(settings: dict[str, Any]) -> Iterator[Handler]:
    """Our hooks in one file's values, wherever the program was when they were written."""
    hooks = settings.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for number, group in enumerate(groups) if isinstance(groups, list) else ():
            handlers = group.get("hooks") if isinstance(group, dict) else None
            for place, handler in enumerate(handlers) if isinstance(handlers, list) else ():
                if words := _our_words(handler):
                    yield Handler(event, ("hooks", event, number, "hooks", place), words)


def _our_words(handler: object) -> list[str]:
    if not isinstance(handler, dict) or not isinstance(command := handler.get("command"), str):
        return []
    try:
        given = handler.get("args")
        words = [command, *map(str, given)] if isinstance(given, list) else shlex.split(command)
    except ValueError:
        return []
    is_script = len(words) == 2 and os.path.basename(words[0]) == "strata-tui"
    is_ours = words[-1:] == ["hook"] and (is_script or words[-3:-1] == ["-m", "strata_tui"])
    return words if is_ours else []


def parse_settings(path: Path, text: str) -> dict[str, Any]:
    """The values of a file that we are about to edit."""

    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is no JSON value")

    try:
        values = json.loads(text, parse_constant=refuse) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path}: not JSON ({error}); it is left as it is") from error
    hooks = values.get("hooks", {}) if isinstance(values, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(e, []), list) for e in EVENTS):
        raise BadInputError(f"{path}: not an object whose hooks are lists; it is left as it is")
    return dict(values)


def with_our_hooks(text: str, command: str, empties: Empties) -> str:
    """Settings with exactly one of our hooks for each event. Adds to `empties`."""
    groups = {event: _group(event, command) for event in EVENTS}
    values = json.loads(text) if text.strip() else {}
    held = [(h.event, values["hooks"][h.event][h.route[2]]) for h in our_handlers(values)]
    if len(held) == len(groups) and dict(held) == groups:
        return text
    text = without_our_hooks(text, empties)
    values = json.loads(text) if text.strip() else {}
    empties.clear()
    if not values:
        empties[""], text = text, "{}\n"
    if "hooks" not in values:
        return with_member(text, (), "hooks", {e: [group] for e, group in groups.items()})
    if not values["hooks"]:
        empties["hooks"] = text[slice(*span_of(text, ["hooks"]))]
    for event, group in groups.items():
        if event not in values["hooks"]:
            text = with_member(text, ["hooks"], event, [group])
            continue
        if not values["hooks"][event]:
            empties[event] = text[slice(*span_of(text, ["hooks", event]))]
        text = with_member(text, ["hooks", event], None, group)
    return text


def _group(event: str, command: str) -> dict[str, object]:
    # The form with `args` would start the app on a client too old to know that key.
    matcher, seconds = EVENTS[event]
    handlers = [{"type": "command", "command": command, "timeout": seconds}]
    return {"matcher": matcher, "hooks": handlers} if matcher else {"hooks": handlers}


def without_our_hooks(text: str, empties: Empties) -> str:
    """Settings without our hooks, and without the lists and objects that only they needed."""
    while text.strip() and (handler := next(our_handlers(json.loads(text)), None)):
        route = handler.route
        text = without_member(text, route)
        if not _is_empty(text, route[:4]):
            continue
        text = without_member(text, route[:3])
        for place, key in ((route[:2], handler.event), (route[:1], "hooks")):
            if not _is_empty(text, place):
                break
            if key in empties:
                text = with_value(text, place, empties[key])
                break
            text = without_member(text, place)
        if _is_empty(text, ()):
            text = empties.get("", text)
    return text


def _is_empty(text: str, route: Route) -> bool:
    return not json.loads(text[slice(*span_of(text, route))])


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


def brief_hook_file(workspace: Workspace) -> Path | None:
    """The file from which a session started here would run our SessionStart hook."""
    for path, values in _hook_layers(read_settings(workspace)):
        if any(handler.event == "SessionStart" for handler in our_handlers(values)):
            return path
    return None


def hooks_installed(workspace: Workspace) -> bool:
    """Whether a session started here would run our SessionStart hook."""
    return brief_hook_file(workspace) is not None
