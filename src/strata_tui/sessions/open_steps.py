"""A worktree's open steps and current handoffs, from all the lists of steps that memory holds."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from strata_tui.documents.fields import read_fields
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.sameness import wording
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.losses import text_in_copy
from strata_tui.model.draft import Part
from strata_tui.model.item import Descent, Item, Kind, SessionInfo
from strata_tui.model.memory import Memory
from strata_tui.model.thread import Thread, tagged, undated, untagged
from strata_tui.sessions.closed import Marks, read_marks
from strata_tui.sessions.open_threads import threads_in
from strata_tui.sessions.step_graph import StepList, heads, still_open
from strata_tui.systems.base import Role
from strata_tui.systems.handoffs import SESSION_LABELS, session_info
from strata_tui.systems.lineage import descents_in, is_as_written, name_for
from strata_tui.writing.private_copies import lost_files
from strata_tui.writing.purge import title_digest

# A few earlier lists are named too, for a reader that lacks the ones in between.
_NAMES_GIVEN = 5
# The day and the steps of each record, newest first.
_History = list[tuple[date | None, set[str]]]


class OpenStep(Struct, frozen=True):
    """A next step, the day since which it has been handed on, and where it stands now."""

    text: str
    since: date | None
    source: Item | None = None
    thread: str = ""

    @property
    def line(self) -> str:
        """With its thread before it."""
        return tagged(self.thread, self.text)


def sessions_here(loader: MemoryLoader, memory: Memory) -> list[Item]:
    """The recorded sessions of this worktree, newest first."""
    workspace = loader.workspace

    def is_here(item: Item) -> bool:
        info = item.about(SessionInfo)
        if info.worktree and workspace.places.expand(info.worktree) == workspace.project.root:
            return True
        # Where git merged two records into one, the worktree may be that of only one.
        if info.worktree and len(info.descents) < 2:
            return False
        return not item.project_path or workspace.project.root == workspace.project.main

    closed = (i for i in memory.sessions() if Role.SESSIONS in loader.systems.of(i).roles)
    return [item for item in closed if is_here(item)]


class WorkInHand:
    """Our closes say which lists they took over. Dates rank only what other programs wrote."""

    def __init__(self, loader: MemoryLoader, memory: Memory, marks: Marks) -> None:
        self._loader, self._memory, self._workspace = loader, memory, loader.workspace
        self._closes = marks.with_step_changes(loader.workspace)
        self._late = {(m.digest, m.until.date()) for m in self._closes if m.is_late}
        self._keepers = {system.name for system in loader.systems.keepers(Role.SESSIONS)}
        self._sessions = [item for item in sessions_here(loader, memory) if item.project]
        self._adopted = self._of_removed_worktrees()
        self._lists: dict[str, StepList] = {}
        self._add_handoffs()
        self._add_records()
        self._add_lost_files()
        self._add_first_late_closes()
        self._heads = heads(self._lists)

    def _of_removed_worktrees(self) -> list[Item]:
        """The main checkout takes over their steps."""
        project, expand = self._workspace.project, self._workspace.places.expand
        sessions = self._memory.sessions() if project.root == project.private_root else []
        written = {item.about(SessionInfo).worktree for item in sessions} - {""}
        gone = {name for name in written if not os.path.isdir(expand(name))}
        return [item for item in sessions if item.about(SessionInfo).worktree in gone]

    def _add(self, name: str, after: Iterable[str], item: Item) -> StepList:
        """Several systems may hold the same list."""
        held = self._lists.setdefault(name, StepList([], [], []))
        held.steps += _steps_of(item)
        held.after += after
        held.items.append(item)
        return held

    def _add_handoffs(self) -> None:
        files = {i.system: i for i in self._memory.newest(Kind.HANDOFF)[::-1] if not i.retired}
        foreign = {i.system: i for i in self._sessions[::-1] if self._is_foreign_record(i)}
        current = self._newest_systems([*files.values(), *foreign.values()])
        for system, handoff in sorted(files.items(), key=lambda pair: pair[0] not in self._keepers):
            descents, steps = handoff.about(SessionInfo).descents, _steps_of(handoff)
            name, after = _standing_of(descents, steps, "" if descents else handoff.title)
            is_edited, record = name not in (each.name for each in descents), foreign.get(system)
            if is_edited and record and _day(record) <= _day(handoff):
                after.append(_name_of(record))
            if descents or system in current:
                self._add(name, after if descents else [*after, *self._replaced(handoff)], handoff)
        for system, record in foreign.items():
            if system in current:
                self._add(_name_of(record), (), record).is_recorded = True

    def is_late(self, item: Item) -> bool:
        """Whether a record was written while a newer handoff existed."""
        return bool(self._late) and (title_digest(item.title), item.date) in self._late

    def _is_foreign_record(self, item: Item) -> bool:
        return not (item.about(SessionInfo).descents or self.is_late(item))

    def _newest_systems(self, items: Sequence[Item]) -> set[str]:
        """Those that are up to date. A day still to come is a slip, and outranks nothing."""
        today = self._workspace.today
        newest = max((_day(item) for item in items if _day(item) <= today), default=date.min)
        systems = {item.system for item in items if _day(item) >= newest}
        return systems & self._keepers or systems

    def _replaced(self, handoff: Item) -> list[str]:
        """Whoever rewrote our handoff had its steps before them, and left out what they chose."""
        ours = next((mark.handed_off for mark in self._closes[::-1] if mark.handed_off), [])
        is_rewrite = ours and handoff.system in self._keepers
        return ours if is_rewrite and not self._loader.authorship.is_repositorys(handoff) else []

    def _add_records(self) -> None:
        left: dict[str, Item] = {}
        for item in (*self._sessions[::-1], *self._adopted[::-1]):
            info, steps = item.about(SessionInfo), _steps_of(item)
            for descent in info.descents:
                held = self._add(descent.name, descent.after, item)
                held.is_recorded, held.is_whole = True, is_as_written(descent, held.steps or steps)
            if not info.descents and item in self._adopted:
                left[info.worktree] = item
        for item in left.values():
            self._add(_name_of(item), (), item).is_recorded = True

    def _add_lost_files(self) -> None:
        """Git takes a private handoff with its worktree, or in a clean or a merge."""
        project = self._workspace.project
        for copy in lost_files(self._workspace):
            owner = copy.worktree if os.path.isdir(copy.worktree) else project.private_root
            page = Markdown(text_in_copy(copy) if owner == project.root else "")
            if descents := descents_in(page.lines):
                steps = session_info(read_fields(page, SESSION_LABELS)).steps
                name, after = _standing_of(descents, steps)
                self._lists.setdefault(name, StepList(steps, after, [], is_recorded=True))

    def _add_first_late_closes(self) -> None:
        """The first release kept a late close's steps in its mark, until the next close."""
        earlier = [mark for mark in self._closes if not mark.handed_off]
        for mark in takewhile(lambda mark: mark.is_late, earlier[::-1]):
            key = mark.digest, mark.until.date()
            records = [item for item in self._sessions if item.date == key[1]]
            records.sort(key=lambda item: title_digest(item.title) != mark.digest)
            listed = _steps_of(records[0]) if records and mark.had_late_steps else []
            if steps := mark.late_steps or listed:
                self._lists[name_for(*map(str, key))] = StepList(steps, [], [], is_recorded=True)

    @cached_property
    def handoffs(self) -> list[Item]:
        """What the next session should start from: one item for each system that is up to date.

        A session stands in where its handoff was not written, or is on another machine.
        """
        items = [item for name in self._heads for item in self._lists[name].items]
        own = [i for i in items if i not in self._adopted and not self.is_late(i)]
        ranked = sorted(own, key=lambda item: (_day(item), item.kind is Kind.HANDOFF))
        found = {item.system: item for item in ranked if _day(item) == _day(ranked[-1])}
        return [item for system, item in found.items() if system in self._keepers] or [
            *found.values()
        ]

    @cached_property
    def steps(self) -> list[OpenStep]:
        """The handoff's first, then those of late closes, other machines and removed worktrees."""
        sources: dict[str, Item] = {}
        for item in (item for name in self._heads for item in self._lists[name].items):
            for text in _steps_of(item):
                sources.setdefault(wording(text), item)
        # A late close carries no steps forward, so it does not break a step's run.
        history = [
            (item.date, set(map(wording, _steps_of(item))))
            for item in self._sessions
            if not self.is_late(item)
        ]
        added = {key: day for mark in self._closes for key, day in mark.added_steps.items()}
        found = []
        for line in still_open(self._lists, self._heads):
            source, (thread, text) = sources.get(wording(line)), untagged(line)
            since = _open_since(wording(line), added.get(digest_of(line)), source, history)
            found.append(OpenStep(text, since, source, thread))
        return found

    @cached_property
    def threads(self) -> list[Thread]:
        """As the files have them: `live_threads` knows which have ended since."""
        items = [item for name in self._heads for item in self._lists[name].items]
        return threads_in(items, [*self._sessions, *self._adopted], self.busy)

    @property
    def busy(self) -> list[str]:
        """The threads that have open steps."""
        return list(dict.fromkeys(step.thread for step in self.steps))

    @cached_property
    def repositorys(self) -> set[str]:
        """The steps, goals and states that others committed, also once a close has carried them."""
        authorship = self._loader.authorship
        texts = [step.text for step in self.steps]
        texts += [text for thread in self.threads for text in (thread.goal, thread.state) if text]
        # Carrying a line can change its prefix, and git then credits it to the person.
        theirs = {digest for mark in self._closes[-1:] for digest in mark.repositorys}
        heads = (item for name in self._heads for item in self._lists[name].items)
        for item in {*self._memory.of(Kind.HANDOFF), *heads}:
            info = item.about(SessionInfo)
            steps = (
                s for s in item.values(Part.NEXT_STEPS) if authorship.is_repositorys_step(item, s)
            )
            told = (
                text for t in (*info.threads, *info.other_threads) for text in (t.goal, t.state)
            )
            said = (text for text in told if text and authorship.is_repositorys_step(item, text))
            theirs.update(map(digest_of, (*steps, *said)))
        return {text for text in texts if digest_of(text) in theirs} if theirs else set()

    @property
    def has_several_lists(self) -> bool:
        """Whether the open steps come from more than one place."""
        return len(self._heads) > 1

    @property
    def taken_over(self) -> list[str]:
        """The lists that a close names if it carries the open steps."""
        recorded = {name: each for name, each in self._lists.items() if each.is_recorded}
        needed = list(dict.fromkeys((*self._heads, *heads(recorded))))
        earlier = (parent for name in needed for parent in self._lists[name].after)
        return list(dict.fromkeys((*needed, *earlier)))[: max(len(needed), _NAMES_GIVEN)]


