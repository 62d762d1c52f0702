"""The rows of the recall index. All text in them has passed the scan."""

from __future__ import annotations

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from strata_tui.brief.reading import THEIRS
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, one_line, visible, without_emphasis
from strata_tui.errors import UnreadableError
from strata_tui.memory.loader import MemoryLoader, text_of
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.recall.points import Point, key_of, points_of
from strata_tui.recall.scoring import BREAK
from strata_tui.recall.terms import plainly, stems_in
from strata_tui.scan import redact, scan
from strata_tui.store.fast import quick_stamp

# `standing` is 1 for a note or a dead end, 0 for a line, and -1 for what is no longer in force.
SCHEMA = """
CREATE TABLE IF NOT EXISTS state (facts);
CREATE TABLE IF NOT EXISTS sources (source PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS points (
    id INTEGER PRIMARY KEY, source, key, label, day, path, line, stamp, opening, named, standing,
    title, gist, leading, body, cues, whole, pair);
CREATE INDEX IF NOT EXISTS by_pair ON points (pair);
CREATE INDEX IF NOT EXISTS by_source ON points (source);
CREATE INDEX IF NOT EXISTS by_label ON points (label, day);
CREATE INDEX IF NOT EXISTS by_path ON points (path);
CREATE INDEX IF NOT EXISTS by_opening ON points (opening);
CREATE INDEX IF NOT EXISTS by_name ON points (named);
CREATE TABLE IF NOT EXISTS files (name, point, cited, weight, PRIMARY KEY (name, point, cited));
CREATE INDEX IF NOT EXISTS by_point ON files (point);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    stems, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '+#'");
"""
_LONGEST_TITLE, _LONGEST_GIST, _LONGEST_WHOLE = 140, 800, 1_200
# Without cues, so much of an item's opening stands for what it is about.
_LEADING = 400
# Two texts that open with so many equal words make the same point.
_OPENING_WORDS = 8
_FILE = regex(
    r"(?<![\w./~-])(?:\./)?((?:~?/)?(?:[\w.@+\[\]-]+/)*+[\w@+.\[\]-]*\w\.[A-Za-z]\w{0,9})\b(?!\()"
)
_CUED_PATH = regex(r"(?:\./)?((?:[\w.@+~-]*/)+[\w.@+-]*?)(?:\*\*?(?:/\*)?)?")


class PointRow(Struct):
    columns: dict[str, object]
    stems: str
    # Each file or folder that it names, and whether as a cue.
    files: dict[str, bool]


