"""The brief's account of where the work stands: threads, steps and the handoff's own words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product, zip_longest

from msgspec import Struct, field

from strata_tui.brief.lines import BriefLine, Lines
from strata_tui.brief.reading import THEIRS, BriefReading
from strata_tui.documents.fields import says_nothing, split_label
from strata_tui.documents.sameness import contains, titles_in, wording
from strata_tui.documents.text import stopped
from strata_tui.model.draft import SINGLE_TEXTS, Part
from strata_tui.model.item import Item, Kind, SessionInfo
from strata_tui.model.thread import EARLIER, PAST, Thread
from strata_tui.sessions.open_steps import OpenStep, parent_steps
from strata_tui.systems.base import Role
from strata_tui.systems.handoffs import SESSION_LABELS
from strata_tui.systems.loose_handoffs import is_over
from strata_tui.systems.markdown_files import read_markdown

_RECENT_SESSIONS = 5
_MOST_DONE = 3
_LONGEST = 1_000
_ENDED = "Ended since: the branch is merged or gone"


class Work(Struct):
    """Each section's lines. `steps` have no thread; older threads had no work on the last day."""

    thread_title: str = ""
    # The thread is the checked-out branch's, and not only the latest.
    is_on_branch: bool = False
    thread: Lines = field(default_factory=Lines)
    thread_steps: Lines = field(default_factory=Lines)
    steps: Lines = field(default_factory=Lines)
    handoff_title: str = ""
    handoff: Lines = field(default_factory=Lines)
    other_threads: Lines = field(default_factory=Lines)
    other_steps: Lines = field(default_factory=Lines)
    older_threads: Lines = field(default_factory=Lines)
    older_steps: Lines = field(default_factory=Lines)
    earlier: Lines = field(default_factory=Lines)
    parent_steps: Lines = field(default_factory=Lines)
    sessions: Lines = field(default_factory=Lines)
    done: Lines = field(default_factory=Lines)


