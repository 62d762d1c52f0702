"""A Plan's changes as a person reads them: coloured diffs, and moves as moves."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.frontmatter import body_of
from strata_tui.documents.regex import regex
from strata_tui.model.plan import Change
from strata_tui.ui.pages.changed_words import changed_words
from strata_tui.ui.pages.page import Line, as_written, blank, labelled, pieces_of, prose, shaded
from strata_tui.ui.styles import joined
from strata_tui.writing.diff import text_of

_SIGNS = {"+": ("good", "added"), "-": ("error", "removed")}
_HUNK = regex(r"@@ -[\d,]+ \+(\d+)")
# The number given to the first changed line, for a page to start at.
FIRST_CHANGE = 1


class Shown(Struct, frozen=True):
    """For a move, `change` is at the new path and goes from the old bytes to the new ones."""

    change: Change
    source: Path | None = None

    @property
    def action(self) -> str:
        """`move`, or the change's own."""
        return "move" if self.source else self.change.action


# The same file, then one renamed to a free name, one whose links were repointed on the way, and
# one that has a new title.
_LIKENESSES: tuple[Callable[[str, bytes | None], Hashable], ...] = (
    lambda name, data: (name, data),
    lambda name, data: data,
    lambda name, data: name,
    lambda name, data: body_of(text_of(data)) or name,
)


def with_moves(changes: Sequence[Change]) -> list[Shown]:
    """The changes in order, with each removal joined to the new file that takes its place."""
    sources: dict[Path, Change] = {}
    gone = {change.path: change for change in changes if change.action == "remove"}
    for likeness in _LIKENESSES:
        free: dict[Hashable, list[Change]] = {}
        for old in reversed(gone.values()):
            free.setdefault((old.group, likeness(old.path.name, old.before)), []).append(old)
        for new in (c for c in changes if free and c.action == "create" and c.path not in sources):
            if alike := free.get((new.group, likeness(new.path.name, new.after))):
                sources[new.path] = gone.pop(alike.pop().path)
    return [
        Shown(replace(change, before=source.before), source.path)
        if (source := sources.get(change.path))
        else Shown(change)
        for change in changes
        if change.action != "remove" or change.path in gone
    ]


def in_order(root: Path, files: Iterable[Shown]) -> list[Shown]:
    """The project's own files first, the handoff at its root before all, and indexes late."""

    def place(shown: Shown) -> tuple[bool, bool, bool, int, str]:
        path = shown.change.path
        is_elsewhere = root not in path.parents
        is_index = is_elsewhere and shown.change.best_effort
        return ".git" in path.parts, is_elsewhere, is_index, len(path.parts), str(path)

    return sorted(files, key=place)


def diff_lines(diff: str) -> Iterator[Line]:
    """The hunks of a unified diff. The signs stay, so colour is not the only signal."""
    lines = diff.removesuffix("\n").split("\n")
    lines = lines[2:] if diff.startswith("--- ") else lines
    # A new or deleted file has one hunk, whose header says nothing.
    is_whole = bool(lines) and (lines[0].startswith("@@ -0,0 ") or lines[0].endswith(" +0,0 @@"))
    number = 0 if is_whole else FIRST_CHANGE
    for is_change, run in groupby(lines[is_whole:], lambda line: line[:1] in ("+", "-", "\\")):
        for line in _changed(list(run)) if is_change else chain.from_iterable(map(_kept, run)):
            line.number = number * is_change
            number *= not is_change
            yield line


def _kept(line: str) -> Iterator[Line]:
    if hunk := _HUNK.match(line):
        yield Line(joined((f"⋯ line {hunk[1]}", "muted")))
    else:
        yield from (Line(joined("  ", as_written(piece)), 2) for piece in pieces_of(line[1:]))


def _changed(run: Sequence[str]) -> Iterator[Line]:
    """Lines that go, and those that take their place."""
    old, new = ([line[1:] for line in run if line[0] == sign] for sign in "-+")
    marks = dict(zip("-+", map(iter, changed_words(old, new)), strict=True))
    for line in run:
        if line[0] not in _SIGNS:
            yield Line(as_written(line, "muted"), 2)
            continue
        (ink, ground), spans, at = _SIGNS[line[0]], next(marks[line[0]]), 0
        for piece in pieces_of(line[1:]):
            edges = [min(max(edge - at, 0), len(piece)) for span in spans for edge in span]
            words = (
                as_written(piece[start:end], f"{ground}.word" * (count % 2))
                for count, (start, end) in enumerate(pairwise([0, *edges, len(piece)]))
            )
            # Without the gap, a list's own dashes read as signs.
            yield shaded(Line(joined((f"{line[0]} ", ink), *words), 2), ground)
            at += len(piece)


def change_lines(shown: Shown, diff: str) -> Iterator[Line]:
    """The diff, after the two ends of a move."""
    if shown.source:
        ends = (shown.source, shown.change.path)
        # Only what differs, since that is the part that a shortened path loses.
        shared, is_renamed = os.path.commonpath(ends), ends[0].name != ends[1].name
        for label, path in zip(("From", "To"), ends, strict=True):
            folder = path.parent.relative_to(Path(shared).parent)
            yield labelled(label, f"{folder}/{path.name * is_renamed}", 5)
        if shown.change.before == shown.change.after:
            yield from prose("Its text stays as it is.", "muted")
            return
        yield blank()
    yield from diff_lines(diff)
