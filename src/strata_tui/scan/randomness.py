"""Whether letters and digits were drawn at random, or spell a name."""

from functools import cache, lru_cache
from itertools import pairwise
from math import log2

from strata_tui.documents.regex import regex

# The bits that a letter (column) costs after another (row) in a word, in hexadecimal. The first
# row and column stand for the word's edge. tests/scan/scan_letter_costs.py prints this table.
_COSTS = (
    "c45344455487545548434565889",
    "6a545975b5b6343c5b34366776a",
    "43756388a45a27846c446399a58",
    "43a5839935c4479299573599a7c",
    "15786288a39a59759b65758a97c",
    "2584366797b955386733496758a",
    "3498644892ac59837a4654a9a6c",
    "1598929644cc57558c457589c98",
    "339a72aa93ca67839c5746b9c7c",
    "75545555cac845246a543b5c6c6",
    "338682888586888368657288868",
    "25776286b3b8595779737685b7b",
    "33875279a3b939837c855589c4b",
    "435872aaa3c875843ca575bcc8c",
    "3484446385a778657a943669b8b",
    "57654876a6b644254c35545589a",
    "3398738964c839934a354598b5c",
    "489969997999696979659097999",
    "33865276a3b765647c544678b6c",
    "26a5838954b7778559943498b6c",
    "2496727b43c967847c445597969",
    "65456466b5ca34374c3339ac9cc",
    "4297a18aa3bbb895ab78bab899b",
    "3388638a43ba69449b4479979bb",
    "2574636b73b9668739763888568",
    "18767588a5bb66564b744a76ba8",
    "439971699399778489885899966",
)
_LETTERS = " abcdefghijklmnopqrstuvwxyz"
_PIECE = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_SAMPLE = 96
_BITS_A_PIECE = 1.5
_BITS_A_DIGIT = 4.2
_BITS_AN_INITIAL = 6


def surprise(value: str) -> float:
    """How many more bits the value costs as words and numbers than as a draw from its alphabet.

    Names score below zero and random values above, each further the longer it is.
    """
    pieces = _PIECE.findall(value[:_SAMPLE])
    joined = "".join(pieces)
    # Padding and tables of flags spell nothing either, but a draw uses much of its alphabet.
    if len(set(joined)) <= min(len(joined) / 3, 12):
        return -len(joined)
    # Abbreviations and numbers are costly, but chance does not put whole words between them.
    if sum(len(piece) for piece in pieces if _is_word(piece)) > max(len(joined) / 3, 8):
        return -len(joined)
    has_small_letters = sum(map(str.islower, joined)) > len(joined) / 7
    alphabet = 26 * has_small_letters + 26 * (joined != joined.lower())
    alphabet += 0 if joined.isalpha() else 10
    return sum(map(_cost, pieces)) - len(joined) * log2(max(alphabet, 10))


def _is_word(piece: str) -> bool:
    return len(piece) >= 4 and piece[-1].islower() and _cost(piece) < (len(piece) + 1) * 4.6


@lru_cache(maxsize=4096)
def _cost(piece: str) -> float:
    if piece.isdigit():
        return 2 * _BITS_A_PIECE + len(piece) * _BITS_A_DIGIT
    spelt = sum(map(_pair_costs().__getitem__, pairwise(f" {piece.lower()} ")))
    if piece.isupper() and 3 <= len(piece) <= 5:
        return _BITS_A_PIECE + min(spelt, len(piece) * _BITS_AN_INITIAL)
    return _BITS_A_PIECE + spelt


@cache
def _pair_costs() -> dict[tuple[str, str], int]:
    return {
        (first, second): int(cost, 16)
        for first, row in zip(_LETTERS, _COSTS, strict=True)
        for second, cost in zip(_LETTERS, row, strict=True)
    }
