"""Ranking notes by how like some others they are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

from strata_tui.language.words import terms
from strata_tui.model.item import Item, NoteInfo


def most_alike_first(notes: Sequence[Item], to: Sequence[Item]) -> list[Item]:
    """By the words of their headers, of which the rare ones count most. Ties keep their order."""
    said = {note: _terms_of(note) for note in notes}
    wanted = frozenset[str]().union(*map(_terms_of, to))
    holders = Counter(term for own in said.values() for term in own & wanted)

    def likeness(note: Item) -> float:
        shared = sum(log(1 + len(notes) / holders[term]) for term in sorted(said[note] & wanted))
        return shared / sqrt(len(said[note]) or 1)

    return sorted(notes, key=likeness, reverse=True)


def _terms_of(note: Item) -> frozenset[str]:
    info = note.about(NoteInfo)
    words = " ".join((note.title, info.heading, info.description, *note.tags, *info.cues))
    return terms(words.replace("_", " ").replace("-", " "))
