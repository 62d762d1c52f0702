"""The words by which a text is matched against memory, and what each is worth.

A hook loads this module and those that it works with, so they import next to nothing.
"""

from __future__ import annotations

from itertools import pairwise

import Stemmer

from strata_tui.documents.regex import regex
from strata_tui.documents.word_breaks import humps_in, terms_of
from strata_tui.language.vocabulary import EVERYDAY_WORDS, FRAMING_WORDS, STOP_WORDS

_stems = Stemmer.Stemmer("english").stemWords
_WORTH = {
    **dict.fromkeys(_stems(list(EVERYDAY_WORDS)), 0.7),
    **dict.fromkeys(_stems(list(FRAMING_WORDS)), 0.4),
}
# What is left of a contraction once it is cut at its apostrophe.
_SCRAPS = frozenset(("don", "doesn", "didn", "isn", "wasn", "shouldn", "ll", "ve", "re"))
# Where a thing is says little of what it is, and differs from one time to the next.
_WHEREABOUTS = regex(r"(?<![\w.~:/@-])[\w.~:@-]*+/(?:[\w.~:@-]*+/)++")
_LONGEST_WORD = 40


def words_in(text: str) -> list[str]:
    """Its telling words in order, without numbers, hashes, hosts and the folders of long paths."""
    text = _WHEREABOUTS.sub(" ", text) if "/" in text else text
    terms, words = [*terms_of(text), *humps_in(text)], []
    for term, following in pairwise([*terms, ""]):
        # A script without spaces has a term for each character, and words of two.
        if len(term) == 1 and len(following) == 1 and not (term.isascii() or following.isascii()):
            words.append(term + following)
        elif 1 < len(term) <= _LONGEST_WORD and term not in STOP_WORDS and term not in _SCRAPS:
            words += [term] * (term.isalpha() or not _is_number(term))
    return words


def _is_number(term: str) -> bool:
    return not term.strip("0123456789abcdefx") or term.rstrip("ms").isdigit()


def stems_in(text: str) -> list[str]:
    stems: list[str] = _stems(words_in(text))
    return stems


def worth_of(stem: str) -> float:
    """Less than 1 for the words that any request might have."""
    return _WORTH.get(stem, 1)


def plainly(text: str) -> str:
    """Only its words, to tell whether one text is part of another."""
    return f" {' '.join(terms_of(text))} "
