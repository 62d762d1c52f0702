"""Merging lists of steps by which took over which, as git merges commits. No date is read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from msgspec import Struct

from strata_tui.documents.sameness import wording
from strata_tui.model.item import Item


class StepList(Struct):
    """The steps of one close or handoff, and the names of the lists that it took over."""

    steps: list[str]
    after: list[str]
    items: list[Item]
    # Only a whole list shows, by lacking a step, that someone finished or dropped it.
    is_whole: bool = True
    # It is in a session's record, and so outlasts the next close.
    is_recorded: bool = False


class _Standing(Struct):
    """Each time that a step is added is one bit, so that a step added again is a new one."""

    # By wording: the step's text, and its additions.
    steps: dict[str, tuple[str, int]]
    ended: int


def heads(lists: Mapping[str, StepList]) -> list[str]:
    """The lists that no other has taken over."""
    taken = {parent for name, each in lists.items() for parent in each.after if parent != name}
    return [name for name in lists if name not in taken]


def still_open(lists: Mapping[str, StepList], names: list[str]) -> list[str]:
    """The steps of some lists, without those that one of them has seen the end of."""
    standings: dict[str, _Standing] = {}
    bits = (1 << number for number in count())
    for name in _parents_first(lists, names):
        own = lists[name]
        given = _merged(standings[parent] for parent in own.after if parent in standings)
        steps = {}
        for text in own.steps:
            if (key := wording(text)) not in steps:
                steps[key] = text, given.steps.pop(key, ("", 0))[1] or next(bits)
        if own.is_whole:
            ended = sum(additions for _, additions in given.steps.values())
            standings[name] = _Standing(steps, given.ended | ended)
        else:
            standings[name] = _Standing(steps | given.steps, given.ended)
    return [text for text, _ in _merged(standings[name] for name in names).steps.values()]


def _merged(given: Iterable[_Standing]) -> _Standing:
    standings, merged = list(given), _Standing({}, 0)
    for standing in standings:
        merged.ended |= standing.ended
    for standing in standings:
        for key, (text, additions) in standing.steps.items():
            if alive := additions & ~merged.ended:
                first, held = merged.steps.get(key, (text, 0))
                merged.steps[key] = first, held | alive
    return merged


def _parents_first(lists: Mapping[str, StepList], names: list[str]) -> Iterator[str]:
    pending, met = [(name, False) for name in names], set()
    while pending:
        name, has_parents_done = pending.pop()
        if has_parents_done:
            yield name
        elif name in lists and name not in met:
            met.add(name)
            pending += [(name, True), *((parent, False) for parent in lists[name].after)]
