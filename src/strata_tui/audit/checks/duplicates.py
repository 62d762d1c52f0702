"""`duplicate`: notes that say the same, whatever their titles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cache, partial
from itertools import pairwise

from msgspec import Struct

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.fixes import merging
from strata_tui.audit.similarity import candidate_pairs, similarity, word_pairs
from strata_tui.documents.frontmatter import body_of
from strata_tui.documents.sameness import wording
from strata_tui.host.files import name_key, text_or_nothing
from strata_tui.host.stamps import UNKNOWN, fingerprint
from strata_tui.model.item import Item
from strata_tui.store.cache import memoised
from strata_tui.store.table import DUPLICATES

_MOST_DIRECTIONS = 4
# Fewer words than this can be the whole of two unrelated notes.
_SHORTEST_RETITLED = 6


class _Copies(Struct, array_like=True):
    """Notes by their positions. They `are_equal` if all have one wording."""

    positions: list[int]
    are_equal: bool


def duplicates(context: AuditContext) -> Iterator[Finding]:
    """One finding for each set of copies, on the newest. `related` lists the others."""
    notes = [note for note in context.notes if note.last_line is None]
    state = fingerprint({str(n.path): context.loader.stamp_of(n) or UNKNOWN for n in notes})
    work = partial(_all_copies, context, notes)
    for copies in memoised(context.workspace, DUPLICATES, state, list[_Copies], work):
        group = sorted((notes[n] for n in copies.positions), key=lambda n: n.date or date.min)
        yield _finding(context, group, copies.are_equal)


def _all_copies(context: AuditContext, notes: list[Item]) -> list[_Copies]:
    readerships: dict[tuple[str, str], list[int]] = {}
    for position, note in enumerate(notes):
        # A subagent, or another project, never sees the notes of the others.
        owner = note.origin.subagent, note.origin.other_memory
        readerships.setdefault(owner, []).append(position)
    return [
        _Copies([own[n] for n in copies.positions], copies.are_equal)
        for own in readerships.values()
        for copies in _copies_among(context, [notes[position] for position in own])
    ]


def _copies_among(context: AuditContext, notes: list[Item]) -> list[_Copies]:
    sketches = [context.summaries[note.path].sketch for note in notes]
    groups: dict[int, list[int]] = {}
    body_at = cache(lambda position: body_of(text_or_nothing(notes[position].path)))
    pairs_of = cache(lambda position: word_pairs(body_at(position)))
    wording_of = cache(lambda position: wording(body_at(position)))

    def join(one: int, other: int, is_equal: bool) -> None:
        projects = {name_key(notes[one].project), name_key(notes[other].project)} - {""}
        if len(projects) > 1 or groups.get(one, one) is groups.get(other):
            return
        is_equal = is_equal or sketches[one].digest == sketches[other].digest
        if is_equal or similarity(pairs_of(one), pairs_of(other)):
            small, large = sorted((groups.setdefault(n, [n]) for n in (one, other)), key=len)
            large += small
            groups.update(dict.fromkeys(small, large))

    times = Counter(sketch.digest for sketch in sketches)
    equal: dict[tuple[str, str], list[int]] = {}
    for position, sketch in enumerate(sketches):
        if sketch.words and times[sketch.digest] > 1:
            title = wording(notes[position].title) if sketch.words < _SHORTEST_RETITLED else ""
            equal.setdefault((wording_of(position), title), []).append(position)
    for positions in equal.values():
        for one, other in pairwise(sorted(positions, key=lambda n: name_key(notes[n].project))):
            join(one, other, is_equal=True)
    for one, other in candidate_pairs(sketches):
        join(one, other, is_equal=False)
    distinct = {id(group): group for group in groups.values()}.values()
    return [_Copies(sorted(group), len(set(map(wording_of, group))) == 1) for group in distinct]


def _finding(context: AuditContext, group: list[Item], is_equal: bool) -> Finding:
    *others, newest = group
    sketches = {note: context.summaries[note.path].sketch for note in group}
    is_plain_copy = is_equal and len({(note.system, wording(note.title)) for note in group}) == 1
    more = f" and {len(others) - 1} more" if len(others) > 1 else ""
    # A merge must leave the text where all who read a copy still find it.
    keepers = [
        keeper
        for keeper in sorted(group, key=lambda note: -sketches[note].words)[:_MOST_DIRECTIONS]
        if all(name_key(keeper.project) in ("", name_key(note.project)) for note in group)
        and all(keeper.system == note.system for note in group)
    ]
    return Finding(
        "duplicate",
        # Whether an edited copy is one too many takes judgement, so it is only a hint.
        Severity.WARNING if is_plain_copy else Severity.INFO,
        newest.path,
        1,
        f"{'the same' if is_equal else 'nearly the same'} text as {others[0].path.name}{more}",
        tuple(merging(context, k, [note for note in group if note is not k]) for k in keepers),
        tuple(note.path for note in others),
        tuple(f"{note.path.name}: {note.title} ({sketches[note].words} words)" for note in group),
    )