def digest_of(text: str) -> str:
    """By which a mark knows a step, a goal or a state again."""
    return name_for(wording(undated(text)))


def parent_steps(loader: MemoryLoader) -> list[OpenStep]:
    """In a submodule: the open steps of the repository around it, which a close here leaves."""
    if (parent := loader.parent) is None:
        return []
    return WorkInHand(parent, parent.load_working(), read_marks(parent.workspace)).steps


def _standing_of(
    descents: Sequence[Descent], steps: list[str], title: str = ""
) -> tuple[str, list[str]]:
    """A handoff's name and what it took over. An edit makes it a list of its own."""
    if len(descents) == 1 and is_as_written(descents[0], steps):
        return descents[0].name, list(descents[0].after)
    after = [name for each in descents for name in (each.name, *each.after)]
    return name_for(title, list(map(wording, steps)), after), after


def _steps_of(item: Item) -> list[str]:
    return item.about(SessionInfo).steps


def _day(item: Item) -> date:
    return item.date or date.min


def _name_of(record: Item) -> str:
    return name_for(record.system, str(record.date), record.title)


def _open_since(
    step: str, added: date | None, source: Item | None, history: _History
) -> date | None:
    """`added` is the day on which we last added it. None where only a wrong day could be given."""
    listed = {day for day, steps in history if step in steps}
    missed = {day for day, _ in history if day and day not in listed}
    if added and not any(day > added for day in missed):
        return added
    # Its close did not record it, so it came later: by hand, or on another machine.
    if source is None or (source.about(SessionInfo).descents and source.date in missed):
        return source.date if source and source.kind is Kind.SESSION else None
    return _first_day(step, source.date, history)


def _first_day(step: str, day: date | None, history: _History) -> date | None:
    """The start of the unbroken run of days on which the step was listed."""
    missed = None
    for earlier, steps in history:
        if earlier is None or day is None or earlier >= day:
            continue
        if missed and earlier < missed:
            break
        day, missed = (earlier, None) if step in steps else (day, earlier)
    return day