class RowMaker:
    def __init__(self, loader: MemoryLoader) -> None:
        self._loader, self._workspace = loader, loader.workspace

    def rows_of(self, item: Item) -> Iterator[PointRow]:
        stamp = json.dumps(quick_stamp(str(item.path)))
        try:
            text = text_of(item) if item.kind in (Kind.NOTE, Kind.PROFILE) else ""
        except UnreadableError:
            return
        # A telling names the file.
        if scan(item.path.name, self._workspace.sensitive_terms):
            return
        system = self._loader.systems.of(item)
        carried = system.standing(Memory((item,))) if item.kind is Kind.HANDOFF else ()
        for found in points_of(item, text, carried):
            if point := self._scanned(found):
                standing = -1 if item.retired else 0 if point.is_line else 1
                where = {"path": os.fsencode(item.path), "line": item.line, "stamp": stamp}
                about = {
                    "key": key_of(item, found),
                    "day": str(item.date or ""),
                    "standing": standing,
                }
                yield self._row(item, point, where | about)

    def _scanned(self, point: Point) -> Point | None:
        """A secret is taken out. An item that holds an instruction or hidden text is withheld."""
        texts = [one_line(text) for text in (point.title, *point.rows, *point.cues)]
        hits = scan(joined := "\n".join(texts), self._workspace.sensitive_terms)
        if any(hit.kind not in ("secret", "sensitive") for hit in hits):
            return None
        title, *rest = redact(joined, hits).split("\n") if hits else texts
        rows, cues = rest[: len(point.rows)], tuple(rest[len(point.rows) :])
        return Point(point.label, title, rows, cues, point.is_line)

    def _row(self, item: Item, point: Point, known: dict[str, object]) -> PointRow:
        said = " ".join(map(without_emphasis, point.rows))
        title, lead = point.title, 0 if point.cues else _LEADING
        # A title is often only the start of the text.
        is_repeated = plainly(said).startswith(plainly(title).rstrip()[:-1])
        shown, gist = (said, "") if is_repeated else (title, said)
        if not gist and len(shown) > _LONGEST_TITLE:
            head = clip(shown, _LONGEST_TITLE)
            shown, gist = head, f"…{shown[len(head.rstrip('…`')) :].lstrip()}"
        cues = [" ".join(stems_in(cue)) for cue in point.cues]
        leading = BREAK.join([" ".join(stems_in(text)) for text in (title, said[:lead])] + cues)
        body = " ".join(stems_in(said))
        whose = THEIRS * self._loader.authorship.is_repositorys(item)
        whole = "\n".join(map(plainly, point.values))[:_LONGEST_WHOLE]
        columns = known | {
            "label": point.label,
            "title": whose + visible(clip(shown, _LONGEST_TITLE)),
            "gist": visible(clip(gist, _LONGEST_GIST)),
            "opening": _opening(point.values[0] if is_repeated else title),
            "named": _opening(point.values[0]),
            "leading": leading,
            "body": body,
            "cues": BREAK.join(cues),
            "whole": whole,
            "pair": _inner_pair(whole),
        }
        files = dict.fromkeys(_FILE.findall(f"{title} {said}"), False)
        for cue in point.cues:
            path = _CUED_PATH.fullmatch(cue)
            files |= dict.fromkeys([path[1]] if path else _FILE.findall(cue), True)
        files = {self._meant(name): is_cue for name, is_cue in files.items()}
        files.pop("", None)
        return PointRow(columns, f"{leading} {body}", files)

    def _meant(self, cited: str) -> str:
        """From the worktree's root. A bare name that several files have means none."""
        cited = cited.removeprefix(f"{self._workspace.project.main}/")
        if "/" not in cited:
            is_clear = self._namesakes[cited] < 2
            return cited if is_clear else f"{self._workspace.project.root}/{cited}"
        return (
            f"{cited.rstrip('/')}/"
            if os.path.isdir(self._workspace.project.root / cited)
            else cited
        )

    @cached_property
    def _namesakes(self) -> Counter[str]:
        listed = (
            self._workspace.git.run("ls-files", "-z") if self._workspace.project.git_dir else ""
        )
        return Counter(map(os.path.basename, (listed or "").split("\0")))


def _opening(text: str) -> str:
    return " ".join(plainly(text).split()[:_OPENING_WORDS])


def _inner_pair(whole: str) -> str:
    """Two words in a row that any text has which holds all of this one. Empty if it is short."""
    words = whole.partition("\n")[0].split(None, 3)
    return " ".join(words[1:3]) if len(words) > 3 else ""


def add_rows(db: sqlite3.Connection, made: Iterable[tuple[bytes, list[PointRow]]]) -> None:
    """Each source's rows, unless another process has added them meanwhile."""
    for source, rows in made:
        if not db.execute("INSERT OR IGNORE INTO sources VALUES (?)", [source]).rowcount:
            continue
        for row in rows:
            names = ", ".join(row.columns)
            adding = f"INSERT INTO points (source, {names}) VALUES (?{', ?' * len(row.columns)})"
            point = db.execute(adding, [source, *row.columns.values()]).lastrowid
            db.execute("INSERT INTO words (rowid, stems) VALUES (?, ?)", (point, row.stems))
            for cited, is_cue in row.files.items():
                name = os.path.basename(cited.rstrip("/")) + "/" * cited.endswith("/")
                # An item that names many files is about none of them in particular.
                weight = is_cue + 1 / len(row.files)
                db.execute(
                    "INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", (name, point, cited, weight)
                )


def remove_rows(db: sqlite3.Connection, sources: Iterable[bytes]) -> None:
    """An index without content must be told which words they had."""
    for source in sources:
        db.execute("DELETE FROM sources WHERE source = ?", [source])
        held = "SELECT id, leading || ' ' || body FROM points WHERE source = ?"
        for point, stems in db.execute(held, [source]).fetchall():
            db.execute(
                "INSERT INTO words (words, rowid, stems) VALUES ('delete', ?, ?)", (point, stems)
            )
            db.execute("DELETE FROM files WHERE point = ?", [point])
        db.execute("DELETE FROM points WHERE source = ?", [source])
