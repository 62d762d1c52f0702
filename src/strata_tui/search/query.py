"""What the person asks of a search: words, and filters.

Like all that a quick search loads, it needs only the standard library.
"""

from __future__ import annotations

import os
import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.documents.word_breaks import folded, terms_of
from strata_tui.errors import BadInputError
from strata_tui.model.kind import Kind

_SESSION_FILTERS = ("file", "branch", "agent", "speaker")
FILTERS = ("tag", "category", "project", "client", "kind", "since", "until", *_SESSION_FILTERS)
GLOBAL, TURN = "global", "turn"
# What a passage of a session can be, and who says it.
SPEAKER_OF = {
    "title": "",
    "prompt": "person",
    "reply": "agent",
    "plan": "agent",
    "report": "subagent",
    "command": "tool",
    "error": "tool",
    "edit": "tool",
}
_SPEAKERS = {
    **{name: name for name in SPEAKER_OF.values() if name},
    **dict.fromkeys(("me", "you", "user"), "person"),
    **dict.fromkeys(("assistant", "claude", "codex"), "agent"),
}
_PIECE = regex(rf'(?:({"|".join(FILTERS)}):)?(?:"([^"]*)"?|(\S+)|(?<=:))', re.IGNORECASE)
_AGE = regex(r"(\d{1,5}) ?(d|w|m|y|days?|weeks?|months?|years?|)(?: ago)?")
_NEAR_DAYS = {"today": "0d", "yesterday": "1d"}
_DAYS = {"": 1, "d": 1, "w": 7, "m": 30, "y": 365}
_MOST_PHRASES = 32


class Phrase(NamedTuple):
    """Words that must stand together. Unless `exact`, the last may be unfinished or mistyped."""

    terms: tuple[str, ...]
    exact: bool = False


class Query:
    """A hit has every exact phrase and tag, and one value of each other filter."""

    def __init__(self) -> None:
        self.phrases: list[Phrase] = []
        # The words as they were typed, without the filters.
        self.text = ""
        self.filters: dict[str, list[str]] = {}
        self.since: date | None = None
        self.until: date | None = None

    def __bool__(self) -> bool:
        return bool(self.phrases or self.filters or self.since or self.until)

    def of(self, name: str) -> list[str]:
        return self.filters.get(name, [])

    @property
    def asks_for_turns(self) -> bool:
        """Whether it has a filter that only sessions can pass."""
        return any(map(self.of, _SESSION_FILTERS))

    @property
    def wants_memory(self) -> bool:
        return not self.asks_for_turns and set(self.of("kind")) != {TURN}

    @property
    def wants_turns(self) -> bool:
        is_for_items = any(map(self.of, ("tag", "category", "client")))
        if is_for_items or TURN not in (self.of("kind") or [TURN]):
            return False
        return bool(self.phrases or self.of("kind") or self.asks_for_turns)

    def add_filter(self, name: str, given: str, today: date) -> None:
        """Narrow the query. An empty value, as when it is still to be typed, changes nothing."""
        if not (value := folded(given.strip())):
            return
        if name in ("since", "until"):
            setattr(self, name, day_meant(f"{name}:", value, today))
            return
        values = self.filters.setdefault(name, [])
        if name == "tag":
            values.append(value.removeprefix("#"))
        elif name == "category":
            values.append(category_key(value))
        elif name == "project":
            values.append("" if value.lstrip("_") == GLOBAL else value)
        elif name == "kind":
            values += _starting(name, value, {f"{kind}s": str(kind) for kind in (*Kind, TURN)})
        elif name == "speaker":
            values += _starting(name, value, _SPEAKERS)
        else:
            values.append(os.path.normpath(given.strip()) if name == "file" else value)


def category_key(category: str) -> str:
    """Equal for `error` and `Errors`."""
    return folded(category).removesuffix("s")


def parse_query(text: str, today: date) -> Query:
    """Read what was typed. A filter's bad value is a BadInputError that says what fits."""
    query, typed = Query(), []
    for name, quoted, bare in _PIECE.findall(text):
        if name:
            query.add_filter(name.lower(), quoted or bare, today)
        elif (terms := terms_of(quoted or bare)) and len(query.phrases) < _MOST_PHRASES:
            query.phrases.append(Phrase(tuple(terms), exact=bool(quoted)))
            typed.append(quoted or bare)
    query.text = " ".join(typed)
    return query


def _starting(name: str, value: str, choices: dict[str, str]) -> list[str]:
    if found := [choice for written, choice in choices.items() if written.startswith(value)]:
        return found
    raise BadInputError(
        f"{name}:{value} is not one of {', '.join(dict.fromkeys(choices.values()))}"
    )


def day_meant(label: str, said: str, today: date) -> date:
    """An age or a date. `label` is what stood before it, for the error."""
    if age := _AGE.fullmatch(_NEAR_DAYS.get(said, said)):
        with suppress(OverflowError):
            return today - timedelta(days=int(age[1]) * _DAYS[age[2][:1]])
    with suppress(ValueError):
        return date.fromisoformat(said)
    # It needs msgspec, which a quick search otherwise does without.
    from strata_tui.documents.dates import find_date

    if day := find_date(said).day:
        return day
    raise BadInputError(f"{label}{said[:40]} is not an age like 7d, 2w or 3m, or a date")
