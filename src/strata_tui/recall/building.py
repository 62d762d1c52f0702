"""Keeping a worktree's recall index in step with its memory."""

from __future__ import annotations

import json
import math
import os
import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

from strata_tui.brief.build import program_for_the_model
from strata_tui.errors import WriteError
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress, unwatched
from strata_tui.recall.lookup import RecallIndex
from strata_tui.recall.points import recallable
from strata_tui.recall.rows import SCHEMA, RowMaker, add_rows, remove_rows
from strata_tui.recall.terms import plainly
from strata_tui.search.item_entries import entry_key
from strata_tui.search.turn_ranking import SESSION_SHIFT
from strata_tui.sessions.following import terms_digest
from strata_tui.store.cache import CacheFile
from strata_tui.store.fast import forget_oldest_files, quick_stamp, recall_path
from strata_tui.store.state import files_of, write_private
from strata_tui.store.table import MUTED, RECALL_INDEX, RECALLED, TURN_INDEX

_ITEMS_PER_BATCH = 100
# A source opens with one of these, so that all but the notes' are one range of the table.
_NOTE, _OTHER = b"0", b"1"


class RecallBuilder:
    def __init__(self, loader: MemoryLoader) -> None:
        self._loader, self._workspace = loader, loader.workspace
        self._path = partial(
            recall_path, self._workspace.places.environ, str(self._workspace.project.launch)
        )
        self._file = CacheFile(
            self._workspace, RECALL_INDEX, SCHEMA, os.path.basename(self._path(".sqlite"))
        )

    @property
    def paths(self) -> list[str]:
        return [self._path(".sqlite"), self._path(".names")]

    def refresh(
        self, memory: Memory, seconds: float = math.inf, progress: Progress = unwatched
    ) -> bool:
        """Newest first, as far as the time allows. Says whether all of it is on disk.

        Given a memory that is not complete, it leaves the notes as they are.
        """
        loader, deadline = self._loader, time.monotonic() + seconds
        items = recallable(loader, memory) if self._workspace.config.recall else []
        terms, first = terms_digest(self._workspace).encode(), _NOTE if memory.complete else _OTHER
        wanted = {
            mark + entry_key(item, loader.stamp_of(item)) + terms: item
            for item in items
            if (mark := _NOTE if item.kind is Kind.NOTE else _OTHER) >= first
        }
        held = {
            s for (s,) in self._file.ask("SELECT source FROM sources WHERE source > ?", [first])
        }
        generation, maker = self._file.generation, RowMaker(loader)
        self._file.run(partial(remove_rows, sources=held - wanted.keys()))
        missing, done = [each for each in wanted.items() if each[0] not in held], 0
        while done < len(missing) and (not done or time.monotonic() < deadline):
            progress(done, len(missing))
            batch = missing[done : done + _ITEMS_PER_BATCH]
            made = [(key, list(maker.rows_of(i))) for key, i in batch]
            self._file.run(partial(add_rows, made=made))
            done += len(batch)
        stale = self._proved_stale(items) if memory.complete else self._held_stale()
        self._file.run(partial(self._save_facts, stale=stale))
        self._save_names(first)
        return (
            done == len(missing)
            and generation == self._file.generation
            and bool(self._file.path_on_disk)
        )

    def _held_stale(self) -> list[str]:
        held = self._file.ask("SELECT facts FROM state")
        return [path for (facts,) in held for path in json.loads(facts)["stale"]]

    def _proved_stale(self, items: Sequence[Item]) -> list[str]:
        cited = self._file.ask("SELECT DISTINCT cited, path FROM files JOIN points ON id = point")
        if not (cited and self._workspace.project.git_dir):
            return []
        from strata_tui.recall.stale_notes import stale_notes

        return stale_notes(self._loader, items, cited)

    def _save_facts(self, db: sqlite3.Connection, stale: list[str]) -> None:
        """All that a hook needs to know of the project."""
        workspace = self._workspace
        config = str(workspace.places.config_file)
        stores = {"told": RECALLED, "muted": MUTED, "turns": TURN_INDEX}
        facts = {
            **{name: str(files_of(store, workspace).path) for name, store in stores.items()},
            "is_on": workspace.config.recall,
            "config": config,
            "config_stamp": quick_stamp(config),
            "root": str(workspace.project.root),
            "home": str(workspace.places.home),
            "program": program_for_the_model(workspace),
            "stale": stale,
            "shift": SESSION_SHIFT,
            "points": db.execute("SELECT count(*) FROM points").fetchone()[0],
        }
        if db.execute("SELECT facts FROM state").fetchall() != [(json.dumps(facts),)]:
            db.execute("DELETE FROM state")
            db.execute("INSERT INTO state VALUES (?)", [json.dumps(facts)])

    def _save_names(self, first: bytes) -> None:
        """Of the files that memory names, and of memory's own. One too many only costs a lookup."""
        names = "SELECT DISTINCT name FROM points CROSS JOIN files ON id = point WHERE source > ?"
        named = {os.fsencode(name) for (name,) in self._file.ask(names, [first])}
        paths = self._file.ask("SELECT path FROM points WHERE source > ?", [first])
        folders = {path.rpartition(b"/")[0] for (path,) in paths}
        folders.discard(bytes(self._workspace.project.root))
        named |= {os.path.basename(folder) + b"/" for folder in folders}
        if not self._workspace.read_only:
            with suppress(WriteError, OSError):
                path = Path(self._path(".names"))
                if first != _NOTE:
                    named.update(path.read_bytes().splitlines()[1:])
                write_private(path, b"\n".join([b"", *sorted(named), b""]), is_durable=False)
                forget_oldest_files(RECALL_INDEX, self._workspace.places.environ)

    def index(self) -> RecallIndex:
        """After a refresh."""
        return RecallIndex(self._file.ask)

    def told_whole_by(self, brief: str) -> list[str]:
        """The keys of the items of which a brief leaves nothing out."""
        said = plainly(brief)
        pairs = json.dumps(["", *map(" ".join, pairwise(said.split()))])
        rows = self._file.ask(
            "SELECT key, whole FROM points"
            " WHERE pair IN (SELECT value FROM json_each(?)) AND standing >= 0 ORDER BY id",
            [pairs],
        )
        return [key for key, whole in rows if all(part in said for part in whole.split("\n"))]
