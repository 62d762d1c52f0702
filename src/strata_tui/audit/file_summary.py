"""What the checks need to know of a file's text, worked out once and kept until it changes."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from strata_tui.audit.citations import CitedName, names_in, paths_in
from strata_tui.audit.claims import StatedValue, may_await_work, values_in
from strata_tui.audit.similarity import Sketch, sketch_of
from strata_tui.documents.encoding import Document
from strata_tui.documents.frontmatter import body_of
from strata_tui.documents.regex import regex
from strata_tui.host.files import document_or_nothing, name_key
from strata_tui.host.stamps import Stamp
from strata_tui.host.workspace import Workspace
from strata_tui.model.progress import Progress
from strata_tui.scan import mask_secrets, scan
from strata_tui.scan.scanner import smuggled_in
from strata_tui.store.cache import BlobCache
from strata_tui.store.table import FILE_SUMMARIES

_NAME = regex(r"(?<![\w-])(?:\w++(?:-\w++)++|\w++(?=\.md\b)|[^\W_]++_\w++)")
_DATED_ENTRY = regex(r"\n(?:##+ [^\n]{0,120}?|[-*] [*\[(]*|\*\*[^\n*]{0,40}?)20\d\d-\d\d-\d\d")


class FileSummary(Struct, array_like=True, frozen=True, gc=False):
    """It holds no secret: a file that the scan objects to is only marked, and read again."""

    is_flagged: bool
    has_conflict_marker: bool
    paths: tuple[str, ...]
    used: tuple[CitedName, ...]
    values: tuple[StatedValue, ...]
    awaits_work: bool
    # Headings and rows that open with a date, or headings that hold one.
    dated_entries: int
    # The file stems that it may mention, as `name_code` gives them.
    names: tuple[int, ...]
    sketch: Sketch


def name_code(stem: str) -> int:
    """A file's stem as a number."""
    return crc32(name_key(stem).encode(errors="replace"))


def summary_of(document: Document) -> FileSummary:
    is_flagged = bool(scan(document.text) or smuggled_in(document))
    text = mask_secrets(document.text) if is_flagged else document.text
    body = body_of(text)
    may_name = "-" in body.replace("\n- ", "") or "_" in body or ".md" in body
    names = set(map(name_code, _NAME.findall(body))) if may_name else ()
    return FileSummary(
        is_flagged,
        "<<<<<<<" in text,
        tuple(dict.fromkeys(paths_in(text))),
        tuple(dict.fromkeys(names_in(body))),
        tuple(values_in(text, text.count("\n") - body.count("\n"))),
        may_await_work(text),
        len(_DATED_ENTRY.findall(body)),
        tuple(names),
        sketch_of(body),
    )


def summarise_files(
    workspace: Workspace,
    files: Mapping[Path, Stamp | None],
    is_everything: bool,
    progress: Progress,
) -> dict[Path, FileSummary]:
    """The facts of each file. If the files are all there are, those of any others are dropped."""
    cache, decoder = BlobCache(workspace, FILE_SUMMARIES), msgspec.msgpack.Decoder(FileSummary)
    unused, found, missing = cache.read(), {}, []
    for path, stamp in files.items():
        key = b"%d" % hash(stamp) if stamp else b""
        try:
            found[path] = decoder.decode(unused.pop(key))
        except (KeyError, TypeError, msgspec.DecodeError):
            missing.append((path, key))
    added = {}
    for done, (path, key) in enumerate(missing):
        progress(done, len(missing))
        found[path] = summary_of(document_or_nothing(path))
        if key:
            added[key] = msgspec.msgpack.encode(found[path])
    cache.update(added, unused if is_everything else ())
    return found
