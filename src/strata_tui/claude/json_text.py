"""Adding to and taking from JSON text, so that every other byte of it stays as it is."""

from __future__ import annotations

import json
from collections.abc import Sequence

from msgspec import Struct

from strata_tui.documents.regex import regex

Route = Sequence[str | int]

_GAP = regex(r"[ \t\r\n]*")
_FIRST_INDENT = regex(r"\n([ \t]+)\S")
_decode = json.JSONDecoder().raw_decode


class _Member(Struct, frozen=True):
    """A key with its value, or an element with its index. `value` is where the value starts."""

    name: str | int
    start: int
    value: int
    end: int


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _members(text: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    at = _skip(text, opening + 1)
    while text[at] not in "]}":
        start = at
        name: str | int = len(members)
        if text[opening] == "{":
            name, after = _decode(text, at)
            at = _skip(text, _skip(text, after) + 1)
        members.append(_Member(name, start, at, _decode(text, at)[1]))
        at = _skip(text, members[-1].end)
        at = _skip(text, at + 1) if text[at] == "," else at
    return members


def span_of(text: str, route: Route) -> tuple[int, int]:
    """Where the value at the end of a route of keys and indexes starts and ends."""
    start = _skip(text, 0)
    for name in route:
        # Of two equal keys the last counts, as it does for the client.
        start = [member for member in _members(text, start) if member.name == name][-1].value
    return start, _decode(text, start)[1]


def with_value(text: str, route: Route, written: str) -> str:
    """The text with one value replaced by this JSON text."""
    start, end = span_of(text, route)
    return text[:start] + written + text[end:]


def with_member(text: str, route: Route, key: str | None, value: object) -> str:
    """The text with a last member added to an object, or without a key to a list."""
    start, end = span_of(text, route)
    members = _members(text, start)
    unit = found[1] if (found := _FIRST_INDENT.search(text)) else "  "
    label = "" if key is None else f"{json.dumps(key)}: "
    if members and "\n" not in text[start : members[0].start]:
        added = f", {label}{json.dumps(value, ensure_ascii=False)}"
        return text[: members[-1].end] + added + text[members[-1].end :]
    indent = _indent_at(text, members[0].start) if members else _indent_at(text, start) + unit
    written = f"\n{label}{json.dumps(value, indent=unit, ensure_ascii=False)}"
    written = written.replace("\n", f"\n{indent}")
    if members:
        return f"{text[: members[-1].end]},{written}{text[members[-1].end :]}"
    return f"{text[: start + 1]}{written}\n{_indent_at(text, start)}{text[end - 1 :]}"


def without_member(text: str, route: Route) -> str:
    """The reverse of `with_member`, for the member at the end of a route."""
    start, end = span_of(text, route[:-1])
    members = _members(text, start)
    place = max(n for n, member in enumerate(members) if member.name == route[-1])
    if place:
        return text[: members[place - 1].end] + text[members[place].end :]
    if len(members) > 1:
        return text[: members[0].start] + text[members[1].start :]
    return text[: start + 1] + text[end - 1 :]


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
