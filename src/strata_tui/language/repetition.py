"""Find the same point made on several dates."""

from __future__ import annotations

import datetime
import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.language.agreement import agreement, is_within_reach
from strata_tui.language.cues import is_chore, is_correction, is_lasting_preference, looks_pasted
from strata_tui.language.statement import Statement, read_statement

_Lines = Sequence[tuple[str, datetime.date]]
_Seed = tuple[int, ...]
_MOST_LINES_ON_RARE_SUBJECT = 8
_MOST_CHANCE_MEETINGS = 0.05
# "Now let me read the tests" announces a step; it recurs without being worth remembering.
_ANNOUNCEMENT = regex(r"\W*(?:\w+,? )?(?:let me|i['’]ll|i will|je vais) (?!never|always|not)", re.I)

_MOST_INDEXED_TERMS = 12
# However common a key is, a line meets only this many lines on each side of it.
_WINDOW = 12
_LONGEST_LIST = 200
_MOST_NEIGHBOURS = 6
_MOST_PER_DATE = 2

_Key = tuple[str, ...]


class Repeat(Struct, frozen=True):
    members: tuple[int, ...]
    """Indexes into the lines, by date."""
    representative: int
    """The index of the member that best states the point as a lasting rule."""
    score: float
    """Higher for closer wording and more dates. Only the order means anything."""


def find_repeats(lines: Sequence[tuple[str, datetime.date]], min_dates: int = 3) -> list[Repeat]:
    """Points made on at least `min_dates` dates (two at the least), best first.

    A line is in one Repeat at most.
    """
    readings = {
        text: read_statement(text)
        for text in {text for text, _ in lines}
        if _can_make_a_point(text)
    }
    statements = {
        line: readings[text]
        for line, (text, _) in enumerate(lines)
        if text in readings and readings[text].terms
    }
    dates = [date for _, date in lines]
    index = NeighbourIndex(statements, dates)
    neighbours = {line: index.neighbours(line) for line in statements}
    free = set(statements)
    repeats = []
    for closeness, seed in _seeds(statements, index, neighbours, dates, 3 if min_dates >= 3 else 2):
        if not free.issuperset(seed):
            continue
        members = _grow(seed, statements, index, neighbours, free)
        free -= members
        if len({dates[line] for line in members}) >= min_dates:
            repeats.append(_describe(members, closeness, statements, lines))
    return sorted(repeats, key=lambda repeat: (-repeat.score, repeat.members))


def _can_make_a_point(text: str) -> bool:
    return not (is_chore(text) or looks_pasted(text) or _ANNOUNCEMENT.match(text))


def _seeds(
    statements: Mapping[int, Statement],
    index: NeighbourIndex,
    neighbours: Mapping[int, list[int]],
    dates: Sequence[datetime.date],
    size: int,
) -> list[tuple[float, _Seed]]:
    """The smallest groups that agree, closest first."""
    candidates = {
        tuple(sorted((line, *others)))
        for line, near in neighbours.items()
        for others in combinations(near, size - 1)
        if (size == 2 or dates[others[0]] != dates[others[1]])
        and not (statements[line].terms & statements[others[0]].terms).isdisjoint(
            statements[others[-1]].terms
        )
    }
    judged = ((_judge([statements[line] for line in seed], index), seed) for seed in candidates)
    return sorted((pair for pair in judged if pair[0]), key=lambda pair: (-pair[0], pair[1]))


def _judge(group: Sequence[Statement], index: NeighbourIndex) -> float:
    core = frozenset.intersection(*[statement.terms for statement in group])
    if not core:
        return 0.0
    is_common = index.count(core) > _MOST_LINES_ON_RARE_SUBJECT
    # Most candidates end here: one common word, on which nobody takes a side.
    if is_common and len(core) == 1 and not any(statement.objects for statement in group):
        return 0.0
    could_be_chance = index.chance_meetings(core) > _MOST_CHANCE_MEETINGS
    return agreement(group, subject_is_common=is_common, could_be_chance=could_be_chance)


