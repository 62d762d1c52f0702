"""The Draft's public JSON form, and its schema."""

from __future__ import annotations

import json
from difflib import get_close_matches
from typing import Any

from strata_tui.documents.text import one_line, without_surrogates
from strata_tui.errors import BadInputError
from strata_tui.model.draft import (
    CATEGORIES,
    DETAILS,
    LIST_DETAILS,
    OPTIONAL_DETAILS,
    SINGLE_TEXTS,
    Draft,
    Entry,
    Part,
)

_JSON_TYPES = {dict: "an object", list: "a list", str: "text", bool: "true or false"}

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
MEANINGS = {
    Part.GOAL: "What the session set out to do. One line for each session.",
    Part.OUTCOME: "Where the work stands now.",
    Part.ACTIONS: "What was done.",
    Part.DECISIONS: "Choices that later work should respect, each with its reason.",
    Part.ERRORS: "Problems in the project, each with its fix.",
    Part.WORKED: "Approaches worth using again.",
    Part.DEAD_ENDS: "Approaches that were tried and failed, or that the person ruled out.",
    Part.DEBT: "Shortcuts taken knowingly, each with when to revisit it.",
    Part.FACTS: "Lasting facts about the project and its environment.",
    Part.PREFERENCES: "How the person wants to work, beyond this task.",
    Part.NEXT_STEPS: "What the next session should do, most urgent first.",
    Part.NOTES: "Notes for the vault. `supersedes` is the title of a note that this replaces.",
    Part.FILES: "The files changed, relative to the project.",
}


def draft_to_json(draft: Draft) -> dict[str, Any]:
    """The ticked entries."""
    value: dict[str, Any] = {"id": draft.id, "sessions": list(draft.sessions)}
    for part in Part:
        entries = draft.ticked(part)
        if part in SINGLE_TEXTS:
            value[part] = "\n".join(entry.text for entry in entries)
        elif part is Part.FILES:
            value[part] = [entry.text for entry in entries]
        else:
            value[part] = [_entry_to_json(entry) for entry in entries]
    return value


def _entry_to_json(entry: Entry) -> dict[str, Any]:
    value: dict[str, Any] = {"title" if entry.part is Part.NOTES else "text": entry.text}
    for name in DETAILS.get(entry.part, ()):
        if name in OPTIONAL_DETAILS and not entry.detail(name):
            continue
        value[name] = entry.listed(name) if name in LIST_DETAILS else entry.detail(name)
    return value


def parse_draft(text: str, origin: str) -> Draft:
    """Read a Draft. `origin` names the file in the error for anything that is wrong."""
    try:
        return _draft_from(json.loads(text))
    except json.JSONDecodeError as error:
        cause = f"not JSON: {error.msg.lower()} at line {error.lineno}, column {error.colno}"
    except RecursionError:
        cause = "not a Draft: it is nested too deeply"
    except ValueError as error:
        cause = f"not a Draft: {error}"
    raise BadInputError(f"{origin}: {cause}")


def _draft_from(value: object) -> Draft:
    keys = _object(value, "it", ["id", "sessions", *Part])
    draft = Draft(
        id=one_line(_text(keys.get("id"), "id")),
        sessions=_texts(keys.get("sessions"), "sessions"),
    )
    for part in Part:
        given = keys.get(part)
        if part in SINGLE_TEXTS:
            given = _text(given, part).split("\n")
        items = enumerate(_list(given, part))
        entries = (_entry_from(part, item, f"{part}[{index}]") for index, item in items)
        draft.extend(entry for entry in entries if entry.text)
    return draft


def _entry_from(part: Part, item: object, where: str) -> Entry:
    main = "title" if part is Part.NOTES else "text"
    names = DETAILS.get(part, ())
    keys = {main: item} if isinstance(item, str) else _object(item, where, [main, *names])
    details = {}
    for name in names:
        given, place = keys.get(name), f"{where}.{name}"
        if name in LIST_DETAILS:
            details[name] = "\n".join(_texts([given] if isinstance(given, str) else given, place))
        elif name == "alternatives" and isinstance(given, list):
            details[name] = ", ".join(_texts(given, place))
        else:
            details[name] = (str.strip if name == "body" else one_line)(_text(given, place))
    text = one_line(_text(keys.get(main), f"{where}.{main}"))
    if not text and any(details.values()):
        raise ValueError(f"{where} has no {main}")
    if category := details.get("category"):
        details["category"] = category.lower().removesuffix("s")
        if details["category"] not in CATEGORIES:
            raise ValueError(f"{where}.category must be one of {', '.join(CATEGORIES)}")
    details = {name: detail for name, detail in details.items() if detail}
    return Entry(part, text, details, source="the supplied Draft", edited=True)


def _object(value: object, where: str, allowed: list[str]) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError(f"{where} must be an object, not {_type_of(value)}")
    for key in value:
        if key not in allowed:
            near = get_close_matches(key, allowed, 1)
            advice = f"did you mean {near[0]}?" if near else f"known: {', '.join(allowed)}"
            raise ValueError(f"{where} has an unknown key {key[:40]!r} ({advice})")
    return value


def _list(value: object, where: str) -> list[object]:
    if value is None or isinstance(value, list):
        return value or []
    raise ValueError(f"{where} must be a list, not {_type_of(value)}")


def _texts(value: object, where: str) -> list[str]:
    found = (one_line(_text(item, f"each of {where}")) for item in _list(value, where))
    return [text for text in found if text]


def _text(value: object, where: str) -> str:
    if value is None or isinstance(value, str):
        return without_surrogates(value or "")
    raise ValueError(f"{where} must be text, not {_type_of(value)}")


def _type_of(value: object) -> str:
    return "null" if value is None else _JSON_TYPES.get(type(value), "a number")


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def object_of(properties: Schema, *required: str) -> Schema:
    """An object with these keys and no others."""
    needs = {"required": list(required)} if required else {}
    return {"type": "object", "properties": properties, **needs, "additionalProperties": False}


def entry_schema(part: Part, **more: Schema) -> Schema:
    """One entry of a part, as an object."""
    main = "title" if part is Part.NOTES else "text"
    details = {n: list_of(TEXT) if n in LIST_DETAILS else TEXT for n in DETAILS.get(part, ())}
    if "category" in details:
        details["category"] = {**TEXT, "enum": list(CATEGORIES)}
    return object_of({main: TEXT, **details, **more}, main)


def draft_schema() -> Schema:
    """What `draft` and `close --draft` accept. It names no `$schema`, which the client refuses."""
    properties = {
        "id": {**TEXT, "description": "A name of two to four words, joined by hyphens."},
        "sessions": {**list_of(TEXT), "description": "Claude Code's ids of the sessions closed."},
    }
    for part in Part:
        item = TEXT if part is Part.FILES else {"anyOf": [TEXT, entry_schema(part)]}
        form = TEXT if part in SINGLE_TEXTS else list_of(item)
        properties[part.value] = {**form, "description": MEANINGS[part]}
    return {"title": "Draft", **object_of(properties)}
