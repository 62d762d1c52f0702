"""Ranking sessions by their passages, in the indexes that `search/turn_index.py` builds.

A passage's row says which session it is of and what it is, so ranking reads only lists of rows.
"""

from __future__ import annotations

import json
import os
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from heapq import nlargest
from math import inf, log
from typing import NamedTuple

import Stemmer

from strata_tui.documents.text import one_line, visible
from strata_tui.documents.word_breaks import folded
from strata_tui.search.hits import FoundPassage, SessionHit
from strata_tui.search.item_ranking import rows_matching
from strata_tui.search.query import SPEAKER_OF, Query
from strata_tui.search.snippet import spans_in
from strata_tui.search.spelling import Ask, Spelling, Wording, all_of, expression

WHATS = tuple(SPEAKER_OF)
WHAT_BITS, SESSION_SHIFT, PROJECT_SHIFT = 3, 28, 52
# What people and the agent said to each other is likelier to be remembered.
WEIGHTS = tuple({"report": 0.8, "error": 0.8, "command": 0.7, "edit": 0.7}.get(w, 1) for w in WHATS)
_WHAT = (1 << WHAT_BITS) - 1
# BM25's k1, for the number of a session's passages that have a word.
_SATURATION = 4
# What a session has as a whole counts for so much beside its best passages.
_AS_A_WHOLE = 0.5
# A session's best three passages count for so much.
_BEST = (1, 0.25, 0.25)
_SPARE_SESSIONS = 160
# Nearly every passage has a word that starts with some two letters.
_SHORTEST_PREFIX = 3


class TurnSource(NamedTuple):
    """One project's index."""

    ask: Ask
    project: str
    root: str


def rarity(holding: int, among: int) -> float:
    """BM25's weight of a word."""
    return log(1 + (max(among - holding, 0) + 0.5) / (holding + 0.5))


def best_by_session(scores: Mapping[int, float]) -> dict[int, list[int]]:
    """Each session's best rows, best first."""
    best: dict[int, list[int]] = {}
    for row in sorted(scores, key=scores.__getitem__, reverse=True):
        if len(rows := best.setdefault(row >> SESSION_SHIFT, [])) < len(_BEST):
            rows.append(row)
    return best


def _by_session(rows: Sequence[int]) -> dict[int, int]:
    """How many of some rows, which are in order, each session has."""
    counts, at = {}, 0
    while at < len(rows):
        session = rows[at] >> SESSION_SHIFT
        end = bisect_left(rows, (session + 1) << SESSION_SHIFT, at)
        counts[session], at = end - at, end
    return counts


def blended(rows: Sequence[int], scores: Mapping[int, float], otherwise: float = 0) -> float:
    values = [*(scores[row] for row in rows), *[otherwise] * len(_BEST)]
    return sum(weight * value for weight, value in zip(_BEST, values, strict=False))


