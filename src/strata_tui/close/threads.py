"""Which thread each session and each entry of a close belongs to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from strata_tui.close.same_work import telling_name
from strata_tui.documents.text import numbered
from strata_tui.model.draft import SINGLE_TEXTS, Entry, Part
from strata_tui.model.item import SessionInfo
from strata_tui.model.session import Session
from strata_tui.model.thread import Thread, untagged
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.sessions.open_threads import current_first
from strata_tui.systems.markdown_files import file_stem

if TYPE_CHECKING:
    from strata_tui.close.choices import Close

_NAME_LIMIT = 40


def branch_thread_of(close: Close, session: Session) -> str:
    """The name of its branch's thread, or nothing on a main branch."""
    return close.branches.thread_of(session.branch)


def assign_threads(close: Close) -> None:
    """Fill `close.threads`, and give each entry its own. It reads no file and starts no git."""
    sessions = {each.id: each for each in close.named_sessions}
    sessions |= {key: each.session for key, each in close.chosen.items()}
    ordered = sorted(sessions.values(), key=lambda session: session.last_active)
    homes = _Naming(close, ordered).homes()
    threads = {thread.name: thread for thread in homes.values()}
    current = close.branches.current_thread
    if not ordered and current and close.draft.entries:
        threads[current] = Thread(current, current)
    only = next(iter(threads)) if len(threads) == 1 else ""
    for entry in close.draft.entries:
        if entry.session in homes:
            entry.thread = homes[entry.session].name
        elif not entry.thread and (close.is_supplied or not ordered):
            entry.thread = only
    known = {*threads, *(thread.name for thread in close.open_threads)}
    for entry in close.intentions:
        entry.thread = untagged(entry.text, current or _named_in(entry.text, known) or only)[0]
    filled = (
        _with_work(close, thread, [each for each in ordered if homes[each.id].name == name])
        for name, thread in threads.items()
    )
    close.threads = current_first(filled, close.branches)


def _named_in(text: str, threads: set[str]) -> str:
    """The thread whose name is a word of the text, if there is just one."""
    named = threads & {word.strip("`'\"()[],.:;!?") for word in text.split()}
    return named.pop() if len(named) == 1 else ""


class _Naming:
    def __init__(self, close: Close, sessions: Sequence[Session]) -> None:
        self._close, self._sessions = close, sessions
        self._open = {thread.name: thread for thread in close.open_threads}
        self._homes: dict[str, Thread] = {}

    def homes(self) -> dict[str, Thread]:
        """Each session's thread, by the session's id."""
        close, homes = self._close, self._homes
        for session in self._sessions:
            if name := branch_thread_of(close, session):
                homes[session.id] = Thread(name, name)
            elif earlier := self._closed_in(session):
                homes[session.id] = earlier
        on_main = [session for session in self._sessions if session.id not in homes]
        for session in on_main:
            # One Draft for several sessions is one piece of work.
            shared = homes.get(on_main[0].id) if close.is_supplied else None
            homes[session.id] = shared or self._continued(session) or self._new(session)
        # A session can name the thread of one that ended after it.
        for session in on_main:
            if target := self._continued(session):
                own = homes[session.id]
                homes |= {key: target for key, thread in homes.items() if thread is own}
        return homes

    def _closed_in(self, session: Session) -> Thread | None:
        ids = set(_ids_of(self._close, session))
        if ids.isdisjoint(self._close.marks.closed_up_to):
            return None
        records = (item.about(SessionInfo) for item in self._close.memory.sessions())
        known = (*self._open.values(), *(each for info in records for each in info.threads))
        return next((thread for thread in known if ids.intersection(thread.sessions)), None)

    def _continued(self, session: Session) -> Thread | None:
        evidence = self._close.evidence.get(session.id)
        if not evidence or not (name := evidence.continues):
            return None
        others = (thread for key, thread in self._homes.items() if key != session.id)
        return self._open.get(name) or next((each for each in others if each.name == name), None)

    def _new(self, session: Session) -> Thread:
        close = self._close
        name = next(filter(None, self._names_for(session)), "")
        name = name or file_stem(f"session {session.id[:8]}", "session")
        taken = {*self._open, *(thread.name for thread in self._homes.values())}
        taken.add(close.branches.current_thread)
        return Thread(next(each for each in numbered(name) if each not in taken), session.branch)

    def _names_for(self, session: Session) -> Iterator[str]:
        """Best first. Text is scrubbed before it becomes a name, in which no scan would see it."""
        close, terms = self._close, self._close.loader.workspace.sensitive_terms
        if close.is_supplied:
            yield next((entry.thread for entry in close.draft.entries if entry.thread), "")
            yield file_stem(scrubbed(terms, close.draft.id), "", _NAME_LIMIT)
        elif evidence := close.evidence.get(session.id):
            yield file_stem(scrubbed(terms, evidence.name), "", _NAME_LIMIT)
        for goal in close.draft.ticked(Part.GOAL):
            if close.is_supplied or goal.session == session.id:
                yield telling_name(scrubbed(terms, goal.text), "")


def _ids_of(close: Close, session: Session) -> list[str]:
    """With those of the transcripts from which the conversation went on, oldest first."""
    earlier = close.chosen[session.id].earlier if session.id in close.chosen else ()
    return [*(part.id for part in reversed(earlier)), session.id]


def _with_work(close: Close, thread: Thread, sessions: Sequence[Session]) -> Thread:
    """As this close leaves it. Its state is empty if its latest session has no outcome."""
    ids = tuple(key for session in sessions for key in _ids_of(close, session))
    ended = ended_at(close, sessions[-1].id if sessions else "")
    goals, outcomes = (
        in_order(close.draft.ticked(part), thread.name, ids) for part in SINGLE_TEXTS
    )
    state = " ".join(entry.text for entry in outcomes if entry.session in ("", *ids[-1:]))
    goal = goals[-1].text if goals else ""
    return Thread(thread.name, thread.branch, ids, ended.date(), goal, state, f"{ended:%H:%M}")


def in_order(entries: Sequence[Entry], thread: str, sessions: Sequence[str]) -> list[Entry]:
    """A thread's entries, by their sessions. Those of no session come last."""
    places = {key: place for place, key in enumerate(sessions)}
    own = (entry for entry in entries if entry.thread == thread)
    return sorted(own, key=lambda entry: places.get(entry.session, len(places)))


def ended_at(close: Close, session: str) -> datetime:
    """When a session of the close ended. For any other id, when the close's work did."""
    chosen, until = close.chosen.get(session), close.until
    return min(chosen.session.last_active, until).astimezone(until.tzinfo) if chosen else until
