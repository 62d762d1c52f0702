"""What can be recalled: each note, dead end and fact, and the lasting lines of records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from strata_tui.brief.knowledge import rows_of_note
from strata_tui.brief.memory import reasons_of
from strata_tui.documents.fields import split_label
from strata_tui.documents.text import without_emphasis
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Part
from strata_tui.model.item import DeadEndInfo, DebtInfo, Item, Kind, NoteInfo, SessionInfo
from strata_tui.model.memory import Memory
from strata_tui.notes.mutes import recall_key
from strata_tui.recall.lookup import CORRECTION, DEAD_END
from strata_tui.recall.terms import plainly
from strata_tui.systems.base import CarriedLine

_OF_CATEGORY = {
    "decision": "Decision",
    "error": "Cause",
    "preference": CORRECTION,
    "feedback": CORRECTION,
}
_OF_PART = {
    Part.DECISIONS: "Decision",
    Part.ERRORS: "Cause",
    Part.DEBT: "Debt",
    Part.FACTS: "Fact",
    Part.WORKED: "What worked",
}
_KINDS = (Kind.NOTE, Kind.DEAD_END, Kind.FACT, Kind.DEBT, Kind.PROFILE, Kind.SESSION, Kind.HANDOFF)


class Point(Struct):
    """`rows` are what it says besides its title. One that `is_line` may be kept by a note too."""

    label: str
    title: str
    rows: list[str] = []
    cues: tuple[str, ...] = ()
    is_line: bool = False

    @property
    def values(self) -> list[str]:
        """Its rows without their labels, or else its title: what it takes to have told it all."""
        labelled = (split_label(row) or ("", row, False) for row in self.rows)
        pairs = zip(labelled, self.rows, strict=True)
        return [value if is_marked else row for (_, value, is_marked), row in pairs] or [self.title]


def key_of(item: Item, point: Point | None = None) -> str:
    """Knows it again after its text is edited, unless it is one of an item's several lines."""
    line = plainly(point.title) if point and item.kind not in (Kind.NOTE, Kind.DEAD_END) else ""
    return recall_key(item.key, line)


def recallable(loader: MemoryLoader, memory: Memory) -> list[Item]:
    """Newest first, without what the client loads by itself and what is a subagent's."""
    loaded = {each.path for each in loader.systems.builtin.loaded()}

    def is_wanted(item: Item) -> bool:
        # There the handoff alone knows which decisions are still in force.
        is_outdated = item.kind is Kind.SESSION and loader.systems.of(item).carries_decisions
        return not (is_outdated or item.path in loaded or item.origin.subagent)

    return list(filter(is_wanted, memory.newest(*_KINDS)))


def points_of(item: Item, text: str, standing: Sequence[CarriedLine]) -> Iterator[Point]:
    """`text` is the item's own lines, and `standing` what a handoff carries from close to close."""
    if item.kind is Kind.NOTE:
        info = item.about(NoteInfo)
        rows = list(dict.fromkeys(filter(None, (info.description, *rows_of_note(text)))))
        yield Point(_OF_CATEGORY.get(item.category, "Note"), item.title, rows, info.cues)
    elif item.kind is Kind.DEAD_END:
        reasons = reasons_of(item).items()
        rows = [f"**{label.strip()}** {said}." if label else f"{said}." for label, said in reasons]
        yield Point(DEAD_END, item.title, rows, item.about(DeadEndInfo).cues)
    elif item.kind is Kind.PROFILE:
        yield from (
            Point(CORRECTION, without_emphasis(row), is_line=True) for row in rows_of_note(text)
        )
    elif item.kind in (Kind.FACT, Kind.DEBT):
        when = item.about(DebtInfo).revisit_when
        yield Point(
            item.kind.capitalize(),
            item.title,
            [f"**Revisit when:** {when}"] * bool(when),
            is_line=True,
        )
    else:
        parts = item.about(SessionInfo).parts
        listed = {plainly(line) for lines in parts.values() for line in lines}
        for line in (line for line in standing if plainly(line.text) not in listed):
            yield Point(line.group, line.text, is_line=True)
        for part, label in _OF_PART.items():
            yield from (Point(label, line, is_line=True) for line in parts.get(part, ()))
