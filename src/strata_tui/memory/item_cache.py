"""Parsed items, kept between runs. A file whose items could show a secret is never kept."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import astuple

from strata_tui.host.stamps import Stamp, Sweep
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, NoteInfo
from strata_tui.scan import mask_secrets
from strata_tui.store.cache import BlobCache
from strata_tui.store.table import Store

_ENCODER = msgspec.msgpack.Encoder(enc_hook=os.fsencode)
# A scan has a fixed cost, so short texts are scanned together.
_BATCH = 100


def encode_items(items: Sequence[Item]) -> bytes | None:
    """`None` for items that hold bytes of no known encoding."""
    try:
        return _ENCODER.encode(items)
    except UnicodeError:
        return None


class ItemDecoder:
    """The reverse of `encode_items`. Not for sharing between threads."""

    def __init__(self) -> None:
        self._known: Path | None = None
        self._decoder = msgspec.msgpack.Decoder(tuple[Item, ...], dec_hook=self._path)

    def _path(self, _: type, written: bytes) -> Path:
        name = os.fsdecode(written)
        return self._known if self._known and str(self._known) == name else Path(name)

    def decode(self, data: bytes, path: Path | None = None) -> tuple[Item, ...] | None:
        """`None` for damaged bytes. Making a Path is slow, so pass the items' if it is at hand."""
        self._known = path
        try:
            return self._decoder.decode(data)
        except (msgspec.DecodeError, TypeError, ValueError):
            return None


class ItemCache:
    """What one reading takes from the cache, and what it adds."""

    def __init__(self, workspace: Workspace, store: Store) -> None:
        self._blobs = BlobCache(workspace, store)
        self._unused: dict[bytes, bytes] | None = None
        self._fresh: list[tuple[bytes, bytes, str]] = []
        self._decoder = ItemDecoder()

    def is_empty(self) -> bool:
        return self._blobs.is_empty()

    def take(self, system: str, path: Path, stamp: Stamp) -> tuple[Item, ...] | None:
        """A file's items, if it is unchanged since an earlier run."""
        if self._unused is None:
            self._unused = self._blobs.read()
        data = self._unused.pop(_key(system, path, stamp), None)
        return None if data is None else self._decoder.decode(data, path)

    def look_up(self, system: str, files: Sweep) -> dict[str, tuple[Item, ...]]:
        """The items of those of a few files that are held as they are now. The rest is not read."""
        paths = {_key(system, path, stamp): path for path, stamp in files.items()}
        held = self._blobs.read_some(list(paths)) if paths else {}
        found = {paths[key]: self._decoder.decode(data) for key, data in held.items()}
        return {path: items for path, items in found.items() if items is not None}

    def put(self, system: str, path: Path, stamp: Stamp, items: Sequence[Item], text: str) -> None:
        """Note what was parsed from `text`."""
        if data := encode_items(items):
            exposed = "\n".join([path.name, *_exposed(items, text)])
            self._fresh.append((_key(system, path, stamp), data, exposed))

    def save(self) -> None:
        """Keep what was put, and forget what the first reading had no use for."""
        added: dict[bytes, bytes] = {}
        for start in range(0, len(self._fresh), _BATCH):
            batch = self._fresh[start : start + _BATCH]
            all_clean = _is_clean("\n\n".join(exposed for _, _, exposed in batch))
            added |= {key: data for key, data, text in batch if all_clean or _is_clean(text)}
        self._blobs.update(added, self._unused or ())
        self._fresh, self._unused = [], {}


def _key(system: str, path: Path | str, stamp: Stamp) -> bytes:
    return os.fsencode(f"{system}\0{path}\0{hash(stamp)}")


def _exposed(items: Sequence[Item], text: str) -> Iterator[str]:
    # A value cut from its file may have lost the label that shows it to be a secret.
    if any(item.info or item.last_line or item.faults for item in items):
        head = text[: text.find("\n---", 1) + 1]
        yield head if all(_is_told_by(head, item) for item in items) else text
    for item in items:
        yield from (item.title, item.alias, item.category, item.project, *item.tags)
        yield from {words for link in item.links for words in (link.label, link.target)}


def _is_told_by(head: str, item: Item) -> bool:
    """Whether it is a sound note, of which all that we keep besides stands in its header."""
    info = item.info
    if item.last_line or item.faults or not isinstance(info, NoteInfo):
        return False
    values = (*astuple(info), *info.cues)
    return all(value in head for value in values if isinstance(value, str))


def _is_clean(text: str) -> bool:
    return mask_secrets(text) == text