class TurnRanking:
    """One query. Rows and sessions carry their source's place in their highest bits."""

    def __init__(self, sources: Sequence[TurnSource], query: Query, wording: Wording) -> None:
        self._sources, self._query = sources, query
        self._sizes: dict[int, int] = {}
        # The sessions that pass the filters, each with the time of its end.
        self._ends: dict[int, float] = {}
        self._out_of_time: set[int] = set()
        for place, source in enumerate(sources):
            self._admit(place << PROJECT_SHIFT, source)
        wanted = query.of("speaker")
        self._whats = {n for n, w in enumerate(WHATS) if not wanted or SPEAKER_OF[w] in wanted}
        self.passages = sum(self._sizes.values())
        self.holding = [self._holding(way, way is wording.telling[-1]) for way in wording.telling]
        self._marked = _with_stems(wording.marked)
        self._quoting = set(self._rows(all_of(wording.quoted))) if wording.quoted else None
        self._sifts_passages = bool(wanted or self._out_of_time or wording.quoted)

    def _admit(self, base: int, source: TurnSource) -> None:
        query, first = self._query, base >> SESSION_SHIFT
        since, until = _moment(query.since, time.min, -inf), _moment(query.until, time.max, inf)
        editors = sessions_that_changed(
            source.ask, (p.removeprefix(f"{source.root}/") for p in query.of("file"))
        )
        branches, agents = query.of("branch"), tuple(query.of("agent") or [""])
        asked = (
            "SELECT number, passages, agent, branch, started, ended FROM sessions WHERE passages"
        )
        for number, passages, agent, branch, started, ended in source.ask(asked, ()):
            self._sizes[first + number] = passages
            if ended < since or started > until or not agent.startswith(agents):
                continue
            if branches and folded(branch) not in branches:
                continue
            if query.of("file") and number not in editors:
                continue
            self._ends[first + number] = ended
            if started < since or ended > until:
                outside = (
                    "SELECT id FROM passages WHERE id BETWEEN ? AND ? AND time NOT BETWEEN ? AND ?"
                )
                rows = source.ask(outside, [*rows_of(number), since, until])
                self._out_of_time.update(base + row for (row,) in rows)

    def _holding(self, way: Sequence[Spelling], is_last: bool) -> list[int]:
        """The index knows inflections, so a word is taken for a start only if it may be one."""
        whole = [spelling for spelling in way if not spelling.is_prefix]
        if not is_last and (rows := self._rows(expression(whole))):
            return rows
        begun = (s for s in way if s.is_prefix and len("".join(s.terms)) >= _SHORTEST_PREFIX)
        return self._rows(expression([*whole, *begun]))

    def _rows(self, match: str) -> list[int]:
        found: list[int] = []
        for place, source in enumerate(self._sources):
            rows = rows_matching(source.ask, match)
            found += [row + (place << PROJECT_SHIFT) for row in rows] if place else rows
        return found

    def passing(self, scores: Mapping[int, float]) -> dict[int, float]:
        """The rows that pass the filters."""
        ends, whats, late, quoting = self._ends, self._whats, self._out_of_time, self._quoting
        return {
            row: score
            for row, score in scores.items()
            if row >> SESSION_SHIFT in ends and row & _WHAT in whats and row not in late
            if quoting is None or row in quoting
        }

    def by_words(self, limit: int) -> tuple[dict[int, float], dict[int, list[int]]]:
        """Each session's score, from all of it and from its best passages; and those passages."""
        scores, promise, weighed = dict[int, float](), dict[int, float](), []
        for rows in self.holding if self._ends else ():
            counts, weight = _by_session(rows), rarity(len(rows), self.passages)
            whole = rarity(len(counts), len(self._sizes)) * (_SATURATION + 1) * _AS_A_WHOLE
            per_passage = _SATURATION * len(self._sizes) / self.passages
            if self._sifts_passages:
                rows = list(self.passing(dict.fromkeys(rows, 0)))
            weighed.append((rows, weight))
            for session in (
                _by_session(rows) if self._sifts_passages else counts
            ).keys() & self._ends.keys():
                times = counts[session]
                gain = whole * times / (times + per_passage * self._sizes[session])
                scores[session] = scores.get(session, 0) + gain
                promise[session] = promise.get(session, 0) + gain + weight
        # Only the sessions that have the most of the query are looked at passage by passage.
        chosen, best = nlargest(limit + _SPARE_SESSIONS, promise, promise.__getitem__), {}
        for session in chosen:
            (first, last), sums = rows_of(session), dict[int, float]()
            for rows, weight in weighed:
                for row in rows[bisect_left(rows, first) : bisect_left(rows, last + 1)]:
                    sums[row] = sums.get(row, 0) + weight * WEIGHTS[row & _WHAT]
            best[session] = sorted(sums, key=sums.__getitem__, reverse=True)[: len(_BEST)]
            scores[session] += blended(best[session], sums)
        return {session: scores[session] for session in chosen}, best

    def newest(self, limit: int) -> dict[int, list[int]]:
        """For a query without words: the latest sessions, each with its first passage that fits."""
        found: dict[int, list[int]] = {}
        for session in self.in_order(dict.fromkeys(self._ends, 0)):
            source, base = self._source_of(session << SESSION_SHIFT)
            span = rows_of(session - (base >> SESSION_SHIFT))
            rows = source.ask("SELECT id FROM passages WHERE id BETWEEN ? AND ?", span)
            fitting = self.passing({base + row: 0 for (row,) in rows if row & _WHAT})
            if fitting:
                found[session] = [min(fitting)]
            if len(found) == limit:
                break
        return found

    def in_order(self, scores: Mapping[int, float]) -> list[int]:
        """Best first, and the latest of equals."""
        return sorted(scores, key=lambda key: (scores[key], self._ends[key]), reverse=True)

    def _source_of(self, row: int) -> tuple[TurnSource, int]:
        return self._sources[row >> PROJECT_SHIFT], row >> PROJECT_SHIFT << PROJECT_SHIFT

    def hit(self, rows: Sequence[int], score: float, has_every_word: bool) -> SessionHit | None:
        """None for a session that another process has removed meanwhile."""
        (source, base), marked = self._source_of(rows[0]), self._marked
        number = (rows[0] - base) >> SESSION_SHIFT
        asked = (
            "SELECT id, agent, path, branch, title, goal, folder, ended, is_headless, rewound "
            "FROM sessions WHERE number = ?"
        )
        for key, agent, path, branch, title, goal, *rest in source.ask(asked, [number]):
            folder, ended, is_headless, rewound = rest
            passages = []
            # The title is shown anyway.
            for row in sorted(rows, key=lambda row: not row & _WHAT):
                held = "SELECT turn, uuid, time, by, text FROM passages WHERE id = ?"
                for turn, uuid, at, by, text in source.ask(held, [row - base]):
                    is_rewound = bool(uuid) and f"\n{uuid}\n" in rewound
                    labels = filter(None, ("rewound" * is_rewound, "headless" * is_headless, by))
                    said = WHATS[row & _WHAT], turn, uuid, datetime.fromtimestamp(at).astimezone()
                    passages.append(FoundPassage(*said, tuple(labels), text, marked))
            shown = visible(one_line(title or goal or "(no request)"))
            edited = source.ask("SELECT path FROM files WHERE session = ?", [number])
            changed = changed_since(ended, os.fsdecode(folder), source.root, (p for (p,) in edited))
            about = os.fsdecode(key), agent, os.fsdecode(path), source.project, source.root, branch
            found = score, shown, spans_in(shown, marked), passages, changed, has_every_word
            return SessionHit(*about, *found) if passages else None
        return None


