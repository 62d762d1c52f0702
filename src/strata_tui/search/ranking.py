"""One list of hits: memory that has every word, and then the rest of memory among the sessions."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from heapq import merge
from typing import NamedTuple

from strata_tui.documents.word_breaks import folded
from strata_tui.search.folding import Folding
from strata_tui.search.hits import SearchHit, SessionHit
from strata_tui.search.item_ranking import ItemRanking
from strata_tui.search.query import Query
from strata_tui.search.spelling import Ask, Wording, wording_of
from strata_tui.search.turn_ranking import (
    TurnRanking,
    TurnSource,
    best_by_session,
    blended,
    rarity,
)

# A cosine counts for so many times the best score by words.
_MEANING = 3
# Below this, nearness alone makes no hit.
_NEAR_ENOUGH = 0.3
# For each hit that is asked for, so many items are looked at, as copies take no place.
_MOST_COPIES = 20


class Nearness(NamedTuple):
    """The rows nearest in meaning to a query, each with its cosine."""

    items: Mapping[int, float] = {}
    passages: Mapping[int, float] = {}


class Indexes(NamedTuple):
    """Where to look. `owners` are the rows of this project in the index of items."""

    items: Ask
    owners: Sequence[int] | None
    turns: Sequence[TurnSource]


class _Contender(NamedTuple):
    # Scores of two indexes do not compare, but how much of the query a text has does.
    strength: float
    hit: Callable[[float], SessionHit | int | None]


def ranked(
    indexes: Indexes,
    query: Query,
    today: date,
    limit: int,
    near: Callable[[Sequence[TurnSource]], Nearness] | None = None,
) -> list[SearchHit]:
    """The best hits, with scores that never rise. Without words, the newest."""
    projects = query.of("project")
    sources = [
        source
        for source in (indexes.turns if query.wants_turns else ())
        if not projects or folded(source.project) in projects
    ]
    wording = wording_of(query, [*[indexes.items] * query.wants_memory, *(s.ask for s in sources)])
    items = ItemRanking(indexes.items, query, indexes.owners, today)
    full = items.with_every_word(wording, _MOST_COPIES * limit) if query.wants_memory else {}
    # Whoever asks for sessions' records wants each that has the line.
    folding = Folding(by_words=not query.of("kind"))
    for each in full.items():
        if len(folding.hits) == limit:
            break
        folding.add(partial(items.hit, *each, wording, True))
    # A number stands for a place in the folding, where a better copy may yet take over.
    hits: list[SessionHit | int | None] = [*range(len(folding.hits))]
    if room := limit - len(hits):
        turns, ceiling = TurnRanking(sources, query, wording), min(full.values(), default=1)
        if not query.phrases:
            hits += (turns.hit(rows, ceiling, True) for rows in turns.newest(room).values())
        else:
            nearness = near(sources) if near and not wording.quoted else Nearness()
            rest = _Rest(items, turns, wording, nearness, indexes.items)
            notes = rest.of_memory(full, limit, folding) if query.wants_memory else iter(())
            both, score = merge(notes, rest.of_sessions(limit), key=lambda c: -c.strength), ceiling
            for candidate in both:
                score = min(score, ceiling * candidate.strength / (2 + _MEANING))
                if (hit := candidate.hit(score)) is not None:
                    hits.append(hit)
                if len(hits) == limit:
                    break
    return [folding.hits[hit] if isinstance(hit, int) else hit for hit in hits if hit is not None]


class _Rest:
    """Each kind of hit in its own order."""

    def __init__(
        self, items: ItemRanking, turns: TurnRanking, wording: Wording, near: Nearness, ask: Ask
    ) -> None:
        self._items, self._turns, self._wording, self._near = items, turns, wording, near
        self._in_items = [items.holding(way) for way in wording.telling]
        self._in_turns = turns.holding
        total = turns.passages + ask("SELECT count(*) FROM entries", ())[0][0]
        holders = zip(self._in_items, self._in_turns, strict=True)
        self._weights = [rarity(len(some) + len(more), total) for some, more in holders]

    def _share(self, row: int, holding: Sequence[list[int]]) -> float:
        held = (
            weight for weight, rows in zip(self._weights, holding, strict=True) if _has(rows, row)
        )
        return sum(held) / sum(self._weights)

    def of_memory(
        self, but: Mapping[int, float], limit: int, folding: Folding
    ) -> Iterator[_Contender]:
        def add(row: int, score: float) -> int | None:
            return folding.add(partial(items.hit, row, score, self._wording, False))

        items, near = self._items, self._items.passing(self._near.items)
        has_more = any(row not in but for rows in self._in_items for row in rows)
        most = len(but) + 2 * limit
        scores = _fused(items.with_any_word(self._wording, most) if has_more else {}, near)
        for row in sorted(scores.keys() - but.keys(), key=lambda row: (-scores[row], row)):
            strength = self._share(row, self._in_items) + _MEANING * near.get(row, 0)
            yield _Contender(strength, partial(add, row))

    def of_sessions(self, limit: int) -> Iterator[_Contender]:
        turns, cosines = self._turns, self._turns.passing(self._near.passages)
        by_words, best = turns.by_words(limit)
        # The passages that are not listed are no nearer than the last that is.
        nearest, least = best_by_session(cosines), min(self._near.passages.values(), default=0)
        whole = blended((), {}, 1)
        near = {s: blended(nearest.get(s, ()), cosines, least) / whole for s in {*best, *nearest}}
        for session in turns.in_order(_fused(by_words, near)):
            strengths = {
                row: self._share(row, self._in_turns) + _MEANING * cosines.get(row, least)
                for row in (*best.get(session, ()), *nearest.get(session, ()))
            }
            (rows,) = best_by_session(strengths).values()
            is_full = all(_has(holders, rows[0]) for holders in self._in_turns)
            yield _Contender(strengths[rows[0]], partial(turns.hit, rows, has_every_word=is_full))


def _has(rows: Sequence[int], row: int) -> bool:
    at = bisect_left(rows, row)
    return at < len(rows) and rows[at] == row


def _fused(by_words: Mapping[int, float], near: Mapping[int, float]) -> dict[int, float]:
    best = max(by_words.values(), default=0) or 1
    found = {*by_words, *(key for key, cosine in near.items() if cosine >= _NEAR_ENOUGH)}
    return {key: by_words.get(key, 0) / best + _MEANING * near.get(key, 0) for key in found}
