"""One hit for a line, however many items hold it: a close puts a fact in up to four places."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import islice

from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import sentences
from strata_tui.model.kind import Kind
from strata_tui.search.hits import ItemHit

# The item's hit by its best line, other than those of these numbers.
FindHit = Callable[[Collection[int]], ItemHit | None]

_RETELLING, _FACT, _ORIGINAL = range(3)
_STANDING = {Kind.FACT: _FACT} | dict.fromkeys(
    (Kind.SESSION, Kind.HANDOFF, Kind.JOURNAL, Kind.CAPTURE, Kind.INDEX), _RETELLING
)
_LABEL = regex(r"^[\w ]{1,24}:\** ")
_MOST_LINES_TRIED, _MOST_LINES_READ, _LONGEST_LINE = 3, 12, 4_000


class Folding:
    """Takes hits best first. Without `by_words`, only those of the very same line are folded."""

    def __init__(self, by_words: bool) -> None:
        self._by_words = by_words
        self.hits: list[ItemHit] = []
        self._finders: list[FindHit] = []
        # What is shown already, with the place in `hits` that shows it.
        self._by_line: dict[tuple[str, int], int] = {}
        self._by_wording: dict[str, list[int]] = {}
        self._unread: list[tuple[int, ItemHit]] = []
        self._has_lesser = False

    def add(self, find: FindHit) -> int | None:
        """The place in `hits` of a new one. A copy gives none, and is named by its original."""
        if not (first := find(())):
            return None
        hit, score, tried = first, first.score, list[int]()
        while (place := self._place_of(hit)) is not None:
            if not tried and _standing(hit) > _standing(self.hits[place]):
                # The two change places, and the lesser is judged as any copy is.
                held = self.hits[place]
                self.hits[place] = hit._replace(score=held.score, also_in=held.also_in)
                self._note(place, hit)
                find, self._finders[place] = self._finders[place], find
                first = hit = held._replace(also_in=())
            # A record may have more to say than the line that it shares.
            tried.append(hit.line)
            other = find(tried) if _standing(hit) == _RETELLING else None
            if not other or len(tried) > _MOST_LINES_TRIED or _matched(other) < _matched(first):
                self._name(place, hit)
                return None
            hit = other
        self.hits.append(hit._replace(score=score))
        self._finders.append(find)
        self._note(len(self.hits) - 1, hit)
        return len(self.hits) - 1

    def _place_of(self, hit: ItemHit) -> int | None:
        """Of the hit that has this one's line or its words. Two notes are never one."""
        if (place := self._by_line.get(hit.place)) is not None:
            return place
        is_original = _standing(hit) == _ORIGINAL
        if not self._by_words or (is_original and not self._has_lesser):
            return None
        # Only now, so that a list of notes alone costs nothing.
        for place, held in self._unread:
            for said in _wordings(held):
                self._by_wording.setdefault(said, []).append(place)
        self._unread.clear()
        for place in sorted(n for said in _wordings(hit) for n in self._by_wording.get(said, ())):
            held = self.hits[place]
            projects = {hit.listed["project"], held.listed["project"]} - {""}
            if len(projects) < 2 and not (is_original and _standing(held) == _ORIGINAL):
                return place
        return None

    def _note(self, place: int, hit: ItemHit) -> None:
        self._by_line.setdefault(hit.place, place)
        self._unread.append((place, hit))
        self._has_lesser |= _standing(hit) < _ORIGINAL

    def _name(self, place: int, copy: ItemHit) -> None:
        held = self.hits[place]
        named = dict.fromkeys((*held.also_in, copy.place))
        self.hits[place] = held._replace(also_in=tuple(at for at in named if at != held.place))
        self._by_line.setdefault(copy.place, place)


def _wordings(hit: ItemHit) -> set[str]:
    """What a copy would have too: a record's line that is shown, or any of a note's that match."""
    words, is_retelling = _words_in(hit.snippet, hit.spans), _standing(hit) == _RETELLING
    lines = [hit.lines[hit.line - hit.listed["line"]]] if is_retelling else hit.lines
    matching = (line for line in lines if any(word in line.casefold() for word in words))
    said = [line[:_LONGEST_LINE].lstrip("#-* \t") for line in islice(matching, _MOST_LINES_READ)]
    if not is_retelling:
        said += [hit.title] * bool(hit.title_spans)
    elif said:
        # A journal runs together the lines that a record has under labels.
        line = _LABEL.sub("", said[0])
        parts = sentences(line) or [line]
        said += line, max(parts, key=lambda part: sum(w in part.casefold() for w in words))
    return set(map(wording, said))


def _standing(hit: ItemHit) -> int:
    """Of two copies, the higher is shown."""
    return _STANDING.get(hit.listed["kind"], _ORIGINAL)


def _words_in(text: str, spans: Collection[tuple[int, int]]) -> set[str]:
    return {text[start:end].casefold() for start, end in spans}


def _matched(hit: ItemHit) -> int:
    return len(_words_in(hit.snippet, hit.spans) | _words_in(hit.title, hit.title_spans))
