"""Ranked search over every system, quick enough to run on each key press."""

from __future__ import annotations

import os
import sqlite3
import threading
from functools import partial
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.text import one_line, visible
from strata_tui.documents.word_breaks import folded
from strata_tui.memory.item_cache import ItemDecoder
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item
from strata_tui.model.progress import Progress, unwatched
from strata_tui.search import index
from strata_tui.search.query import Query, Spelling, expression, parse_query, spellings_of
from strata_tui.search.snippet import Span, snippet_of, spans_in
from strata_tui.store.cache import CacheFile, DamagedError
from strata_tui.store.table import SEARCH_INDEX

_RELEVANCE = "-bm25(words, 8, 3, 1)"
# Today's note gains a fifth, and one from two months ago half of that.
_RECENCY = "(1 + 0.2 / (1 + max(? - day, 0) / 60.0))"
# Searches wait while a batch is written.
_FILES_PER_BATCH = 100


class SearchHit(Struct, frozen=True):
    """`title` and `snippet` are fit to show, and the spans are offsets in them.

    `item` is a copy, so compare it by its `key`. `line` is the snippet's, in the file.
    """

    item: Item
    score: float
    title: str
    title_spans: tuple[Span, ...]
    snippet: str
    spans: tuple[Span, ...]
    line: int


class Searcher:
    """Threads may share one. A search during a refresh answers from what is indexed so far."""

    def __init__(self, loader: MemoryLoader) -> None:
        self._loader = loader
        self._file = CacheFile(loader.workspace, SEARCH_INDEX, index.SCHEMA)
        self._refreshing = threading.Lock()
        self._filled_generation: int | None = None
        self._vocabulary: list[str] | None = None

    def refresh(self, progress: Progress = unwatched) -> None:
        """Bring the index up to date with the disk. With no change, it is one stat sweep."""
        with self._refreshing:
            while self._filled_generation != self._fill(progress):
                self._filled_generation = self._file.generation

    def _fill(self, progress: Progress) -> int:
        """The cache's generation at the end; if it is not that of the start, work was lost."""
        state = self._loader.fingerprint()
        index.require_fts5()
        held = self._file.run(lambda db: db.execute("SELECT fingerprint FROM state").fetchone())
        self._filled_generation = self._file.generation
        if held != (state,):
            self._file.run(lambda db: db.execute("DELETE FROM state"))
            self._update(progress)
            if self._loader.is_watched and self._filled_generation == self._file.generation:
                self._file.run(lambda db: db.execute("REPLACE INTO state VALUES (?)", [state]))
            self._vocabulary = None
        return self._file.generation

    def _update(self, progress: Progress) -> None:
        loader = self._loader
        memory = loader.with_other_projects(loader.load())
        # A generated index would be found for every title that it lists.
        listings = {i.path for system in loader.systems for i in system.indexes() if i.generated}
        items = (item for item in memory.everything if item.path not in listings)
        wanted = {index.entry_key(item, loader.stamp_of(item)): item for item in items}
        held = self._file.run(lambda db: {key for (key,) in db.execute("SELECT key FROM entries")})
        self._file.run(partial(index.remove_entries, keys=held - wanted.keys()))
        missing: dict[Path, list[tuple[bytes, Item]]] = {}
        for key, item in wanted.items():
            if key not in held:
                missing.setdefault(item.path, []).append((key, item))
        files = list(missing.items())
        for done in range(0, len(files), _FILES_PER_BATCH):
            progress(done, len(files))
            batch = files[done : done + _FILES_PER_BATCH]
            entries = [entry for file in batch for entry in index.entries_of(*file)]
            self._file.run(partial(index.add_entries, entries=entries))

    def warm_up(self) -> None:
        """Load what the first typo would otherwise wait for."""
        index.require_fts5()
        self._file.run(self._words)

    def search(
        self, query: str | Query, all_projects: bool = False, limit: int = 30
    ) -> list[SearchHit]:
        """The best hits. Without words, the newest items that pass the filters."""
        if isinstance(query, str):
            query = parse_query(query, self._loader.workspace.today)
        if query == Query():
            return []
        work = partial(self._search, query=query, all_projects=all_projects, limit=limit)
        if self._filled_generation is None:
            index.require_fts5()
        hits = self._file.run(work)
        if self._filled_generation != self._file.generation and not self._refreshing.locked():
            self.refresh()
            return self._file.run(work)
        return hits

    def _search(
        self, db: sqlite3.Connection, query: Query, all_projects: bool, limit: int
    ) -> list[SearchHit]:
        def occurs(spelling: Spelling) -> bool:
            asked = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
            return bool(db.execute(asked, [expression([spelling])]).fetchone())

        words, last = partial(self._words, db), len(query.phrases) - 1
        ways = [spellings_of(p, n < last, occurs, words) for n, p in enumerate(query.phrases)]
        conditions, values = self._filters(db, query, all_projects)
        source, relevance = "entries", "1"
        if ways:
            source, relevance = "words CROSS JOIN entries ON id = words.rowid", _RELEVANCE
            conditions.append("words MATCH ?")
            values.append(" AND ".join(map(expression, ways)))
        rows = db.execute(
            f"SELECT id, {relevance} * weight * {_RECENCY} AS score FROM {source} "
            f"WHERE {' AND '.join(conditions)} ORDER BY score DESC, id LIMIT ?",
            [self._loader.workspace.today.toordinal(), *values, limit],
        )
        spellings = [spelling for way in ways for spelling in way]
        return [_hit(db, row, score, spellings) for row, score in rows.fetchall()]

    def _filters(
        self, db: sqlite3.Connection, query: Query, all_projects: bool
    ) -> tuple[list[str], list[object]]:
        def is_wanted(name: str, path: bytes, is_foreign: bool) -> bool:
            if query.projects:
                return folded(name) in query.projects
            loaders = filter(None, (self._loader, self._loader.parent))
            is_own = any(each.workspace.owns(name, os.fsdecode(path)) for each in loaders)
            return all_projects or (is_own and not is_foreign)

        owners = [
            int(row) for row, *owner in db.execute("SELECT * FROM owners") if is_wanted(*owner)
        ]
        conditions = [f"owner IN ({', '.join(map(str, owners))})", "day >= ?"]
        values: list[object] = [query.since.toordinal() if query.since else 0]
        for column, choices in (("category", query.categories), ("kind", query.kinds)):
            if choices:
                conditions.append(f"{column} IN ({', '.join('?' * len(choices))})")
                values += map(str, choices)
        conditions += ["instr(tags, ?)"] * len(query.tags)
        return conditions, [*values, *(f"\n{tag}\n" for tag in query.tags)]

    def _words(self, db: sqlite3.Connection) -> list[str]:
        if self._vocabulary is None:
            self._vocabulary = [term for (term,) in db.execute("SELECT term FROM vocabulary")]
        return self._vocabulary


def _hit(db: sqlite3.Connection, row: int, score: float, spellings: list[Spelling]) -> SearchHit:
    held = db.execute("SELECT item, body FROM texts WHERE id = ?", [row]).fetchone()
    items = ItemDecoder().decode(held[0]) if held else None
    if not items:
        raise DamagedError("an entry has lost its item")
    title = visible(one_line(items[0].title))
    number, snippet, spans = snippet_of(held[1], title, spellings)
    title_spans = spans_in(title, spellings)
    return SearchHit(items[0], score, title, title_spans, snippet, spans, items[0].line + number)
