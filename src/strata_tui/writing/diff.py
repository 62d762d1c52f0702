"""Comparing and merging by lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from strata_tui.documents.encoding import NotTextError, decode
from strata_tui.model.plan import Change
from strata_tui.scan import mask_secrets

_CONTEXT = 3
# The matcher compares every pair of equal lines, and may do so again for each hunk.
_MOST_PAIRS = 500_000


class Hunk(NamedTuple):
    """Old lines `start` to `end` become new lines `new_start` to `new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """Where two lists differ."""
    # Most edits are small, and the matcher is quadratic: give it only the middle.
    shorter, head, tail = min(len(old), len(new)), 0, 0
    while head < shorter and old[head] == new[head]:
        head += 1
    while tail < shorter - head and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    matcher = SequenceMatcher(_too_common(*middles).__contains__, *middles, autojunk=False)
    return [
        Hunk(*(head + bound for bound in bounds))
        for tag, *bounds in matcher.get_opcodes()
        if tag != "equal"
    ]


def _too_common(old: Sequence[Hashable], new: Sequence[Hashable]) -> set[Hashable]:
    """The lines that repeat so often that matching them would take too long. Mostly none."""
    in_new = Counter(new)
    pairs = Counter({line: number * in_new[line] for line, number in Counter(old).items()})
    left, common = pairs.total(), set()
    for line, number in pairs.most_common():
        if left <= _MOST_PAIRS or number == 1:
            break
        common.add(line)
        left -= number
    return common


def text_of(data: bytes | None) -> str:
    """A side of a change as text."""
    try:
        return decode(data or b"").text
    except NotTextError:
        return f"(binary, {len(data or b'')} bytes)\n"


def _lines(text: str) -> list[str]:
    *ended, last = text.split("\n")
    return [f"{line}\n" for line in ended] + ([last] if last else [])


def added_blocks(change: Change) -> list[tuple[int, str]]:
    """Each run of added lines, with the number of lines above it."""
    old, new = text_of(change.before).split("\n"), text_of(change.after).split("\n")
    return [(h.new_start, "\n".join(new[h.new_start : h.new_end])) for h in hunks(old, new)]


def unified_diff(change: Change, mask: Callable[[str], str] = mask_secrets) -> str:
    """The change as `diff -u` prints it, with secrets masked."""
    before, after = text_of(change.before), text_of(change.after)
    old, new = _lines(mask(before)), _lines(mask(after))
    runs: list[list[Hunk]] = []
    for hunk in hunks(_lines(before), _lines(after)):
        if runs and hunk.start - runs[-1][-1].end <= 2 * _CONTEXT:
            runs[-1].append(hunk)
        else:
            runs.append([hunk])
    rows = [
        f"--- {'/dev/null' if change.before is None else change.path}\n",
        f"+++ {'/dev/null' if change.after is None else change.path}\n",
    ]
    for run in runs:
        above, below = min(_CONTEXT, run[0].start), min(_CONTEXT, len(old) - run[-1].end)
        at = run[0].start - above
        old_span = _span(at, run[-1].end + below)
        new_span = _span(run[0].new_start - above, run[-1].new_end + below)
        rows.append(f"@@ -{old_span} +{new_span} @@\n")
        for hunk in run:
            rows += [f" {line}" for line in old[at : hunk.start]]
            rows += [f"-{line}" for line in old[hunk.start : hunk.end]]
            rows += [f"+{line}" for line in new[hunk.new_start : hunk.new_end]]
            at = hunk.end
        rows += [f" {line}" for line in old[at : at + below]]
    return "".join(r if r.endswith("\n") else f"{r}\n\\ No newline at end of file\n" for r in rows)


def _span(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"


def line_counts(change: Change) -> tuple[int, int]:
    """How many lines are added and removed."""
    found = hunks(_lines(text_of(change.before)), _lines(text_of(change.after)))
    return sum(h.new_end - h.new_start for h in found), sum(h.end - h.start for h in found)


def merged(base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    """Both sides' changes to `base`. Raises ValueError where they touch the same lines."""
    if theirs in (base, ours):
        return ours
    if base is None or ours is None or theirs is None:
        raise ValueError("one side made or removed the file")
    lines = base.splitlines(keepends=True)
    edits: dict[tuple[int, int, bytes], None] = {}
    for side in (ours.splitlines(keepends=True), theirs.splitlines(keepends=True)):
        for hunk in hunks(lines, side):
            edits[hunk.start, hunk.end, b"".join(side[hunk.new_start : hunk.new_end])] = None
    pieces, at = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        if start < at:
            return _without_ending(base, ours, theirs)
        pieces += [*lines[at:start], new]
        at = end
    return b"".join([*pieces, *lines[at:]])


def _without_ending(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Entries share blank lines and labels, so a diff can make two whole ones seem to overlap."""
    ending = b"\n" + base[len(ours) :]
    if not (base.startswith(ours) and ours.endswith(b"\n") and theirs.count(ending) == 1):
        raise ValueError("both sides changed the same lines")
    above, _, below = theirs.partition(ending)
    if below and not opens_an_entry(below):
        raise ValueError("the other side added to the same entry")
    return above + b"\n" + below


def opens_an_entry(data: bytes) -> bool:
    """Whether text starts with a heading, after any blank lines and rules."""
    return data.lstrip(b"\r\n-").startswith(b"## ")
