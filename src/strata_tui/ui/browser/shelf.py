"""All that the browser lists: conversations, the records of their closes, and what came of them."""

from __future__ import annotations

from collections import defaultdict

from msgspec import Struct

from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.sessions.catalog import ListedSession, list_conversations
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.unclosed import read_backlog
from strata_tui.ui.flows.keeping import could_keep
from strata_tui.writing.purge import title_digest


class Shelf(Struct, frozen=True):
    """Newest first."""

    conversations: list[ListedSession] = []
    records: list[Item] = []
    # The records none of whose sessions can be read.
    lone_records: list[Item] = []
    # By the id of a transcript: the records, notes and dead ends that came from it.
    memory_from: dict[str, list[Item]] = {}
    could_keep: bool = False
    problems: list[str] = []

    def holding(self, session: str) -> ListedSession | None:
        """The conversation that has this transcript."""
        return next((each for each in self.conversations if session in each.ids), None)

    def memory_of(self, listed: ListedSession) -> list[Item]:
        found = (item for part in listed.parts for item in self.memory_from.get(part.id, ()))
        return list(dict.fromkeys(found))


def read_shelf(loader: MemoryLoader, memory: Memory) -> Shelf:
    """The sessions are listed afresh, as a search may know one that the panes do not yet."""
    workspace = loader.workspace
    marks = read_marks(workspace)
    backlog = read_backlog(workspace, marks)
    conversations = list_conversations(workspace, backlog)
    known = {key for each in conversations for key in each.ids}
    closed, memory_from = defaultdict[object, set[str]](set), defaultdict(list)
    for mark in marks.closes:
        closed[mark.digest, mark.until.date()] |= mark.sessions.keys() & known
    records, lone = memory.sessions(), []
    for record in records:
        sessions = closed[title_digest(record.title), record.date] if record.date else ()
        lone += [record] * (not sessions)
        for session in sessions:
            memory_from[session].append(record)
    for item in memory.of(Kind.NOTE, Kind.DEAD_END):
        if item.recall.origin_session in known:
            memory_from[item.recall.origin_session].append(item)
    offers = bool(conversations) and could_keep(loader)
    return Shelf(conversations, records, lone, memory_from, offers, list(map(str, backlog.errors)))
