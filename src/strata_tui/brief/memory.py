"""The part of the brief that comes from memory's files, scanned and not yet fitted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, field

from strata_tui.brief.lines import BUDGET, Lines, LineScanner
from strata_tui.documents.fields import split_label
from strata_tui.documents.sameness import contains, titles_in, wording
from strata_tui.errors import UnreadableError
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.memory.loader import MemoryLoader, text_of
from strata_tui.memory.losses import losses
from strata_tui.model.draft import Part
from strata_tui.model.item import DeadEndInfo, Item, Kind, SessionInfo
from strata_tui.model.memory import Memory
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.open_steps import WorkInHand, parent_steps, repositorys_steps
from strata_tui.systems.handoffs import SESSION_LABELS
from strata_tui.systems.markdown_files import read_markdown

# In order of worth. The next steps have a section of their own.
HANDOFF_LABELS = {
    Part.GOAL: "Goal",
    Part.OUTCOME: "Outcome",
    Part.DECISIONS: "Decided",
    Part.DEAD_ENDS: "Failed",
    Part.ERRORS: "Error",
    Part.DEBT: "Debt",
    Part.WORKED: "Worked",
    Part.FACTS: "Fact",
    Part.PREFERENCES: "Preference",
    Part.ACTIONS: "Done",
}
_THEIRS = f"[{FROM_REPOSITORY}] "
_RECENT_SESSIONS = 3
_NEWEST_DECISION_NOTES = 10
_NEWEST_FACTS = 10
# More rows than the shortest could fill a brief with.
_MOST_ROWS = BUDGET // 20


class BriefMemory(Struct):
    """Each section's lines, best first."""

    steps: Lines = field(default_factory=Lines)
    handoff_title: str = ""
    handoff: Lines = field(default_factory=Lines)
    dead_ends: Lines = field(default_factory=Lines)
    # One for each title in `dead_ends`; empty where none is known.
    reasons: list[str] = []
    # Dead ends that others committed, each with its reason.
    repositorys: Lines = field(default_factory=Lines)
    profile: Lines = field(default_factory=Lines)
    standing: Lines = field(default_factory=Lines)
    sessions: Lines = field(default_factory=Lines)
    facts: Lines = field(default_factory=Lines)
    index: Lines = field(default_factory=Lines)
    parent_steps: Lines = field(default_factory=Lines)
    withheld: int = 0
    # Private files that are gone, for the person to hear of.
    lost: list[str] = []
    # The files that it quotes.
    sources: list[str] = []


def read_brief_memory(loader: MemoryLoader, memory: Memory) -> BriefMemory:
    """Everything that the client does not load by itself."""
    return _BriefReader(loader, memory).brief_memory()


