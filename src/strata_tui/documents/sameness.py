"""Whether two texts say the same. Whatever drops a repeat asks here, and in doubt they differ."""

from __future__ import annotations

import unicodedata

from strata_tui.documents.regex import regex
from strata_tui.documents.text import sentences, unescaped, without_emphasis

_TYPOGRAPHY = str.maketrans("‘’“”—–−", "''\"\"---", "`")
_FINAL_STOP = regex(r"(?<=[^\s.!])[.!。]$")
# `-d` is not `-D`, nor `%m` `%M`, nor `10MB` `10Mb`.
_CASE_COUNTS = regex(r"[\d%\\$/_=]|^\W*-")
# How an entry's sentence goes on after its title.
_JOINTS = (" - ", " → ", " (", ": ")
_BLOCK_BREAK = regex(r"\n\s*\n|(?:^|\n)\s*(?:[-*+]|\d+[.)]|#+) ")
_SIGN = regex(r"(?<![\w-])[-+−!]+\w+|[<>!=]=|[-=]>|[<>=≤≥≠±%$€£¥^|&]|(?<=\w)(?:\+\+|--|#)(?!\w)")


def wording(text: str) -> str:
    """Equal for texts that differ only in capitals, spacing, emphasis or a final full stop."""
    plain = without_emphasis(unescaped(unicodedata.normalize("NFC", text))).translate(_TYPOGRAPHY)
    words = (w if w.islower() or _CASE_COUNTS.search(w) else w.casefold() for w in plain.split())
    return _FINAL_STOP.sub("", " ".join(words))


def restates(sentence: str, title: str) -> bool:
    """Whether a line is this title, with or without details after it."""
    said, head = wording(sentence), wording(title)
    return said == head or said.startswith(tuple(head + joint for joint in _JOINTS))


def contains(whole: str, part: str) -> bool:
    """Whether it has the part's sentences in a row. "Never use tabs" does not hold "use tabs"."""
    return _in_sentences(part) in _in_sentences(whole)


def _in_sentences(text: str) -> str:
    said = (sentence for block in _BLOCK_BREAK.split(text) for sentence in sentences(block))
    return "\n" + "".join(f"{wording(sentence)}\n" for sentence in said)


def signs(text: str) -> list[str]:
    """The operators, flags and signed numbers, which a comparison of words does not see."""
    return _SIGN.findall(text)
