"""Widening a phrase to the ways in which the indexed text may write it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from strata_tui.documents.regex import regex
from strata_tui.recall.query import Phrase
from strata_tui.recall.snippet import Spelling

_ENDING = regex(r"(?<=[a-z]{4})(?:ing|ies|ed|es|s)$")
_SHORTEST_CORRECTED = 4
_SHORTEST_WITH_TWO_SLIPS = 9
_MOST_CORRECTIONS = 4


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
