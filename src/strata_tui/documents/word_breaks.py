"""The words of a text in any script, as search and the comparison of texts see them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from strata_tui.documents.regex import regex

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: no spaces to cut at, or particles glued on.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0002ffff"
)
# These are part of a word, but \w does not match them.
INDIC_SIGNS = "\u0900-\u0963\u0966-\u0dff"
_ACCENTS = regex("[\u0300-\u036f]")

# In those scripts each character stands as a word. Accents written apart belong to their word.
_WORD = regex(
    rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0300-\u036f{INDIC_SIGNS}])+"
    r"(?:\+\+|#(?!\w))?"
)
_LATIN_WORD = regex(r"[a-z0-9\u00df-\u024f]+(?:\+\+|#(?!\w))?")
_UNDECOMPOSED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_ASCII_GAPS = {code: " " for code in range(128) if not chr(code).isalnum()}
_CAMEL_CASE = regex(r"\b[A-Za-z][a-z]{1,40}+(?:[A-Z][a-z0-9]{0,40}+){1,20}+")
_HUMP = regex(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
# Dashes, quotes, arrows, boxes and ticks, which are all that keeps most English from the quick way.
_SYMBOLS = regex("[\u2010-\u2027\u2190-\u23ff\u2500-\u2775\u2794-\u2bff]")
_ASCII_SIGNED = regex(r"\+\+|#(?<=[a-z0-9]#)")


def without_accents(text: str) -> str:
    """In lower case too. Syllables that decomposing took apart are put together again."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


def folded(text: str) -> str:
    """Lower case and without accents. Line breaks stay."""
    if text.isascii():
        return text.lower()
    return without_accents(text).translate(_UNDECOMPOSED)


def terms_of(text: str) -> list[str]:
    """The folded words, in order. `c++` and `c#` are words of their own."""
    text = folded(text if text.isascii() else _SYMBOLS.sub(" ", text))
    if text.isascii() and not _ASCII_SIGNED.search(text):
        return text.translate(_ASCII_GAPS).split()
    return _WORD.findall(text)


def humps_in(text: str) -> list[str]:
    """The parts of the names in camel case, in lower case."""
    return [part.lower() for name in _CAMEL_CASE.findall(text) for part in _HUMP.findall(name)]


def words_starting(start: str, plain: str) -> Iterator[tuple[int, int]]:
    """Where the words that begin with some ASCII stand in a folded text."""
    at = plain.find(start)
    while at >= 0:
        # Scripts that have spaces come before Thai.
        is_inside = at and plain[at - 1].isalnum() and plain[at - 1] < "\u0e00"
        if not is_inside and (word := _LATIN_WORD.match(plain, at)):
            yield word.span()
        at = plain.find(start, at + 1)


def placed_terms(text: str) -> Iterator[tuple[int, int, str]]:
    """Each word with its start and end in the text as written."""
    if text.isascii():
        return ((*match.span(), match[0]) for match in _WORD.finditer(text.lower()))
    return ((*match.span(), folded(match[0])) for match in _WORD.finditer(text))
