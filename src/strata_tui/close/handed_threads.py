"""What a close writes about threads: where its own stand, and which others it carries forward."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from strata_tui.close.choices import Close
from strata_tui.close.distilling import OVERRULED
from strata_tui.close.threads import ended_at, in_order
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.thread import EARLIER, SUPERSEDED, Thread, dated
from strata_tui.sessions.open_steps import WorkInHand
from strata_tui.sessions.open_threads import live_threads

_MOST_WITHOUT_STEPS = 5
# The records hold them all.
_MOST_SESSIONS_CARRIED = 3


class HandedThreads:
    """`own` are the close's, with what earlier closes knew of them."""

    def __init__(self, close: Close, in_hand: WorkInHand) -> None:
        self._close = close
        self._known = {thread.name: thread for thread in in_hand.threads}
        self.own = [self._completed(thread) for thread in close.threads]

    def _completed(self, thread: Thread) -> Thread:
        known = self._known.get(thread.name, Thread(""))
        return replace(
            thread,
            goal=thread.goal or known.goal,
            state=thread.state or self._last_state(thread, known),
            is_ended=thread.name in self._close.ended_threads,
        )

    def _last_state(self, thread: Thread, known: Thread) -> str:
        """The latest session says nothing of it, so what is known is given with its date."""
        outcomes = in_order(self._close.draft.ticked(Part.OUTCOME), thread.name, thread.sessions)
        day, state = known.day, known.state
        if outcomes:
            last = outcomes[-1].session
            day = ended_at(self._close, last).date()
            state = " ".join(entry.text for entry in outcomes if entry.session == last)
        return dated(state, day)

    def is_overtaken(self, thread: Thread) -> bool:
        """Whether later work on it is recorded already. A day still to come is a slip."""
        known, today = self._known.get(thread.name, thread), self._close.loader.workspace.today
        return known.moment > thread.moment and known.moment[0] <= today

    def is_untouched_branch(self, name: str) -> bool:
        """Whether nothing has happened on a thread's branch since this close's work on it."""
        thread = next((each for each in self.own if each.name == name), Thread(""))
        if not thread.is_branch or self.is_overtaken(thread):
            return False
        return name in (self._close.branches.unfinished or ())

    def others(self, own: Sequence[Thread], busy: Collection[str]) -> tuple[Thread, ...]:
        """The live threads that a handoff about `own` has to carry, given those with steps."""
        close, branches = self._close, self._close.branches
        told = {thread.name for thread in own if not self.is_overtaken(thread)}
        new = (
            Thread(name, name if name == branches.current_thread else "", day=close.until.date())
            for name in busy
            if name and name not in self._known
        )
        rest = [
            self.marked(each) for each in (*self._known.values(), *new) if each.name not in told
        ]
        live = live_threads(rest, busy, branches)
        idle = [thread for thread in live if thread.name not in busy]
        # Finished work on a main branch must not push out a branch that is still open.
        idle.sort(key=lambda thread: not thread.is_branch)
        return tuple(
            replace(thread, sessions=thread.sessions[-_MOST_SESSIONS_CARRIED:])
            for thread in live
            if thread not in idle[_MOST_WITHOUT_STEPS:]
        )

    def marked(self, thread: Thread) -> Thread:
        """As ended, if the person has ended it."""
        is_ended = thread.name in self._close.ended_threads
        return replace(thread, is_ended=True) if is_ended else thread

    def grouped(self, draft: Draft) -> Draft:
        """Thread by thread, with the outcomes of all but its latest session marked."""
        entries = [entry for entry in draft.entries if entry.part is not Part.NEXT_STEPS]
        names = {thread.name for thread in self.own}
        own = (
            self._as_of_now(entry, thread)
            for thread in self.own
            for entry in in_order(entries, thread.name, thread.sessions)
        )
        rest = (entry for entry in entries if entry.thread not in names)
        return replace(draft, entries=[*own, *rest, *draft.of(Part.NEXT_STEPS)])

    def _as_of_now(self, entry: Entry, thread: Thread) -> Entry:
        is_latest = entry.session in ("", *thread.sessions[-1:]) and not self.is_overtaken(thread)
        is_past = entry.part is Part.OUTCOME and not is_latest
        label = SUPERSEDED if entry.doubt == OVERRULED else EARLIER
        return replace(entry, text=label + entry.text) if is_past else entry
