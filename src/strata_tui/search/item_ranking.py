"""Ranking the items of memory, in the index that `search/item_index.py` builds."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import date

from strata_tui.documents.text import one_line, visible
from strata_tui.documents.word_breaks import folded
from strata_tui.search.hits import ItemHit
from strata_tui.search.query import Query
from strata_tui.search.snippet import snippet_of, spans_in
from strata_tui.search.spelling import Ask, Spelling, Wording, all_of, expression

_RELEVANCE = "-bm25(words, 8, 3, 1)"
# Today's note gains a fifth, and one from two months ago half of that.
_RECENCY = "(1 + 0.2 / (1 + max(? - day, 0) / 60.0))"
_IS_LISTED = "IN (SELECT value FROM json_each(?))"


class ItemRanking:
    """One query. `owners` are the rows of the projects to look in, or `None` for all."""

    def __init__(self, ask: Ask, query: Query, owners: Sequence[int] | None, today: date) -> None:
        self._ask, self._today = ask, today
        if query.of("project"):
            named = ask("SELECT id, name FROM owners", ())
            owners = [row for row, name in named if folded(name) in query.of("project")]
        first = query.since or (query.until and date.min)
        self._conditions = ["day BETWEEN ? AND ?"]
        self._values: list[object] = [
            first.toordinal() if first else 0,
            (query.until or date.max).toordinal(),
        ]
        columns = ("category", "client", "kind")
        choices = {"owner": owners, **{key: query.of(key) or None for key in columns}}
        for column, values in choices.items():
            if values is not None:
                self._conditions.append(f"{column} {_IS_LISTED}")
                self._values.append(json.dumps(values))
        self._conditions += ["instr(tags, ?)"] * len(query.of("tag"))
        self._values += (f"\n{tag}\n" for tag in query.of("tag"))

    def with_every_word(self, wording: Wording, limit: int) -> dict[int, float]:
        """Rows and their scores, best first. Without words, the newest."""
        return self._best(all_of(wording.every), limit)

    def with_any_word(self, wording: Wording, limit: int) -> dict[int, float]:
        return self._best(all_of([*wording.quoted, wording.marked]), limit)

    def _best(self, match: str, limit: int) -> dict[int, float]:
        source, relevance, matching = "entries", "1", ""
        if match:
            source, relevance = "words CROSS JOIN entries ON id = words.rowid", _RELEVANCE
            matching = "AND words MATCH ?"
        asked = (
            f"SELECT id, {relevance} * weight * {_RECENCY} AS score FROM {source} "
            f"WHERE {' AND '.join(self._conditions)} {matching} ORDER BY score DESC, id LIMIT ?"
        )
        values = [self._today.toordinal(), *self._values, *[match] * bool(match), limit]
        return dict(self._ask(asked, values))

    def passing(self, near: Mapping[int, float]) -> dict[int, float]:
        """Those of some rows that pass the filters."""
        asked = f"SELECT id FROM entries WHERE {' AND '.join(self._conditions)} AND id {_IS_LISTED}"
        return {row: near[row] for (row,) in self._ask(asked, [*self._values, json.dumps([*near])])}

    def holding(self, way: Sequence[Spelling]) -> list[int]:
        return rows_matching(self._ask, expression(way))

    def hit(
        self, row: int, score: float, wording: Wording, is_full: bool, but: Collection[int] = ()
    ) -> ItemHit | None:
        """`but` are lines not to show. None for a row that another process has removed."""
        spellings = [each for way in wording.every for each in way] if is_full else wording.marked
        asked = "SELECT item, listed, title, body FROM texts WHERE id = ?"
        for encoded, written, title, body in self._ask(asked, [row]):
            listed, title = json.loads(written), visible(one_line(title))
            lines = body.split("\n")
            for line in but:
                lines[line - listed["line"]] = ""
            number, snippet, spans = snippet_of("\n".join(lines) if but else body, title, spellings)
            marks, line = spans_in(title, spellings), listed["line"] + number
            found = title, marks, snippet, spans, line, is_full, tuple(lines)
            return ItemHit(row, listed, encoded, score, *found)
        return None


def rows_matching(ask: Ask, match: str) -> list[int]:
    """In order. They come as one value, which is several times faster than a row for each."""
    ((found,),) = ask("SELECT json_group_array(rowid) FROM words WHERE words MATCH ?", [match])
    rows: list[int] = json.loads(found)
    return rows