def _grow(
    seed: _Seed,
    statements: Mapping[int, Statement],
    index: NeighbourIndex,
    neighbours: Mapping[int, list[int]],
    free: set[int],
) -> set[int]:
    """Add the lines that agree with the seed itself, so that a group cannot drift."""
    core = frozenset.intersection(*(statements[line].terms for line in seed))
    founders = [statements[line] for line in seed]
    anchors = list(combinations(founders, 2))

    @cache
    def fits(statement: Statement) -> bool:
        return is_within_reach(statement, founders) and any(
            _judge([*pair, statement], index) for pair in anchors
        )

    members = set(seed)
    seen = set(seed)
    waiting = index.containing(core).union(*map(index.sharing_a_pair, seed))
    while waiting := (waiting & free) - seen:
        seen |= waiting
        joining = {line for line in waiting if fits(statements[line])}
        members |= joining
        waiting = {other for line in joining for other in neighbours[line]}
    return members


def _describe(
    members: set[int], closeness: float, statements: Mapping[int, Statement], lines: _Lines
) -> Repeat:
    by_date = tuple(sorted(members, key=lambda line: (lines[line][1], line)))
    counts = Counter(term for line in members for term in statements[line].terms)
    shared = frozenset(term for term, count in counts.items() if 2 * count > len(members))
    date_count = len({lines[line][1] for line in members})
    first_with_text = {lines[line][0]: line for line in reversed(by_date)}
    return Repeat(
        members=by_date,
        representative=max(
            first_with_text.values(),
            key=lambda line: _fitness_as_rule(lines[line][0], statements[line], shared),
        ),
        score=round((1 + closeness) * math.log2(date_count), 3),
    )


def _fitness_as_rule(text: str, statement: Statement, shared: frozenset[str]) -> float:
    """General, complete and to the point, and not the story of one day."""
    on_point = len(statement.terms & shared)
    return (
        is_lasting_preference(text)
        + 0.5 * is_correction(text)
        + 0.5 * statement.is_rule
        - statement.has_friction
        - statement.is_anecdote
        + 2 * on_point / max(len(shared), 1)
        + 0.5 * on_point / len(statement.terms)
    )


class NeighbourIndex:
    def __init__(self, statements: Mapping[int, Statement], dates: Sequence[datetime.date]) -> None:
        self._dates = dates
        self._counts: dict[frozenset[str], int] = {}
        self._by_term: defaultdict[str, set[int]] = defaultdict(set)
        for line, statement in statements.items():
            for term in statement.terms:
                self._by_term[term].add(line)
        self._keys = {line: self._keys_of(statement) for line, statement in statements.items()}
        self._by_key: defaultdict[_Key, list[int]] = defaultdict(list)
        for line in sorted(statements):
            for key in self._keys[line]:
                self._by_key[key].append(line)

    def containing(self, terms: frozenset[str]) -> set[int]:
        """The lines that have all of these terms."""
        return set.intersection(*sorted((self._by_term[term] for term in terms), key=len))

    def sharing_a_pair(self, line: int) -> set[int]:
        """Every line with two of this one's terms, unless that pair is all over the place."""
        lists = (self._by_key[key] for key in self._keys[line] if len(key) == 2)
        return {other for lines in lists if len(lines) <= _LONGEST_LIST for other in lines}

    def count(self, terms: frozenset[str]) -> int:
        if terms not in self._counts:
            self._counts[terms] = len(self.containing(terms))
        return self._counts[terms]

    def chance_meetings(self, terms: frozenset[str]) -> float:
        """How many lines would have all these terms, going by how often they occur apart."""
        together, total = self.count(terms), len(self._keys)
        shares = sorted((len(self._by_term[term]) - together) / total for term in terms)
        return total * math.prod(shares)

    def neighbours(self, line: int) -> list[int]:
        """The closest lines from other dates, closest first."""
        shared_keys: Counter[int] = Counter()
        for key in self._keys[line]:
            lines = self._by_key[key]
            if len(lines) > 1:
                place = bisect_left(lines, line)
                shared_keys.update(lines[max(0, place - _WINDOW) : place + _WINDOW + 1])
        taken = Counter({self._dates[line]: _MOST_PER_DATE})
        closest: list[int] = []
        for other, _ in shared_keys.most_common():
            if taken[self._dates[other]] < _MOST_PER_DATE:
                taken[self._dates[other]] += 1
                closest.append(other)
                if len(closest) == _MOST_NEIGHBOURS:
                    break
        return closest

    def _keys_of(self, statement: Statement) -> list[_Key]:
        """Pairs of terms, then single ones, rarest first so that ties favour the rare."""
        recurring = [term for term in statement.terms if len(self._by_term[term]) > 1]
        recurring.sort(key=lambda term: (len(self._by_term[term]), term))
        rarest = recurring[:_MOST_INDEXED_TERMS]
        return [*combinations(rarest, 2), *((term,) for term in rarest[:3])]
