"""An inverted index that gives each statement the few others most like it."""

import datetime
import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from strata_tui.language.statement import Statement

_MOST_INDEXED_TERMS = 12
# However common a key is, a line meets only this many lines on each side of it.
_WINDOW = 12
_LONGEST_LIST = 200
_MOST_NEIGHBOURS = 6
_MOST_PER_DATE = 2

_Key = tuple[str, ...]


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
