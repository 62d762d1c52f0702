"""How strongly a text calls for an item. From `ENOUGH` on, the item is told."""

from __future__ import annotations

from itertools import pairwise

from strata_tui.recall.terms import worth_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence

# A word that only this item has, and that no ordinary request has, scores 1.
ENOUGH = 2.1
# Between the phrases of a stored text.
BREAK = " | "

_BODY, _PAIR, _WHOLE_REQUEST, _WHOLE_CUE = 0.5, 0.4, 0.3, 1
# Such an item has fewer of the words that a request might use.
_WITHOUT_CUES = 1.15
# Longer texts than these share words by chance, and their scores shrink.
_USUAL_REQUEST, _USUAL_ITEM = 12, 30
_SHORTEST_NAME = 9


class Profile:
    """An item's stems: those of its title and cues, those of the rest, and the cues alone."""

    def __init__(self, leading: str, body: str, cues: str) -> None:
        self._leading = set(leading.split())
        self._all = self._leading.union(body.split())
        self._text = f" {leading}{BREAK}{body} "
        self._cues = cues.split(BREAK) if cues else []

    def score(
        self, stems: Sequence[str], weight: Callable[[str], float]
    ) -> tuple[float, list[str]]:
        """For a request, with the stems that they share, best first."""
        asked = set(stems)
        shared = {s: weight(s) * (1 if s in self._leading else _BODY) for s in asked & self._all}
        pairs = {pair for pair in pairwise(stems) if pair[0] in shared and pair[1] in shared}
        score = sum(shared.values()) + _PAIR * sum(
            (weight(one) + weight(other)) / 2
            for one, other in pairs
            if f" {one} {other} " in self._text
        )
        score += (
            max((sum(map(weight, cue)) for cue in self._cues_in(stems)), default=0) * _WHOLE_CUE
        )
        score *= _wholeness(shared, asked) * (1 if self._cues else _WITHOUT_CUES)
        score /= (
            max(len(asked) / _USUAL_REQUEST, 1) * (max(len(self._all), 15) / _USUAL_ITEM) ** 0.2
        )
        return score, sorted(shared, key=lambda stem: (-shared[stem], stem))

    def quoted(
        self, stems: Sequence[str], weight: Callable[[str], float]
    ) -> tuple[float, list[str]]:
        """For a line of an error: the stems that follow each other in the item too, or a cue."""
        pairs = (pair for pair in pairwise(stems) if f" {pair[0]} {pair[1]} " in self._text)
        shared = list(dict.fromkeys(stem for pair in pairs for stem in pair))
        score = sum(map(weight, shared)) * _wholeness(shared, set(stems))
        for cue in self._cues_in(stems):
            # A cue was written to be matched, and an error's name is one word.
            is_name = len(cue) == 1 and len(cue[0]) >= _SHORTEST_NAME
            if sum(map(weight, cue)) > (0.7 if is_name else 1.2):
                return ENOUGH + score, shared or cue
        return score, shared

    def _cues_in(self, stems: Sequence[str]) -> list[list[str]]:
        line = f" {' '.join(stems)} "
        return [cue.split() for cue in self._cues if f" {cue} " in line]


def _wholeness(shared: Collection[str], asked: Collection[str]) -> float:
    """A short request that an item answers in full counts for more, unless any request is so."""
    if sum(worth_of(stem) == 1 for stem in shared) < 2:
        return 1
    return 1 + _WHOLE_REQUEST * sum(map(worth_of, shared)) / sum(map(worth_of, asked))
