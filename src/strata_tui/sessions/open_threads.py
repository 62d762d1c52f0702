"""The threads that a worktree has in hand, and when one ends."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from msgspec.structs import replace

from strata_tui.model.item import Item, SessionInfo
from strata_tui.model.thread import Thread
from strata_tui.sessions.branches import Branches


def threads_in(heads: Sequence[Item], records: Sequence[Item], busy: Iterable[str]) -> list[Thread]:
    """Those that the current handoffs name, and the `busy` ones, which have open steps.

    Where a record stands in for a handoff, earlier records (newest first) know the other threads.
    """
    found: dict[str, Thread] = {}
    for info in (item.about(SessionInfo) for item in heads):
        for thread in (*info.threads, *info.other_threads):
            found[thread.name] = max(found.get(thread.name, thread), thread, key=_rank)
    recorded: dict[str, list[Thread]] = {}
    for thread in (each for item in records for each in item.about(SessionInfo).threads):
        recorded.setdefault(thread.name, []).append(thread)
    for name in filter(None, busy):
        if name not in found:
            found[name] = max(recorded.get(name, [Thread(name)]), key=_rank)
    threads = []
    for name, thread in found.items():
        rows = sorted([*recorded.get(name, ())[::-1], thread], key=_rank)
        latest_first = dict.fromkeys(key for row in rows[::-1] for key in row.sessions[::-1])
        threads.append(replace(thread, sessions=tuple(latest_first)[::-1]))
    return threads


def _rank(thread: Thread) -> tuple[object, ...]:
    return thread.moment, thread.is_ended


def live_threads(
    threads: Sequence[Thread], busy: Collection[str], branches: Branches, asks_git: bool = True
) -> list[Thread]:
    """Without those that have ended, in the order shown."""
    left = [thread for thread in threads if thread.name in busy or not thread.is_ended]
    idle = {t.name for t in left if t.is_branch and t.name not in (*busy, branches.current_thread)}
    unfinished = branches.unfinished if idle and asks_git else None
    over = set() if unfinished is None else idle - unfinished
    return current_first((thread for thread in left if thread.name not in over), branches)


class _Step(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def thread(self) -> str: ...


def threads_to_json(threads: Iterable[Thread], steps: Sequence[_Step]) -> list[dict[str, object]]:
    """The public form, in `status` and `close`."""
    return [
        {
            "name": thread.name,
            "branch": thread.branch or None,
            "date": thread.day,
            "goal": thread.goal,
            "state": thread.state,
            "next_steps": [step.text for step in steps if step.thread == thread.name],
            "sessions": list(thread.sessions),
        }
        for thread in threads
    ]


def is_current(thread: Thread, branches: Branches) -> bool:
    """Whether it is work on the branch that is checked out."""
    return thread.name == branches.current_thread or not (
        branches.current_thread or thread.is_branch
    )


def current_first(threads: Iterable[Thread], branches: Branches) -> list[Thread]:
    """Then the latest first."""
    return sorted(threads, key=lambda each: (is_current(each, branches), each.moment), reverse=True)