class _BriefReader:
    def __init__(self, loader: MemoryLoader, memory: Memory) -> None:
        self.loader, self.memory, self.workspace = loader, memory, loader.workspace
        self.scanner = LineScanner(loader.workspace)
        # What a plugin loads is sent all the same: its output may never arrive.
        self.loaded = {each.path for each in loader.systems.builtin.loaded()}
        self.quoted: set[Path] = set()

    def _in_force(self, *kinds: Kind) -> list[Item]:
        return [
            item
            for item in self.memory.newest(*kinds)
            if not (
                item.retired or self.loader.systems.of(item).is_builtin or item.path in self.loaded
            )
        ]

    def _whose(self, item: Item) -> str:
        return _THEIRS * self.loader.authorship.is_repositorys(item)

    def brief_memory(self) -> BriefMemory:
        scanner, found = self.scanner, BriefMemory()
        work = WorkInHand(self.loader, self.memory, read_marks(self.workspace))
        steps, handoffs = work.steps, work.handoffs
        theirs = repositorys_steps(self.loader, self.memory, steps)
        found.steps = scanner.lines(
            (
                _THEIRS * (step.text in theirs)
                + step.text
                + (f" (since {step.since})" if step.since else "")
                for step in steps
                if not (step.source and step.source.path in self.loaded)
            ),
            1_000,
        )
        around = parent_steps(self.loader)
        found.parent_steps = scanner.lines((step.text for step in around), 300)
        found.lost = [copy.path.name for copy in losses(self.workspace, self.memory)]
        self._add_handoff(found, [item for item in handoffs if item.path not in self.loaded])
        self._add_dead_ends(found)
        profiles = "\n".join(map(self._text, self._in_force(Kind.PROFILE)))
        found.profile = scanner.prose(profiles, 300)
        sessions = [i for i in self.memory.newest(Kind.SESSION) if i.project][:_RECENT_SESSIONS]
        notes = sorted(self._in_force(Kind.NOTE), key=lambda note: not note.project)
        found.standing = scanner.lines(self._standing(handoffs, sessions, notes), 300)
        found.sessions = scanner.lines(map(self._session_line, sessions), 240)
        handed_on = {wording(fact) for item in handoffs for fact in item.values(Part.FACTS)}
        facts = [i for i in self._in_force(Kind.FACT) if wording(i.title) not in handed_on]
        facts = facts[:_NEWEST_FACTS]
        found.facts = scanner.lines(
            (f"{self._whose(i)}{i.date or 'undated'}: {i.title}" for i in facts), 300
        )
        found.index = scanner.lines(map(self._note_line, notes[:_MOST_ROWS]), 200)
        found.index.total += len(notes[_MOST_ROWS:])
        # The latest journal is where the next fact would be added.
        journal = self.memory.newest(Kind.JOURNAL)[:1]
        self.quoted.update(item.path for item in (*handoffs, *sessions, *facts, *journal))
        self.quoted.update(step.source.path for step in (*steps, *around) if step.source)
        found.withheld, found.sources = scanner.withheld, sorted(map(str, self.quoted))
        return found

    def _text(self, item: Item) -> str:
        self.quoted.add(item.path)
        try:
            return text_of(item)
        except UnreadableError:
            return ""

    def _add_handoff(self, found: BriefMemory, handoffs: Sequence[Item]) -> None:
        if not handoffs:
            return
        first = handoffs[0]
        title = f"{first.title}, {first.date or 'undated'}, in {self.workspace.label(first.path)}"
        found.handoff_title = max(map(self._whose, handoffs)) + self.scanner.line(title, 240)
        buried = {wording(item.title) for item in self.memory.of(Kind.DEAD_END)}
        rows = [
            f"{label}: {value}"
            for part, label in HANDOFF_LABELS.items()
            for item in handoffs
            for value in item.values(part)
            if part is not Part.DEAD_ENDS or buried.isdisjoint(titles_in(value))
        ]
        files = ", ".join(dict.fromkeys(n for item in handoffs for n in item.values(Part.FILES)))
        rows += [f"Files: {files}"] if files else []
        found.handoff = self.scanner.lines([*rows, *self._unlabelled(first, buried)], 700)

    def _unlabelled(self, handoff: Item, buried: set[str]) -> Iterator[str]:
        """What a person wrote under headings that no system knows, such as "Gotchas"."""
        if handoff.kind is not Kind.HANDOFF:
            return
        page = read_markdown(self._text(handoff)).body
        known = "\n\n".join(handoff.about(SessionInfo).all_values)
        headings = list(page.headings())
        starts = [(-1, 1, ""), *headings]
        ends = [*(number for number, _, _ in headings), len(page.lines)]
        labelled_from = 0
        for (start, level, title), end in zip(starts, ends, strict=True):
            if level <= labelled_from or not labelled_from:
                labelled_from = level if SESSION_LABELS.name_of(title) else 0
            if labelled_from:
                continue
            text = "\n".join(line for _, line in page.prose(start + 1, end))
            for line in self.scanner.prose(text, 700).shown:
                label, value, _ = split_label(line) or ("", line, False)
                is_told = SESSION_LABELS.name_of(label) or contains(known, value)
                if not (is_told or line[:3] == "[x]" or buried & titles_in(value)):
                    yield f"{title}: {line}" if level > 1 else line

    def _add_dead_ends(self, found: BriefMemory) -> None:
        theirs = dict.fromkeys(filter(self._whose, self._in_force(Kind.DEAD_END)))
        rows = (": ".join(filter(None, (item.title, _reason(item)))) for item in theirs)
        found.repositorys = self.scanner.lines(rows, 400)
        dead_ends = [item for item in self._in_force(Kind.DEAD_END) if item not in theirs]
        for item in dead_ends[: _MOST_ROWS * 2]:
            if title := self.scanner.line(item.title, 160):
                found.dead_ends.shown.append(title)
                found.reasons.append(self.scanner.line(_reason(item), 500))
        found.dead_ends.total = len(found.reasons) + len(dead_ends[_MOST_ROWS * 2 :])

    def _standing(
        self, handoffs: Sequence[Item], sessions: Sequence[Item], notes: Sequence[Item]
    ) -> Iterator[str]:
        """Decisions and debt that the handoff does not state already."""
        parts = (Part.DECISIONS, Part.DEBT)
        stated = (value for item in handoffs for part in parts for value in item.values(part))
        said = {title for value in stated for title in titles_in(value)}
        decided = [note for note in notes if note.category == "decision" and note.project]
        for label, text in (
            *self._carried(),
            *((self._dated("Debt", item), item.title) for item in self._in_force(Kind.DEBT)),
            *(
                (self._dated(HANDOFF_LABELS[part], item), value)
                for item in sessions
                for part in parts
                for value in item.values(part)
            ),
            *(
                (self._dated("Decided", note), note.title)
                for note in decided[:_NEWEST_DECISION_NOTES]
            ),
        ):
            if wording(text) not in said:
                said |= titles_in(text)
                yield f"{label}: {text}"

    def _carried(self) -> Iterator[tuple[str, str]]:
        for handoff in self.memory.of(Kind.HANDOFF):
            for line in self.loader.systems.of(handoff).standing(self.memory):
                yield self._whose(handoff) + line.group, line.text

    def _dated(self, label: str, item: Item) -> str:
        return self._whose(item) + (f"{label} {item.date}" if item.date else label)

    def _session_line(self, session: Item) -> str:
        gist = " → ".join(filter(None, map(session.value, (Part.GOAL, Part.OUTCOME))))
        return f"{self._whose(session)}{session.date or 'undated'} {session.title}" + (
            f": {gist}" if gist else ""
        )

    def _note_line(self, note: Item) -> str:
        self.quoted.add(note.path)
        about = ", ".join(str(each) for each in (note.category, note.date) if each)
        return f"{note.title} ({about})" if about else note.title


def _reason(dead_end: Item) -> str:
    info = dead_end.about(DeadEndInfo)
    labelled = {"": info.why, "Instead: ": info.instead, "Retry when: ": info.retry_when}
    said = [label + text.rstrip(".") for label, text in labelled.items() if text]
    when = f"({dead_end.date}) " if dead_end.date and said else ""
    return when + ". ".join(said)
