"""One project's notes and passages as vectors. Imported only where the model is in use."""

from __future__ import annotations

import json
import math
import sqlite3
import time
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import islice

import numpy

from strata_tui.model.progress import Progress
from strata_tui.search.embedding import Embedder
from strata_tui.search.item_index import ItemIndex
from strata_tui.search.passages import pieces_of
from strata_tui.search.turn_index import TurnIndex, digest_of
from strata_tui.search.turn_ranking import WHAT_BITS, WHATS
from strata_tui.store.cache import CacheFile
from strata_tui.store.table import VECTORS

_SCHEMA = """
CREATE TABLE IF NOT EXISTS model (name);
CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector);
"""
_PER_BATCH = 50
_PIECES_OF_A_NOTE = 4
_MOST_NEAR = 600
# Commands and paths are found by their words, and mean little to a model of sentences.
_PROSE = [number for number, what in enumerate(WHATS) if what not in ("command", "edit")]


class _Matrix:
    """Vectors, each of a row in some index."""

    def __init__(self, keys: Sequence[tuple[int, int]], vectors: Mapping[int, bytes]) -> None:
        held = [(row, vectors[key]) for key, row in keys if key in vectors]
        self._rows = [row for row, _ in held]
        joined = numpy.frombuffer(b"".join(vector for _, vector in held), numpy.int8)
        self._vectors = joined.reshape(len(held), len(held[0][1]) if held else 0)
        squares = numpy.einsum("ij,ij->i", self._vectors, self._vectors, dtype=numpy.float32)
        self._lengths = numpy.sqrt(squares).clip(1)

    def near(self, vector: bytes) -> dict[int, float]:
        """The nearest rows, each with the cosine of its nearest vector."""
        if not self._rows:
            return {}
        asked = numpy.frombuffer(vector, numpy.int8).astype(numpy.float32)
        asked /= max(float(numpy.linalg.norm(asked)), 1)
        cosines = numpy.einsum("ij,j->i", self._vectors, asked) / self._lengths
        return {self._rows[at]: float(cosines[at]) for at in cosines.argsort()[-_MOST_NEAR:]}


class Vectors:
    """They outlast an upgrade, since working them out takes minutes."""

    def __init__(self, embedder: Embedder, turns: TurnIndex, items: ItemIndex | None) -> None:
        self._embedder, self._turns, self._items = embedder, turns, items
        self._file = CacheFile(turns.loader.workspace, VECTORS, _SCHEMA)
        self.items = self.passages = _Matrix((), {})

    def refresh(self, progress: Progress, seconds: float = math.inf) -> tuple[int, int]:
        """Embed what is new, as far as the time allows. Gives how many are held, and missing."""
        deadline = time.monotonic() + seconds
        prose = f"id % {1 << WHAT_BITS} IN (SELECT value FROM json_each(?))"
        passages = self._turns.ask(f"SELECT key, id FROM passages WHERE {prose}", [str(_PROSE)])
        notes = self._pieces_of_notes()
        note_keys = [(digest_of(text), row) for row, text in notes]
        of_notes, rows = {digest_of(text): text for _, text in notes}, dict(passages)
        wanted = dict.fromkeys([*of_notes, *rows])
        held = self._file.run(partial(self._held, wanted=wanted))

        def show() -> None:
            self.items, self.passages = _Matrix(note_keys, held), _Matrix(passages, held)

        show()
        missing = [key for key in wanted if key not in held]
        for done in range(0, len(missing), _PER_BATCH):
            if time.monotonic() > deadline:
                break
            progress(done, len(missing))
            made = {
                key: self._embedder.vector_of(of_notes.get(key) or self._passage(rows[key]))
                for key in missing[done : done + _PER_BATCH]
            }
            self._file.run(partial(_save, vectors=made))
            held |= made
        if missing:
            show()
        return len(held), len(wanted) - len(held)

    def _pieces_of_notes(self) -> list[tuple[int, str]]:
        if not self._items:
            return []
        asked = (
            "SELECT id, title, body FROM entries JOIN texts USING (id) "
            "WHERE owner IN (SELECT value FROM json_each(?))"
        )
        return [
            (row, piece if piece.lstrip("#-* ").startswith(title) else f"{title}\n{piece}")
            for row, title, body in self._items.ask(asked, [json.dumps(self._items.own_owners())])
            for piece in islice(pieces_of(body.strip() or title), _PIECES_OF_A_NOTE)
        ]

    def _passage(self, row: int) -> str:
        return "".join(
            text for (text,) in self._turns.ask("SELECT text FROM passages WHERE id = ?", [row])
        )

    def _held(self, db: sqlite3.Connection, wanted: Mapping[int, object]) -> dict[int, bytes]:
        """What is no longer wanted goes, such as a forgotten session's."""
        if db.execute("SELECT name FROM model").fetchall() != [(self._embedder.name,)]:
            db.execute("DELETE FROM vectors")
            db.execute("DELETE FROM model")
            db.execute("INSERT INTO model VALUES (?)", [self._embedder.name])
        held = dict(db.execute("SELECT key, vector FROM vectors"))
        if self._items:
            db.executemany("DELETE FROM vectors WHERE key = ?", zip(held.keys() - wanted.keys()))
        return {key: vector for key, vector in held.items() if key in wanted}


def _save(db: sqlite3.Connection, vectors: Mapping[int, bytes]) -> None:
    db.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())
