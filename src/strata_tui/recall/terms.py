"""The words of a text as search and the comparison of notes see them, in any script."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.documents.scripts import INDIC_SIGNS, UNSPACED, without_accents

# In those scripts each character stands as a word. Accents written apart belong to their word.
_WORD = regex(
    rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0300-\u036f{INDIC_SIGNS}])+"
    r"(?:\+\+|#(?!\w))?"
)
_UNDECOMPOSED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_ASCII_GAPS = {code: " " for code in range(128) if not chr(code).isalnum()}
_ASCII_SIGNED = regex(r"\+\+|#(?<=[a-z0-9]#)")


def folded(text: str) -> str:
    """Lower case and without accents. Line breaks stay."""
    if text.isascii():
        return text.lower()
    return without_accents(text).translate(_UNDECOMPOSED)


def terms_of(text: str) -> list[str]:
    """The folded words, in order. `c++` and `c#` are words of their own."""
    text = folded(text)
    if text.isascii() and not _ASCII_SIGNED.search(text):
        return text.translate(_ASCII_GAPS).split()
    return _WORD.findall(text)


def placed_terms(text: str) -> Iterator[tuple[int, int, str]]:
    """Each word with its start and end in the text as written."""
    if text.isascii():
        return ((*match.span(), match[0]) for match in _WORD.finditer(text.lower()))
    return ((*match.span(), folded(match[0])) for match in _WORD.finditer(text))
