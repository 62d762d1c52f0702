"""The ways in which a query's words may be written in the indexes: begun, inflected or mistyped."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.language.vocabulary import STOP_WORDS
from strata_tui.search.query import Phrase, Query

# Runs one statement on an index, and gives its rows. Every index has `words` and `terms`.
Ask = Callable[[str, Sequence[object]], list[Any]]
TERMS_TABLE = "CREATE TABLE IF NOT EXISTS terms (term PRIMARY KEY) WITHOUT ROWID;"

_ENDING = regex(r"(?<=[a-z]{4})(?:ing|ies|ed|es|s)$")
_SHORTEST_CORRECTED = 4
_SHORTEST_WITH_TWO_SLIPS = 9
_LONGEST_CORRECTED = 40
_MOST_CORRECTIONS = 4
_MOST_WORDS = 32


class Spelling(NamedTuple):
    """One way in which a phrase may be written."""

    terms: tuple[str, ...]
    is_prefix: bool = False


class Wording(NamedTuple):
    """Each phrase's spellings: of all, of those in quotes, and of those worth ranking by."""

    every: list[list[Spelling]]
    quoted: list[list[Spelling]]
    telling: list[list[Spelling]]

    @property
    def marked(self) -> list[Spelling]:
        """What a hit has highlighted."""
        return [spelling for way in self.telling for spelling in way]


def wording_of(query: Query, indexes: Sequence[Ask]) -> Wording:
    """A word is taken for a typo only if no index has it."""

    def occurs(spelling: Spelling) -> bool:
        asked = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return any(ask(asked, [expression([spelling])]) for ask in indexes)

    def spelled(phrase: Phrase, is_finished: bool = True) -> list[Spelling]:
        return _spellings_of(phrase, is_finished, occurs, indexes)

    phrases, telling = query.phrases, []
    every = [spelled(phrase, n < len(phrases)) for n, phrase in enumerate(phrases, 1)]
    for phrase, way in zip(phrases, every, strict=True):
        if phrase.exact or len(phrase.terms) == 1 or any(map(occurs, way)):
            telling += [way] * _is_telling(phrase)
        else:
            telling += map(spelled, filter(_is_telling, _parts_of(phrase.terms)))
    quoted = [way for phrase, way in zip(phrases, every, strict=True) if phrase.exact]
    distinct = list({tuple(way): way for way in telling}.values())
    return Wording(every, quoted, distinct[:_MOST_WORDS] or every)


def _is_telling(phrase: Phrase) -> bool:
    first = phrase.terms[0]
    is_slight = first in STOP_WORDS or (len(first) == 1 and first.isascii() and first.isalpha())
    return phrase.exact or len(phrase.terms) > 1 or not is_slight


def _parts_of(terms: tuple[str, ...]) -> Iterator[Phrase]:
    """Its words. A script without spaces has a term for each character, and words of two."""
    yield from (Phrase((term,)) for term in terms if len(term) > 1)
    pairs = (pair for pair in pairwise(terms) if len(pair[0] + pair[1]) == 2)
    yield from (Phrase(pair) for pair in pairs if not "".join(pair).isascii())


def _spellings_of(
    phrase: Phrase, is_finished: bool, occurs: Callable[[Spelling], bool], indexes: Sequence[Ask]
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
    is_correctable = _SHORTEST_CORRECTED <= len(last) <= _LONGEST_CORRECTED and not last.isdigit()
    if not is_correctable or any(map(occurs, found)):
        return found
    for words in _near(last, indexes):
        if near := list(filter(occurs, (Spelling((*before, word)) for word in words))):
            return near[:_MOST_CORRECTIONS]
    return found


def _near(word: str, indexes: Sequence[Ask]) -> Iterator[list[str]]:
    """The terms one slip away, and then those two away from a long word."""
    most = 1 if len(word) < _SHORTEST_WITH_TWO_SLIPS else 2
    # With a letter left out between them, no slip touches two parts, so one part stays whole.
    step = (len(word) + 1) / (most + 1)
    parts = [word[round(n * step) : round((n + 1) * step) - 1] for n in range(most + 1)]
    asked = "SELECT term FROM terms WHERE abs(length(term) - ?) <= ? AND "
    asked += f"({' OR '.join(['instr(term, ?)'] * len(parts))})"
    terms = sorted({term for ask in indexes for (term,) in ask(asked, [len(word), most, *parts])})
    for slips in range(1, most + 1):
        yield [term for term in terms if _is_within(slips, word, term)]


def _is_within(slips: int, one: str, other: str) -> bool:
    """RapidFuzz could tell, but loading it takes longer than a whole search."""
    if one == other or not slips:
        return one == other
    while one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    rests += [(one[2:], other[2:])] * (one[:2] == other[1::-1])
    return any(_is_within(slips - 1, *rest) for rest in rests)


def add_terms(db: sqlite3.Connection, terms: Iterable[str]) -> None:
    """Note the words that a typo may have meant."""
    worth = (t for t in terms if 2 < len(t) <= _LONGEST_CORRECTED + 2 and not t[0].isdigit())
    db.executemany("INSERT OR IGNORE INTO terms VALUES (?)", zip(sorted(worth)))


def expression(spellings: Sequence[Spelling]) -> str:
    """Any of the spellings, in FTS5's syntax. A term holds no quote, so it cannot act as syntax."""
    quoted = (f'"{" ".join(each.terms)}"{"*" * each.is_prefix}' for each in spellings)
    return f"({' OR '.join(quoted)})"


def all_of(ways: Iterable[Sequence[Spelling]]) -> str:
    return " AND ".join(map(expression, ways))
