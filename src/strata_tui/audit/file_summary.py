"""What the checks need to know of a file's text, worked out once and kept until it changes."""

from __future__ import annotations

from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.audit.citations import CitedName, names_in, paths_in
from strata_tui.audit.claims import StatedValue, may_await_work, values_in
from strata_tui.audit.similarity import Sketch, sketch_of
from strata_tui.documents.dates import find_date
from strata_tui.documents.encoding import Document
from strata_tui.documents.frontmatter import body_of
from strata_tui.documents.regex import regex
from strata_tui.host.files import name_key
from strata_tui.scan import mask_secrets, scan
from strata_tui.scan.scanner import smuggled_in

_NAME = regex(r"(?<![\w-])(?:\w++(?:-\w++)++|\w++(?=\.md\b)|[^\W_]++_\w++)")
# A heading, a bold label, or a row, if a year follows soon.
_ENTRY = regex(r"\n(?=.{0,150}20\d\d)(?:(##+ .{0,150}|\*\*[^\n*]{0,60})|[-*] [*\[(]*(.{0,30}))")


class FileSummary(Struct, array_like=True, omit_defaults=True, frozen=True, gc=False):
    """It holds no secret: a file that the scan objects to is only marked, and read again."""

    is_flagged: bool
    has_conflict_marker: bool
    # Headings and rows that open with a date, or headings that hold one.
    dated_entries: int
    # The file stems that it may mention, as `name_code` gives them.
    names: tuple[int, ...]
    sketch: Sketch
    # What a file claims is only checked, and so only read, if it is about this project.
    has_claims: bool = False
    paths: tuple[str, ...] = ()
    used: tuple[CitedName, ...] = ()
    values: tuple[StatedValue, ...] = ()
    awaits_work: bool = False


def name_code(stem: str) -> int:
    """A file's stem as a number."""
    return crc32(name_key(stem).encode(errors="replace"))


def _dated_entries(body: str) -> int:
    with_years = "".join(f"\n{line}" for line in body.split("\n")[1:] if "20" in line)
    dates = ((find_date(title or row), title) for title, row in _ENTRY.findall(with_years))
    return sum(bool(found.end and (title or not found.start)) for found, title in dates)


def summary_of(document: Document) -> FileSummary:
    """Without its claims."""
    is_flagged = bool(scan(document.text) or smuggled_in(document))
    text = mask_secrets(document.text) if is_flagged else document.text
    body = body_of(text)
    joined = " ".join([w for w in body.split() if "-" in w or "_" in w or ".md" in w])
    names = tuple(set(map(name_code, _NAME.findall(joined))))
    return FileSummary(is_flagged, "<<<<<<<" in text, _dated_entries(body), names, sketch_of(body))


def with_claims(summary: FileSummary, document: Document) -> FileSummary:
    text = mask_secrets(document.text) if summary.is_flagged else document.text
    body = body_of(text)
    return replace(
        summary,
        has_claims=True,
        paths=tuple(dict.fromkeys(paths_in(text))),
        used=tuple(dict.fromkeys(names_in(body))),
        values=tuple(values_in(text, text.count("\n") - body.count("\n"))),
        awaits_work=may_await_work(text),
    )
