"""What the person asks of a search: words, and filters such as `tag:docker`."""

from __future__ import annotations

import re
from datetime import date, timedelta

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.errors import BadInputError
from strata_tui.model.item import Kind
from strata_tui.recall.terms import folded, terms_of

FILTERS = ("tag", "category", "project", "kind", "since")
GLOBAL = "global"
_PIECE = regex(rf'(?:({"|".join(FILTERS)}):)?(?:"([^"]*)"?|(\S+)|(?<=:))', re.IGNORECASE)
_AGE = regex(r"(\d{1,5})([dwmy]?)")
_DAYS = {"": 1, "d": 1, "w": 7, "m": 30, "y": 365}
_MOST_PHRASES = 32


class Phrase(Struct, frozen=True):
    """Words that must stand together. Unless `exact`, the last may be unfinished or mistyped."""

    terms: tuple[str, ...]
    exact: bool = False


class Query(Struct):
    """A hit has every phrase and tag, and one of the categories, projects and kinds."""

    phrases: list[Phrase] = []
    tags: list[str] = []
    categories: list[str] = []
    projects: list[str] = []
    kinds: list[Kind] = []
    since: date | None = None

    def add_filter(self, name: str, value: str, today: date) -> None:
        """Narrow the query. An empty value, as when it is still to be typed, changes nothing."""
        value = folded(value.strip())
        if not value:
            return
        if name == "tag":
            self.tags.append(value.removeprefix("#"))
        elif name == "category":
            self.categories.append(category_key(value))
        elif name == "project":
            self.projects.append("" if value.lstrip("_") == GLOBAL else value)
        elif name == "kind":
            self.kinds += _kinds(value)
        else:
            self.since = _since(value, today)


def category_key(category: str) -> str:
    """Equal for `error` and `Errors`."""
    return folded(category).removesuffix("s")


def parse_query(text: str, today: date) -> Query:
    """Read what was typed. A bad `kind:` or `since:` is a BadInputError that says what fits."""
    query = Query()
    for name, quoted, bare in _PIECE.findall(text):
        if name:
            query.add_filter(name.lower(), quoted or bare, today)
        elif (terms := terms_of(quoted or bare)) and len(query.phrases) < _MOST_PHRASES:
            query.phrases.append(Phrase(tuple(terms), exact=bool(quoted)))
    return query


def _kinds(value: str) -> list[Kind]:
    if kinds := [kind for kind in Kind if f"{kind}s".startswith(value)]:
        return kinds
    raise BadInputError(f"kind:{value} is not one of {', '.join(Kind)}")


def _since(value: str, today: date) -> date:
    try:
        if age := _AGE.fullmatch(value):
            return today - timedelta(days=int(age[1]) * _DAYS[age[2]])
        return date.fromisoformat(value)
    except (ValueError, OverflowError):
        raise BadInputError(f"since:{value} is not an age like 7d, 2w or 3m, or a date") from None
