"""Putting our hooks and rules into a settings file and taking them out. Other bytes stay.

Codex's `hooks.json` has the same form.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from strata_tui.claude.hook_settings import Events, Handler, our_handlers
from strata_tui.claude.json_text import Route, span_of, with_member, with_value, without_member
from strata_tui.errors import BadInputError

# The text of what was empty before we added to it, by its key, or "" for the file.
Empties = dict[str, str]

_PERMISSIONS = "permissions"


def check_settings(path: Path, text: str, events: Events) -> None:
    """Refuse a file that we could not edit safely."""

    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is no JSON value")

    try:
        values = json.loads(text, parse_constant=refuse) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise BadInputError(f"{path}: not JSON ({error}); it is left as it is") from error
    hooks = values.get("hooks", {}) if isinstance(values, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(e, []), list) for e in events):
        raise BadInputError(f"{path}: not an object whose hooks are lists; it is left as it is")


def values_in(text: str) -> dict[str, Any]:
    return dict(json.loads(text)) if text.strip() else {}


def hook_groups(events: Events, command: str) -> dict[str, dict[str, Any]]:
    """Our group for each event."""
    # The form with `args` would start the app on a client too old to know that key.
    return {
        event: ({"matcher": matcher} if matcher else {})
        | {"hooks": [{"type": "command", "command": command, "timeout": seconds}]}
        for event, (matcher, seconds) in events.items()
    }


def with_our_hooks(text: str, events: Events, command: str, empties: Empties) -> str:
    """Settings with exactly one of our hooks for each event. Adds to `empties`.

    Ours keep their places and new ones go last, since Codex trusts a hook by its position.
    """
    groups = hook_groups(events, command)
    while misfit := _misfit(values_in(text), groups):
        text = _without_handler(text, misfit, empties)
    places = {handler.event: handler.route for handler in our_handlers(values_in(text))}
    for event, group in groups.items():
        if not (route := places.get(event)):
            text = _with_element(text, ("hooks", event), group, empties)
            continue
        wanted = {(*route, key): value for key, value in group["hooks"][0].items()}
        wanted |= {(*route[:3], "matcher"): group["matcher"]} if "matcher" in group else {}
        for place, value in wanted.items():
            if _value_at(text, place) != value:
                text = with_value(text, place, json.dumps(value, ensure_ascii=False))
    return text


def _misfit(values: dict[str, Any], groups: dict[str, dict[str, Any]]) -> Handler | None:
    """One of ours that is surplus, or that changing its values would not put right."""

    def keys_of(group: dict[str, Any]) -> list[set[str]]:
        return [set(each) if isinstance(each, dict) else set() for each in (group, *group["hooks"])]

    unmet = dict(groups)
    for handler in our_handlers(values):
        wanted = unmet.pop(handler.event, None)
        if not wanted or keys_of(wanted) != keys_of(
            values["hooks"][handler.event][handler.route[2]]
        ):
            return handler
    return None


def without_our_hooks(text: str, empties: Empties) -> str:
    """Settings without our hooks, and without the lists and objects that only they needed."""
    while handler := next(our_handlers(values_in(text)), None):
        text = _without_handler(text, handler, empties)
    return text


def _without_handler(text: str, handler: Handler, empties: Empties) -> str:
    is_alone = len(_value_at(text, handler.route[:4])) == 1
    return _without_element(text, handler.route[:3] if is_alone else handler.route, empties)


def rules_in(values: dict[str, Any], kind: str = "allow") -> list[object] | None:
    """The permission rules of one kind, or `None` if something else stands in their place."""
    permissions = values.get(_PERMISSIONS, {})
    rules = permissions.get(kind, []) if isinstance(permissions, dict) else None
    return rules if isinstance(rules, list) else None


def with_rules(text: str, rules: Sequence[str], empties: Empties, kind: str = "allow") -> str:
    for rule in rules:
        if (held := rules_in(values_in(text), kind)) is not None and rule not in held:
            text = _with_element(text, (_PERMISSIONS, kind), rule, empties)
    return text


def without_rules(text: str, rules: Collection[str], empties: Empties, kind: str = "allow") -> str:
    for place, rule in reversed(list(enumerate(rules_in(values_in(text), kind) or ()))):
        if isinstance(rule, str) and rule in rules:
            text = _without_element(text, (_PERMISSIONS, kind, place), empties)
    return text


def with_key(text: str, key: str, value: object, empties: Empties) -> str:
    """Settings with a key that they lack."""
    if not values_in(text):
        empties[""], text = text, "{}\n"
    return with_member(text, (), key, value)


def without_key(text: str, key: str, empties: Empties) -> str:
    return _without_element(text, [key], empties)


def _with_element(text: str, keys: tuple[str, str], element: object, empties: Empties) -> str:
    """Add to the list under two keys, which are made if they are missing."""
    outer, inner = keys
    if outer not in (values := values_in(text)):
        return with_key(text, outer, {inner: [element]}, empties)
    if not values[outer]:
        empties[outer] = text[slice(*span_of(text, [outer]))]
    if inner not in values[outer]:
        return with_member(text, [outer], inner, [element])
    if not values[outer][inner]:
        empties[inner] = text[slice(*span_of(text, keys))]
    return with_member(text, keys, None, element)


def _without_element(text: str, route: Route, empties: Empties) -> str:
    while route:
        text, route = without_member(text, route), route[:-1]
        if _value_at(text, route):
            return text
        if route and route[-1] in empties:
            return with_value(text, route, empties[str(route[-1])])
    return empties.get("", text)


def _value_at(text: str, route: Route) -> Any:
    return json.loads(text[slice(*span_of(text, route))])
