"""Holding a huge session in bounded memory: its two ends, and the telling part of its middle."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from enum import Enum, auto
from itertools import accumulate, takewhile
from sys import getsizeof
from typing import Any

from strata_tui.model.session import Event, Prompt, PullRequest, Reply, Tool, ToolCall

# In bytes of memory. Real transcripts take about a tenth of their size.
MOST = 48 << 20
BYTES_BETWEEN_CHECKS = 4 << 20
# Of each thing that waits for a later record, such as calls.
MOST_WAITING = 500
_AN_EVENT = 500
_AN_ANSWER = 4_000


class _Kind(Enum):
    """Each has room of its own, so that a flood of one does not push out the others."""

    SAID = auto()
    FILE = auto()
    FAILURE = auto()
    SETTLED = auto()
    GIT = auto()
    REPORT = auto()


def weight_of(event: Event) -> int:
    """About how much memory it takes."""
    if isinstance(event, ToolCall):
        texts = (event.command, event.output, event.path, event.plan, event.comment)
        to_come = _AN_ANSWER * (event.outcome == "unanswered")
        listed = _listed(event) if event.tasks or event.answers else 0
        return _AN_EVENT + sum(map(getsizeof, texts)) + to_come + listed
    if isinstance(event, Prompt):
        return _AN_EVENT + sum(map(getsizeof, (event.text, event.pasted, event.plan)))
    return _AN_EVENT + getsizeof(getattr(event, "text", ""))


def _listed(call: ToolCall) -> int:
    return sum(_AN_EVENT + getsizeof(repr(each)) for each in (*call.tasks, *call.answers))


def within_bounds(events: list[Event]) -> list[Event]:
    """All of them, unless they are too heavy."""
    return thinned(events) if sum(map(weight_of, events)) > MOST else events


def thinned(events: list[Event]) -> list[Event]:
    """The opening, the end, and the latest of each kind between: about two thirds of `MOST`."""
    opening = _fitting(events, MOST // 24)
    end = len(events) - _fitting(reversed(events), MOST // 8)
    if end <= opening:
        return events
    rooms, kept = dict.fromkeys(_Kind, MOST // 12), []
    for event, kind in reversed(list(zip(events[:end], _kinds(events), strict=False))[opening:]):
        if kind and rooms[kind] > 0:
            rooms[kind] -= weight_of(event)
            kept.append(event)
    return [*events[:opening], *reversed(kept), *events[end:]]


def _fitting(events: Iterable[Event], room: int) -> int:
    return sum(1 for _ in takewhile(room.__ge__, accumulate(map(weight_of, events))))


def _kinds(events: list[Event]) -> Iterator[_Kind | None]:
    """A failure is kept with the next edit and the run that passes, or it would seem to stand."""
    edited, failing, awaits_edit = set(), set(), False
    for event, following in zip(events, [*events[1:], None], strict=True):
        if isinstance(event, Reply):
            yield _Kind.REPORT if isinstance(following, Prompt) else None
        elif not isinstance(event, ToolCall):
            yield _Kind.GIT if isinstance(event, PullRequest) else _Kind.SAID
        elif event.comment:
            yield _Kind.SAID
        elif event.is_edit:
            yield _Kind.FILE if event.path not in edited else _Kind.FAILURE if awaits_edit else None
            edited.add(event.path)
            awaits_edit = False
        elif event.outcome == "failed":
            yield None if event.command in failing else _Kind.FAILURE
            failing.add(event.command)
            awaits_edit = True
        elif event.outcome == "ok" and event.command in failing:
            yield _Kind.FAILURE
            failing.remove(event.command)
        elif event.kind is Tool.SHELL:
            yield _Kind.GIT if "git " in event.command or "gh pr " in event.command else None
        else:
            yield None if event.kind in (Tool.OTHER, Tool.EDIT) else _Kind.SETTLED


class Scale:
    """Weighs a reading's events as they come, each of them once."""

    def __init__(self) -> None:
        self._weighed = self._weight = self.left_out = 0

    def is_heavy(self, events: list[Event]) -> bool:
        self._weight += sum(map(weight_of, events[self._weighed :]))
        self._weighed = len(events)
        return self._weight > MOST

    def lightened(self, events: list[Event], abandoned: Container[str]) -> list[Event]:
        """Without what was rewound, and thinned if the events were heavy."""
        standing = [event for event in events if event.uuid not in abandoned]
        kept = thinned(standing) if self._weight > MOST else standing
        self.left_out += len(standing) - len(kept)
        self._weighed, self._weight = len(kept), sum(map(weight_of, kept))
        return kept


def keep_latest(waiting: dict[str, Any]) -> None:
    """Give up the oldest of some things that wait for a later record."""
    for key in list(waiting)[:-MOST_WAITING]:
        del waiting[key]
