"""What the person asks of a search: filters, words, and the ways that those may be spelled."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.word_breaks import folded, terms_of
from strata_tui.errors import BadInputError
from strata_tui.model.item import Kind

FILTERS = ("tag", "category", "project", "kind", "since")
GLOBAL = "global"
_PIECE = regex(rf'(?:({"|".join(FILTERS)}):)?(?:"([^"]*)"?|(\S+)|(?<=:))', re.IGNORECASE)
_AGE = regex(r"(\d{1,5})([dwmy]?)")
_DAYS = {"": 1, "d": 1, "w": 7, "m": 30, "y": 365}
_MOST_PHRASES = 32

_ENDING = regex(r"(?<=[a-z]{4})(?:ing|ies|ed|es|s)$")
_SHORTEST_CORRECTED = 4
_SHORTEST_WITH_TWO_SLIPS = 9
_MOST_CORRECTIONS = 4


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


class Spelling(Struct, frozen=True):
    """One way in which a phrase may be written."""

    terms: tuple[str, ...]
    is_prefix: bool = False


def spellings_of(
    phrase: Phrase,
    is_finished: bool,
    occurs: Callable[[Spelling], bool],
    vocabulary: Callable[[], Sequence[str]],
) -> list[Spelling]:
    """The phrase as typed, and as the start of a longer word; failing those, its near misses."""
    *before, last = phrase.terms
    typed = Spelling(phrase.terms)
    if phrase.exact or (len(last) == 1 and not (before and last.isascii())):
        return [typed]
    # "to" is rarely meant as the start of a word, and a great many words start so.
    if is_finished and len(last) < _SHORTEST_CORRECTED and occurs(typed):
        return [typed]
    # A whole word fits both, so it counts twice and ranks above a longer word.
    found = [typed, Spelling((*before, _ENDING.sub("", last)), is_prefix=True)]
    if before and last.isascii():
        found.append(Spelling(("".join(phrase.terms),), is_prefix=True))
    if len(last) < _SHORTEST_CORRECTED or last.isdigit() or any(map(occurs, found[1:])):
        return found
    return [Spelling((*before, word)) for word in _near(last, vocabulary())] or found


def _near(word: str, vocabulary: Sequence[str]) -> list[str]:
    # Imported here because most searches have no typo, and a command should start fast.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) < _SHORTEST_WITH_TWO_SLIPS else 2
    near = process.extract(
        word, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=_MOST_CORRECTIONS
    )
    return [found for found, distance, _ in near if distance == near[0][1]]


def expression(spellings: Sequence[Spelling]) -> str:
    """Any of the spellings, in FTS5's syntax. A term holds no quote, so it cannot act as syntax."""
    quoted = (f'"{" ".join(each.terms)}"{"*" * each.is_prefix}' for each in spellings)
    return f"({' OR '.join(quoted)})"
