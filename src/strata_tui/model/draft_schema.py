"""The Draft's JSON Schema, and the pieces that the form given to Claude shares with it."""

from __future__ import annotations

from typing import Any

from strata_tui.model.draft import CATEGORIES, DETAILS, LIST_DETAILS, SINGLE_TEXTS, Part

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


def list_of(item: Schema) -> Schema:
    """A list of such items."""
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