class WorkReader:
    def __init__(self, reading: BriefReading) -> None:
        self._reading, self._work = reading, reading.work
        self._handoffs = [item for item in self._work.handoffs if item.path not in reading.loaded]
        self._days = {thread.name: thread.day for thread in reading.threads}
        # The threads of the last close, which may span days.
        self._latest = {t.name for item in self._handoffs for t in item.about(SessionInfo).threads}
        # Goals and outcomes that have a line already.
        self._told: set[str] = set()

    def read(self) -> Work:
        """Without what the client loads by itself."""
        reading, found, lines = self._reading, Work(), self._lines
        steps = [s for s in self._work.steps if not (s.source and s.source.path in reading.loaded)]
        if thread := next((each for each in reading.threads if each.name == reading.focus), None):
            found.is_on_branch = thread.is_branch
            kind = "This branch" if thread.is_branch else "The latest thread"
            found.thread_title = reading.scanner.line(f"{kind}: {_named(thread)}", 200) or kind
            goal, state = self._goal_and_state(thread)
            told = [
                BriefLine(f"{k}: {text}") for k, text in (("Goal", goal), ("State", state)) if text
            ]
            found.thread = lines(told)
            # The lines that follow need its heading.
            found.thread = found.thread if found.thread.total else lines([BriefLine("Still open")])
            found.thread_steps = lines(
                BriefLine(f"Next: {self._step(step)}")
                for step in steps
                if step.thread == thread.name
            )
        found.steps = lines(BriefLine(self._step(step)) for step in steps if not step.thread)
        others = [thread for thread in self._threads() if thread.name != reading.focus]
        older = [t for t in others if t.day != reading.last_day and t.name not in self._latest]
        newer = [thread for thread in others if thread not in older]
        found.other_threads, found.other_steps = self._in_short(newer, steps)
        found.older_threads, found.older_steps = self._in_short(older, steps)
        around = parent_steps(reading.loader)
        found.parent_steps = lines(BriefLine(step.text) for step in around)
        if self._handoffs:
            self._add_handoff(found, self._handoffs[0])
        found.earlier = lines(self._earlier_work())
        found.sessions = reading.scanner.lines(self._sessions(), 300)
        reading.quoted.update(step.source.path for step in (*steps, *around) if step.source)
        reading.quoted.update(item.path for item in self._work.handoffs)
        return found

    def _lines(self, given: Iterable[BriefLine]) -> Lines:
        return self._reading.scanner.lines(given, _LONGEST)

    def _marked(self, text: str) -> str:
        return THEIRS * (text in self._work.repositorys) + text

    def _step(self, step: OpenStep) -> str:
        is_older = step.since and step.since != self._days.get(step.thread)
        return self._marked(step.text) + (f" (since {step.since})" if is_older else "")

    def _goal_and_state(self, thread: Thread) -> tuple[str, str]:
        self._told |= {thread.goal, thread.state}
        if self._work.handoffs and not self._handoffs:
            return "", ""
        return self._marked(thread.goal), self._marked(thread.state)

    def _threads(self) -> list[Thread]:
        """The live ones, and those of the last close that git has ended since."""
        over = self._latest - set(self._days)
        ended = (each for each in self._work.threads if each.name in over and not each.is_ended)
        return [*self._reading.threads, *ended]

    def _in_short(self, threads: list[Thread], steps: list[OpenStep]) -> tuple[Lines, Lines]:
        """A line for each, and their steps in turns, so that a long list hides no other."""
        told, own = [], {thread.name: list[BriefLine]() for thread in threads}
        for thread in threads:
            goal, state = self._goal_and_state(thread)
            # The goal comes last, where a lack of room cuts: the name hints at it.
            gist = " ".join(filter(None, (state and stopped(state), goal and f"Goal: {goal}")))
            group = _ENDED * (thread.name not in self._days)
            told.append(BriefLine(": ".join(filter(None, (_named(thread), gist))), group))
        for step in (step for step in steps if step.thread in own):
            own[step.thread].append(BriefLine(self._step(step), step.thread))
        in_turns = (line for turn in zip_longest(*own.values()) for line in turn if line)
        return self._lines(told), self._lines(in_turns)

    def _add_handoff(self, found: Work, first: Item) -> None:
        reading, handoffs = self._reading, self._handoffs
        title = (
            f"{first.title}, {first.date or 'undated'}, in {reading.workspace.label(first.path)}"
        )
        whose = max(map(reading.whose, handoffs))
        found.handoff_title = whose + reading.scanner.line(title, 240)
        told = [
            (part, text)
            for part in SINGLE_TEXTS
            for item in handoffs
            for thread, text in item.about(SessionInfo).by_thread(part)
            if not thread
        ]
        self._told.update(text for _, text in told)
        rows = [BriefLine(f"{part.label}: {text}") for part, text in told]
        found.handoff = self._lines([*rows, *self._unlabelled(first)])
        done = [BriefLine(whose + text) for text in first.values(Part.ACTIONS)[-_MOST_DONE:]]
        files = ", ".join(first.values(Part.FILES))
        done += [BriefLine(f"{whose}Files: {files}")] if files else []
        found.done = reading.scanner.lines(done, 200)

    def _unlabelled(self, handoff: Item) -> list[BriefLine]:
        """What a person wrote under headings that its system does not read, such as "Gotchas"."""
        reading = self._reading
        if handoff.kind is not Kind.HANDOFF:
            return []
        has_format = Role.SESSIONS in reading.loader.systems.of(handoff).roles

        def is_read(label: str) -> bool:
            name = SESSION_LABELS.name_of(label)
            return name == Part.NEXT_STEPS or bool(name and has_format)

        page = read_markdown(reading.text(handoff)).body
        values = handoff.about(SessionInfo).all_values
        known, buried = "\n\n".join(values), buried_titles(reading)
        clipped = tuple(wording(value[:-1]) for value in values if value.endswith("…"))
        headings = list(page.headings())
        ends = [*(number for number, _, _ in headings), len(page.lines)]
        read_from, lines = 0, []
        for (start, level, title), end in zip([(-1, 1, ""), *headings], ends, strict=True):
            if level <= read_from or not read_from:
                read_from = level if is_read(title) else 0
            rows = (page.lines[n] * page.is_prose[n] for n in range(start + 1, end))
            for line in () if read_from else reading.scanner.prose("\n".join(rows)):
                label, value, _ = split_label(line) or ("", line, False)
                is_told = is_read(label) or contains(known, value) or contains(known, line)
                is_told |= wording(line).startswith(clipped) or bool(buried & titles_in(value))
                if not (is_told or is_over(line) or says_nothing(line)):
                    lines.append(BriefLine(line, title * (level > 1)))
        return sorted(lines, key=lambda line: SESSION_LABELS.name_of(line.group) == Part.ACTIONS)

    def _earlier_work(self) -> Iterator[BriefLine]:
        """A later session on a branch may be about something else, and finish nothing."""
        reading = self._reading
        for thread, record in product(reading.threads, reading.records[:_RECENT_SESSIONS]):
            info, dated = (
                record.about(SessionInfo),
                f"{reading.whose(record)}{record.date or 'undated'}",
            )
            for name, text in info.by_thread(Part.OUTCOME)[::-1]:
                if name == thread.name and text.startswith(EARLIER):
                    yield BriefLine(f"{dated}: {text.removeprefix(EARLIER)}", name)
            for name, text in info.by_thread(Part.GOAL)[::-1]:
                if name == thread.name and text not in self._told:
                    self._told.add(text)
                    yield BriefLine(f"{dated}, goal: {text}", name)

    def _sessions(self) -> Iterator[BriefLine]:
        """Their goals. An outcome is given only where no thread says how things stand now."""
        reading = self._reading
        for record in reading.records[:_RECENT_SESSIONS]:
            reading.quoted.add(record.path)
            info = record.about(SessionInfo)
            goals = [text for text in record.values(Part.GOAL) if text not in self._told]
            outcomes = [
                text
                for thread, text in info.by_thread(Part.OUTCOME)
                if thread not in self._days and not text.startswith(PAST)
            ]
            self._told.update(goals)
            if goals:
                gist = " → ".join(filter(None, map("; ".join, (goals, outcomes))))
                yield BriefLine(f"{reading.whose(record)}{record.date or 'undated'}: {gist}")


def buried_titles(reading: BriefReading) -> set[str]:
    """The wordings of the dead ends that have an entry of their own."""
    return {wording(item.title) for item in reading.memory.of(Kind.DEAD_END)}


def _named(thread: Thread) -> str:
    facts = (f"on {thread.branch}" * bool(thread.branch and not thread.is_branch), thread.day)
    about = ", ".join(str(each) for each in facts if each)
    return f"{thread.name} ({about})" if about else thread.name
