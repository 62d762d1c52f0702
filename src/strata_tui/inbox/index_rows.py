"""Giving restored notes their rows in the index back."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from strata_tui.documents.encoding import NotTextError, decode
from strata_tui.documents.links import link_to, links_in_line
from strata_tui.documents.markdown import BULLET, HEADING, is_filler
from strata_tui.documents.regex import regex
from strata_tui.host.files import markdown_files, name_key
from strata_tui.writing.diff import hunks
from strata_tui.writing.edits import Edits

_FILE_NAME = regex(r"(?<![\w./-])[\w./-]+\.md\b", re.IGNORECASE)


def restore_rows(edits: Edits, index: Path, earlier: bytes, notes: Sequence[Path]) -> None:
    with edits.group("index", best_effort=True):
        current = edits.read(index)
        try:
            old = decode(earlier)
        except NotTextError:
            return
        if not edits.exists(index):
            # An index of only these rows would hide the notes that were never lost.
            notes = [*notes, *markdown_files(index.parent)]
        text = with_rows_back(current, old.text, index.parent, notes)
        if text != current:
            form = decode(edits.read_bytes(index) or earlier)
            edits.restore(index, earlier if text == old.text else form.encode(text))


def with_rows_back(current: str, earlier: str, folder: Path, notes: Collection[Path]) -> str:
    """`current` with the rows that `earlier` had for some notes. Other rows stay as they are."""
    wanted = {name_key(str(note)): note for note in notes}
    old, lines = earlier.split("\n"), current.split("\n")
    old_targets = [_targets(line, folder) for line in old]
    for key in wanted:
        _reword(lines, old, [n for n, found in enumerate(old_targets) if found == {key}], folder)
    missing = set(wanted).difference(*(_targets(line, folder) for line in lines))
    for hunk in reversed(hunks(old, lines)):
        span = range(hunk.start, hunk.end)
        if not any(old_targets[n] & missing for n in span):
            continue
        # Where only these rows went, the headings and gaps between them come back too.
        is_whole = hunk.new_start == hunk.new_end and all(old_targets[n] <= missing for n in span)
        rows: list[str] = []
        is_under_row = False
        for number in span:
            line, found = old[number], old_targets[number]
            is_frame = is_filler(line) or bool(HEADING.match(line))
            is_under_row = found <= missing if found else is_under_row and line[:1] in (" ", "\t")
            if is_under_row or (not found and (not current or (is_whole and is_frame))):
                rows.append(line)
            else:
                rows += [_own_row(wanted[key], folder) for key in sorted(found & missing)]
        lines[hunk.new_start : hunk.new_start] = rows
    return "\n".join(lines)


def _reword(lines: list[str], old: list[str], own: list[int], folder: Path) -> None:
    """A note's one row gets its earlier wording."""
    if len(own) == 1 and BULLET.match(old[own[0]]):
        target = _targets(old[own[0]], folder)
        now = [n for n, line in enumerate(lines) if _targets(line, folder) == target]
        if len(now) == 1 and BULLET.match(lines[now[0]]):
            lines[now[0]] = old[own[0]]


def _targets(line: str, folder: Path) -> set[str]:
    """The files that a line links to or, if it has no link, names."""
    names = [
        f"{link.target.removesuffix('.md')}.md" if link.style == "wiki" else link.target
        for link in links_in_line(line)
    ]
    return {name_key(os.path.normpath(folder / name)) for name in names or _FILE_NAME.findall(line)}


def _own_row(note: Path, folder: Path) -> str:
    """For a note that shared its line with others, which must not be listed again."""
    return f"- {link_to(note.stem, note.relative_to(folder).as_posix())}"
