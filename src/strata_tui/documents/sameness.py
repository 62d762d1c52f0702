"""Whether two texts say the same. Whatever drops a repeat asks here, and in doubt they differ."""

from __future__ import annotations

import unicodedata
from functools import lru_cache

from strata_tui.documents.regex import regex
from strata_tui.documents.text import sentences, unescaped, without_emphasis

_TYPOGRAPHY = str.maketrans("‘’“”—–−", "''\"\"---", "`")
_FINAL_STOP = regex(r"(?<=[^\s.!])[.!。]$")
# `-d` is not `-D`, nor `%m` `%M`, nor `10MB` `10Mb`.
_CASE_COUNTS = regex(r"[\d%\\$/_=]|^\W*-")
# How an entry's sentence goes on after its title.
_JOINT = regex(r" - | → | \(|: ")
_LONGEST_TITLE = 1_000
_BLOCK_BREAK = regex(r"\n\s*\n|(?:^|\n)\s*(?:[-*+]|\d+[.)]|#+) ")
_SIGN = regex(r"(?<![\w-])[-+−!]+\w+|[<>!=]=|[-=]>|[<>=≤≥≠±%$€£¥^|&]|(?<=\w)(?:\+\+|--|#)(?!\w)")


def wording(text: str) -> str:
    """Equal for texts that differ only in capitals, spacing, emphasis or a final full stop."""
    plain = without_emphasis(unescaped(unicodedata.normalize("NFC", text))).translate(_TYPOGRAPHY)
    words = (w if w.islower() or _CASE_COUNTS.search(w) else w.casefold() for w in plain.split())
    return _FINAL_STOP.sub("", " ".join(words))


def titles_in(sentence: str) -> set[str]:
    """The wordings of the titles that a line could be, with or without details after them."""
    said = wording(sentence)
    return {said, *(said[: joint.start()] for joint in _JOINT.finditer(said, 0, _LONGEST_TITLE))}


def contains(whole: str, part: str) -> bool:
    """Whether it has the part's sentences in a row. "Never use tabs" does not hold "use tabs"."""
    return _in_sentences(part) in _in_sentences(whole)


@lru_cache(maxsize=4)
def _in_sentences(text: str) -> str:
    said = (sentence for block in _BLOCK_BREAK.split(text) for sentence in sentences(block))
    return "\n" + "".join(f"{wording(sentence)}\n" for sentence in said)


def signs(text: str) -> list[str]:
    """The operators, flags and signed numbers, which a comparison of words does not see."""
    return _SIGN.findall(text)
