"""Finding the words that Claude quotes in the lines that it was sent."""

from __future__ import annotations

import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct

from strata_tui.distill.digest import Passage
from strata_tui.documents.regex import regex

# Nobody copies emphasis, quotation marks or the length of a dash faithfully.
_TYPOGRAPHY = str.maketrans("—–−", "---", "*_`'\"‘’“”«»\\")
_GAP = regex(r"\[?(?:…|\.\.\.)\]?")
# Fewer characters are found anywhere, and prove nothing.
_SHORTEST = 10
_AROUND = 300


class Proof(Struct, frozen=True):
    """The line that holds a quote, or else why none will do."""

    line: Passage | None = None
    excerpt: str = ""
    doubt: str = ""


class Prover:
    """Of one call's lines."""

    def __init__(self, lines: Sequence[Passage]) -> None:
        self._lines = [(line, _plain(f"{line.label}: {line.text}")) for line in lines]

    def prove(self, quote: str, turn: object, by_the_person: bool = False) -> Proof:
        """A true quote counts though its turn is miscounted; the Proof has the right one."""
        pieces = _pieces(quote)
        if not pieces:
            return Proof(doubt="it gives no quote")
        found = [line for line, text in self._lines if _in_order(pieces, text)]
        if max(map(len, pieces)) < _SHORTEST and found:
            found = [n for n in found if n.turn == turn and len(n.text) < 2 * _SHORTEST]
            if not found:
                return Proof(doubt="its quote is too short to prove it")
        if not found:
            return Proof(doubt="its quote is not in the session")
        line = max(found, key=lambda n: (by_the_person and n.is_persons, n.turn == turn))
        doubt = "its quote is not your words" if by_the_person and not line.is_persons else ""
        return Proof(line, _around(line, pieces[0]), doubt)


def line_of(quote: str, text: str) -> int | None:
    """The line, from 0, on which a quote of a document starts. It may run over several."""
    pieces, lines = _pieces(quote), [_plain(line) for line in text.split("\n")]
    whole = " ".join(filter(None, lines))
    if max(map(len, pieces), default=0) < _SHORTEST or not _in_order(pieces, whole):
        return None
    ends = accumulate(len(line) + bool(line) for line in lines)
    return bisect_right(list(ends), whole.find(pieces[0]))


def _pieces(quote: str) -> list[str]:
    return [plain for piece in _GAP.split(quote) if (plain := _plain(piece).strip(" .,;:"))]


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).casefold().split())


def _in_order(pieces: Sequence[str], text: str) -> bool:
    at = 0
    for piece in pieces:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True


def _around(line: Passage, opening: str) -> str:
    """The quote's place, estimated from where it stands without its typography."""
    text, plain = line.text, _plain(line.text)
    at = max(plain.find(opening), 0) * len(text) // max(len(plain), 1)
    start, end = max(at - _AROUND, 0), at + len(opening) + _AROUND
    return f"{line.label}: {'…' * (start > 0)}{text[start:end].strip()}{'…' * (end < len(text))}"
