"""Finding texts that are copies of each other, without comparing every pair.

Each text keeps the smallest hashes of its runs of three words. Copies share most of those, so only
texts that share several are read and compared.
"""

from __future__ import annotations

import hashlib
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import combinations, pairwise
from zlib import crc32

from msgspec import Struct

from strata_tui.documents.word_breaks import terms_of

_SKETCH_SIZE = 16
_LEAST_SHARED = 3
# Shorter texts differ in meaning by a word, so they must be equal to count as copies.
_SHORTEST_COMPARED = 14
_LEAST_OVERLAP = 0.72
_LEAST_SIZE_RATIO = 0.4
# A run that more texts share is a template's: they are paired along a chain, not each with each.
_MOST_PAIRED = 6


class Sketch(Struct, array_like=True, frozen=True, gc=False):
    """A text's length in words, a digest of those words, and its smallest hashes."""

    words: int
    digest: bytes
    # Packed, since an audit decodes every sketch and seldom looks into one.
    hashes: bytes


def sketch_of(body: str) -> Sketch:
    """The same in every process: Python does not salt the hash of integers."""
    spaced = " ".join(terms_of(body)).encode(errors="replace")
    codes = list(map(crc32, spaced.split()))
    runs = set(map(hash, zip(codes, codes[1:], codes[2:], strict=False)))
    digest = hashlib.blake2b(spaced, digest_size=8).digest()
    return Sketch(len(codes), digest, array("q", nsmallest(_SKETCH_SIZE, runs)).tobytes())


def candidate_pairs(sketches: Sequence[Sketch]) -> Iterator[tuple[int, int]]:
    """The positions of texts that may be copies."""
    first: dict[int, int] = {}
    holders: dict[int, list[int]] = {}
    for position, sketch in enumerate(sketches):
        for code in array("q", sketch.hashes) if sketch.words >= _SHORTEST_COMPARED else ():
            if (earlier := first.setdefault(code, position)) != position:
                holders.setdefault(code, [earlier]).append(position)
    shared: Counter[tuple[int, int]] = Counter()
    for held in holders.values():
        shared.update(combinations(held, 2) if len(held) <= _MOST_PAIRED else pairwise(held))
    return (pair for pair, times in shared.items() if times >= _LEAST_SHARED)


def word_pairs(body: str) -> set[tuple[str, str]]:
    """What two texts are compared by: one changed word spoils only two of these."""
    return set(pairwise(terms_of(body)))


def similarity(one: set[tuple[str, str]], other: set[tuple[str, str]]) -> float:
    """The share of the shorter text that the longer holds, or 0 if they are not copies."""
    fewer, more = sorted((len(one), len(other)))
    overlap = len(one & other) / fewer if fewer else 0
    return overlap if overlap >= _LEAST_OVERLAP and fewer >= more * _LEAST_SIZE_RATIO else 0
