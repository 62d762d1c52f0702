"""Search over memory and sessions, quick enough to run on each key press."""

from __future__ import annotations

import math
import threading
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from strata_tui.documents.text import count
from strata_tui.errors import StrataError
from strata_tui.host.workspace import open_workspace
from strata_tui.memory.item_cache import ItemDecoder
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.progress import Progress, unwatched
from strata_tui.search.embedding import Embedder, chosen_model
from strata_tui.search.hits import ItemHit, SearchHit
from strata_tui.search.item_entries import require_fts5
from strata_tui.search.item_index import ItemIndex
from strata_tui.search.query import Query, parse_query
from strata_tui.search.ranking import Indexes, Nearness, ranked
from strata_tui.search.turn_index import TurnIndex
from strata_tui.search.turn_ranking import PROJECT_SHIFT, TurnSource
from strata_tui.sessions.history_feed import HistoryFeed
from strata_tui.transcripts.claude.projects import list_projects

if TYPE_CHECKING:
    from strata_tui.search.vectors import Vectors


class Searcher:
    """Threads may share one. A search during a refresh answers from what is indexed so far."""

    def __init__(self, loader: MemoryLoader) -> None:
        self.loader = loader
        self.items, self.turns = ItemIndex(loader), TurnIndex(loader)
        # By project folder: the other projects' indexes, and the last pass over each project.
        self._others: dict[str, TurnIndex] = {}
        self.feeds: dict[str, HistoryFeed] = {}
        self.warnings: list[str] = []
        self.model = chosen_model(loader.workspace.places)
        self._embedder: Embedder | None = None
        self._vectors: dict[str, Vectors] = {}
        self._refreshing, self._embedding = threading.Lock(), threading.Lock()

    def turn_indexes(self, all_projects: bool) -> list[TurnIndex]:
        return [self.turns, *(self._others.values() if all_projects else ())]

    def refresh(
        self, progress: Progress = unwatched, all_projects: bool = False, with_turns: bool = True
    ) -> None:
        """Bring the indexes of words up to date with the disk."""
        with self._refreshing:
            self.warnings = []
            self.items.refresh(progress)
            if with_turns and all_projects:
                self._open_other_projects()
            for index in self.turn_indexes(all_projects) if with_turns else ():
                try:
                    feed = self.feeds[index.source.root] = index.refresh(progress)
                    self.warnings += feed.warnings
                except StrataError as error:
                    self.warnings.append(f"sessions are not searched: {error}")

    def _open_other_projects(self) -> None:
        """Each has its own pause, `.strataignore` and forgotten sessions."""
        own = self.loader.workspace
        for known in list_projects(own):
            is_new = str(known.path) not in self._others and known.path not in own.project.worktrees
            if known.exists and is_new:
                try:
                    loader = MemoryLoader(
                        open_workspace(known.path, own.places.environ, own.read_only)
                    )
                    self._others = self._others | {str(known.path): TurnIndex(loader)}
                except StrataError as error:
                    self.warnings.append(str(error))

    def refresh_meaning(self, progress: Progress = unwatched, seconds: float = math.inf) -> int:
        """Embed what is new here, for so long. Gives the number of vectors."""
        if not self.model:
            return 0
        from strata_tui.search.vectors import Vectors

        with self._embedding:
            try:
                embedder = self._embedder = self._embedder or Embedder(self.model)
                for root, index in self._others.items():
                    self._vectors.setdefault(root, Vectors(embedder, index, None)).refresh(
                        progress, 0
                    )
                own = Vectors(embedder, self.turns, self.items)
                own = self._vectors.setdefault(self.turns.source.root, own)
                held, missing = own.refresh(progress, seconds)
            except StrataError as error:
                self.warnings.append(f"searching by words alone: {error}")
                return 0
        if missing:
            self.warnings.append(
                f"{count(missing, 'passage')} still to embed; strata-tui index does them all"
            )
        return held

    def search(
        self, query: str | Query, all_projects: bool = False, limit: int = 30
    ) -> list[SearchHit]:
        """The best hits. Without words, the newest that pass the filters."""
        if isinstance(query, str):
            query = parse_query(query, self.loader.workspace.today)
        if not query:
            return []
        if not self.feeds:
            require_fts5()
        is_wide = all_projects or bool(query.of("project"))
        try:
            hits = self._ranked(query, is_wide, limit)
        except (ValueError, TypeError, LookupError):
            # SQLite does not notice damage inside a value.
            for file in (self.items.file, *(index.file for index in self.turn_indexes(is_wide))):
                file.start_afresh()
            self.refresh(all_projects=is_wide)
            return self._ranked(query, is_wide, limit)
        if self.items.needs_filling and not self._refreshing.locked():
            self.refresh(all_projects=is_wide)
            return self._ranked(query, is_wide, limit)
        return hits

    def _ranked(self, query: Query, is_wide: bool, limit: int) -> list[SearchHit]:
        sources = [index.source for index in self.turn_indexes(is_wide)]
        indexes = Indexes(self.items.ask, None if is_wide else self.items.own_owners(), sources)
        near = partial(self._near, query.text)
        hits = ranked(indexes, query, self.loader.workspace.today, limit, near)
        decode = ItemDecoder().decode
        if not all(decode(hit.encoded) for hit in hits if isinstance(hit, ItemHit)):
            raise ValueError("an entry has lost its item")
        return hits

    def _near(self, text: str, sources: Sequence[TurnSource]) -> Nearness:
        own = self._vectors.get(self.turns.source.root)
        if not (own and self._embedder):
            return Nearness()
        vector, passages = self._embedder.vector_of(text), dict[int, float]()
        for place, source in enumerate(sources):
            if vectors := self._vectors.get(source.root):
                found = vectors.passages.near(vector)
                passages |= {row + (place << PROJECT_SHIFT): near for row, near in found.items()}
        return Nearness(own.items.near(vector), passages)