def rows_of(session: int) -> tuple[int, int]:
    """The first and last row that a session's passages can have."""
    return session << SESSION_SHIFT, ((session + 1) << SESSION_SHIFT) - 1


def _with_stems(spellings: Sequence[Spelling]) -> tuple[Spelling, ...]:
    """The index finds `corrupted` for `corruption`, so that is marked too."""
    stem = Stemmer.Stemmer("english").stemWord
    stems = (stem(each.terms[0]) for each in spellings if len(each.terms) == 1)
    return (*spellings, *(Spelling((s,), True) for s in stems if len(s) > _SHORTEST_PREFIX))


def _moment(day: date | None, at: time, otherwise: float) -> float:
    # The calendar's first and last days have no timestamp.
    return (
        datetime.combine(min(max(day, date(1971, 1, 1)), date(9000, 1, 1)), at).timestamp()
        if day
        else otherwise
    )


def sessions_that_changed(ask: Ask, paths: Iterable[str]) -> set[int]:
    """A path may be a folder, only the end of a file's path, or have a checkout's before it."""
    asked = (
        "SELECT json_group_array(DISTINCT session) FROM files WHERE instr('/' || path || '/', ?1) "
        "OR (?2 AND substr(?1, -length(path) - 2) = '/' || path || '/')"
    )
    found = (ask(asked, [f"/{path.strip('/')}/", os.path.isabs(path)]) for path in paths)
    return {number for rows in found for number in json.loads(rows[0][0])}


def changed_since(moment: float, folder: str, root: str, paths: Iterable[str]) -> list[str]:
    """The project's files that were written to, or removed, after a session's end."""
    folder, changed = folder if os.path.isdir(folder) else root, []
    for path in (path for path in paths if not os.path.isabs(path)):
        try:
            # A session's last record can come just before its last edit reaches the disk.
            is_changed = os.stat(os.path.join(folder, path)).st_mtime > moment + 60
        except (OSError, ValueError):
            is_changed = True
        changed += [path] * is_changed
    return changed
