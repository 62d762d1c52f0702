"""The rows of the index of memory. All text in them has its secrets masked."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.frontmatter import quoted, read_frontmatter
from strata_tui.documents.text import one_line, without_surrogates
from strata_tui.documents.word_breaks import folded, terms_of
from strata_tui.errors import StrataError
from strata_tui.host.files import text_or_nothing
from strata_tui.host.stamps import Stamp
from strata_tui.memory.item_cache import encode_items
from strata_tui.model.item import Item, Kind, Origin, SessionInfo
from strata_tui.model.thread import without_prefixes
from strata_tui.scan import mask_secrets
from strata_tui.scan.spans import REDACTED
from strata_tui.search.query import category_key
from strata_tui.search.spelling import TERMS_TABLE, add_terms

# The text is cut into words before SQLite sees it, so its tokenizer need only split at spaces.
SCHEMA = f"""
CREATE TABLE IF NOT EXISTS state (fingerprint);
CREATE TABLE IF NOT EXISTS owners (
    id INTEGER PRIMARY KEY, name, path, is_foreign, UNIQUE (name, path, is_foreign));
CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, key UNIQUE, owner, kind, category, client, tags, day, weight);
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, item, listed, title, labels, body);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    title, labels, body, content='', prefix='2', tokenize="ascii tokenchars '+#'");
{TERMS_TABLE}
"""
# These repeat what other items say, or are no longer in force.
_LESSER_KINDS = (Kind.INDEX, Kind.CAPTURE, Kind.JOURNAL)
_LESSER_WEIGHT = 0.4


class IndexEntry(Struct, frozen=True):
    """An item made ready for the index."""

    key: bytes
    item: Item
    encoded: bytes
    labels: str
    body: str


def require_fts5() -> None:
    """Raise an error that says what to do, where SQLite was built without it."""
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute("CREATE VIRTUAL TABLE probe USING fts5 (words)")
        except sqlite3.Error as error:
            raise StrataError(
                f"search needs SQLite's FTS5, which this Python's SQLite {sqlite3.sqlite_version} "
                "lacks; reinstall with `uv tool install --managed-python`"
            ) from error


def entry_key(item: Item, stamp: Stamp | None) -> bytes:
    """Changes with the item's file, and with what other files make of the item."""
    said = encode_items([item]) or ascii((item.key, item.line)).encode()
    return hashlib.blake2b(b"%d%b" % (hash(stamp or ()), said), digest_size=12).digest()


def entries_of(path: Path, items: Iterable[tuple[bytes, Item]]) -> Iterator[IndexEntry]:
    text = text_or_nothing(path)
    masked = mask_secrets(without_surrogates(text))
    lines = masked.split("\n")
    header = read_frontmatter(lines)
    for key, item in items:
        cues = item.recall.cues
        if masked != text or not encode_items([item]) or not _is_plain(item, text):
            cues = tuple(cue for cue in cues if cue in masked or quoted(cue) in masked)
            item = _without_secrets(item, masked)
        if item.last_line is None:
            # Blank lines stand in for the header, so that lines keep their numbers.
            own = [
                *lines[: header.start],
                *[""] * (header.end - header.start),
                *lines[header.end :],
            ]
            if "description" in header.values:
                own[header.values["description"].start] = header.get("description")
            if cues and "cues" in header.values:
                own[header.values["cues"].start] = " · ".join(cues)
        else:
            own = lines[item.line - 1 : item.last_line]
        if item.about(SessionInfo).threads_of:
            own = [without_prefixes(line) for line in own]
        name = item.path.stem if item.last_line is None else ""
        labels = without_surrogates(" ".join([*item.tags, item.category, name, *cues]))
        yield IndexEntry(key, item, encode_items([item]) or b"", labels, "\n".join(own))


def _is_plain(item: Item, text: str) -> bool:
    """Whether a title that was not scanned with the text, such as a file's name, is harmless."""
    return item.title in text or mask_secrets(item.title) == item.title


def _without_secrets(item: Item, masked: str) -> Item:
    """Only what is still there in the masked text is known to be harmless."""

    def kept(value: str) -> str:
        return value if value in masked else ""

    own = masked.split("\n")[item.line - 1 : item.last_line]
    # The line that the title came from shows it in the setting that gives its secret away.
    first = next((line.strip("#-* \t") for line in own if line.strip("#-* \t")), "")
    has_title_cut = item.last_line is not None and first and REDACTED in first
    title = kept(item.title) or (first if has_title_cut else mask_secrets(item.title))
    return replace(
        item,
        title=one_line(title),
        path=Path(mask_secrets(str(item.path))),
        category=kept(item.category),
        tags=tuple(filter(kept, item.tags)),
        alias=kept(item.alias),
        project=without_surrogates(item.project),
        project_path=without_surrogates(item.project_path),
        origin=Origin(
            "other" if item.origin.other_memory else "",
            client=mask_secrets(without_surrogates(item.origin.client)),
        ),
        info=None,
        links=tuple(link for link in item.links if kept(link.label) and kept(link.target)),
        faults=(),
    )


def add_entries(db: sqlite3.Connection, entries: Sequence[IndexEntry]) -> None:
    """Index what is not there yet."""
    terms = set[str]()
    for entry in entries:
        item = entry.item
        owner = item.project, os.fsencode(item.project_path), bool(item.origin.other_memory)
        db.execute("INSERT OR IGNORE INTO owners VALUES (NULL, ?, ?, ?)", owner)
        added = db.execute(
            "INSERT OR IGNORE INTO entries SELECT NULL, ?, id, ?, ?, ?, ?, ?, ? FROM owners "
            "WHERE name = ? AND path = ? AND is_foreign = ?",
            (
                entry.key,
                item.kind.value,
                category_key(item.category),
                folded(without_surrogates(item.origin.client)),
                folded("".join(f"\n{tag}" for tag in item.tags)) + "\n",
                item.date.toordinal() if item.date else 0,
                _LESSER_WEIGHT if item.retired or item.kind in _LESSER_KINDS else 1,
                *owner,
            ),
        )
        if added.rowcount:
            row, texts = added.lastrowid, (item.title, entry.labels, entry.body)
            held = row, entry.encoded, json.dumps(item.listed, default=str), *texts
            db.execute("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?)", held)
            words = [terms_of(text) for text in texts]
            terms.update(*words)
            db.execute(
                "INSERT INTO words (rowid, title, labels, body) VALUES (?, ?, ?, ?)",
                (row, *map(" ".join, words)),
            )
    add_terms(db, terms)


def remove_entries(db: sqlite3.Connection, keys: Iterable[bytes]) -> None:
    """Forget entries. An index without content must be told which words they had."""
    held = "SELECT id, title, labels, body FROM entries JOIN texts USING (id) WHERE key = ?"
    for key in keys:
        for row, *texts in db.execute(held, [key]).fetchall():
            db.execute("DELETE FROM entries WHERE id = ?", [row])
            if db.execute("DELETE FROM texts WHERE id = ?", [row]).rowcount:
                db.execute(
                    "INSERT INTO words (words, rowid, title, labels, body) "
                    "VALUES ('delete', ?, ?, ?, ?)",
                    (row, *(" ".join(terms_of(text)) for text in texts)),
                )
