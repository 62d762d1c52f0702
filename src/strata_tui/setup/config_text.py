"""Setting behaviours and the theme in `config.toml`. The person's comments and other lines stay."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile

from strata_tui.host.config import load_config
from strata_tui.host.workspace import Workspace
from strata_tui.model.behaviours import BEHAVIOURS, GUARDS, Behaviour
from strata_tui.setup.record import SetupRecord
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose


def chosen_behaviours(workspace: Workspace) -> set[str]:
    """By the file as it is now, which may have changed since the app started."""
    config = load_config(workspace.places.config_file)
    switches = (each for each in BEHAVIOURS if each.name not in GUARDS)
    return {*config.guards, *(each.name for each in switches if getattr(config, each.key))}


def propose_behaviours(workspace: Workspace, wanted: Mapping[str, bool]) -> Proposal:
    """Switch some on or off, by name. A line that we added goes once it chooses nothing."""

    def build(edits: Edits) -> None:
        path, on = workspace.places.config_file, chosen_behaviours(workspace)
        record, text = SetupRecord(workspace, edits, path), edits.read(path)
        before = record.begin(False, path.parents[:2])
        for each in BEHAVIOURS:
            if (is_on := wanted.get(each.name)) is None or is_on == (each.name in on):
                continue
            if each.key not in tomllib.loads(text):
                text = _with_line(text, _unchosen(each))
                before.added.append(each.key)
            text = _switched(text, each, is_on)
            if each.key in before.added and _unchosen(each) in (lines := text.split("\n")):
                lines.remove(_unchosen(each))
                text = "\n".join(lines)
                before.added.remove(each.key)
        record.keep(before)
        record.put_back(text, is_last=not before.added)

    return propose("Choose behaviours", build)


def propose_theme(workspace: Workspace, name: str) -> Proposal:
    """Have the app start in this theme."""

    def build(edits: Edits) -> None:
        import tomlkit

        path = workspace.places.config_file
        # A slip made since the app started is named, as it would be at the next start.
        load_config(path)
        text = edits.read(path)
        if "theme" not in tomllib.loads(text):
            text = _with_line(text, 'theme = ""')
        document = tomlkit.parse(text)
        document["theme"] = name
        edits.write(path, document.as_string())

    return propose(f"Start in the {name} theme", build)


def _unchosen(behaviour: Behaviour) -> str:
    return f"{behaviour.key} = {json.dumps([] if behaviour.name in GUARDS else False)}"


def _with_line(text: str, line: str) -> str:
    """Above the first table and its comment, between which tomlkit would put it."""
    lines = text.split("\n")
    place = len(lines) - (not lines[-1])
    for number in (n for n, each in enumerate(lines) if each.lstrip().startswith("[")):
        # Inside a list or a long string, the lines above are no TOML by themselves.
        with suppress(tomllib.TOMLDecodeError):
            tomllib.loads("\n".join(lines[:number]))
            above = takewhile(lambda each: each.strip()[:1] in "#", reversed(lines[:number]))
            place = number - len(list(above))
            break
    return "\n".join([*lines[:place], line, *lines[place:]])


def _switched(text: str, behaviour: Behaviour, is_on: bool) -> str:
    import tomlkit

    if behaviour.name not in GUARDS:
        document = tomlkit.parse(text)
        document[behaviour.key] = is_on
        return document.as_string()
    if not is_on:
        text = _without_commented(text, behaviour)
    document = tomlkit.parse(text)
    names = document[behaviour.key]
    assert isinstance(names, list)
    if is_on:
        names.append(behaviour.name)
    while not is_on and behaviour.name in names:
        names.remove(behaviour.name)
    return document.as_string()


def _without_commented(text: str, guard: Behaviour) -> str:
    """tomlkit would take the comment beside a name away with it."""
    values = tomllib.loads(text)
    values[guard.key] = [name for name in values[guard.key] if name != guard.name]
    for found in re.finditer(rf"""["']{guard.name}["'][ \t]*,?[ \t]*(?=#)""", text):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(rest := text[: found.start()] + text[found.end() :]) == values:
                return rest
    return text
