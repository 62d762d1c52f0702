"""The brief's decisions, causes, corrections and notes: each with its gist, and each said once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby
from operator import itemgetter

from msgspec import Struct, field

from strata_tui.brief.lines import BriefLine, Lines
from strata_tui.brief.reading import BriefReading
from strata_tui.brief.work import buried_titles
from strata_tui.documents.fields import split_label
from strata_tui.documents.markdown import HEADING, without_bullet
from strata_tui.documents.sameness import titles_in, wording
from strata_tui.documents.text import without_emphasis
from strata_tui.documents.wrapping import unwrapped
from strata_tui.model.draft import Part
from strata_tui.model.item import Item, Kind, NoteInfo, SessionInfo
from strata_tui.scan import mask_secrets
from strata_tui.systems.markdown_files import read_markdown

# In order of worth.
_LABELS = {
    Part.DECISIONS: "Decided",
    Part.DEAD_ENDS: "Failed",
    Part.ERRORS: "Error",
    Part.DEBT: "Debt",
    Part.FACTS: "Fact",
    Part.WORKED: "Worked",
    Part.PREFERENCES: "",
}
_MOST_RECORDS = 8
_EARLIER_RECORDS = 3
_NEWEST_FACTS = 10
# The second is what Claude's own notes call them.
_CORRECTIONS = ("preference", "feedback")
_LABEL_OF_CATEGORY = {"decision": "Decided", **dict.fromkeys(_CORRECTIONS, "")}
# More than a brief could hold. Each is read from its file.
_MOST_NOTES = 40
_LONGEST = 1_000
_LONGEST_NOTE = 4_000


class Knowledge(Struct):
    """Each section's lines. `recent` is from the last day's closes, outside this thread."""

    of_thread: Lines = field(default_factory=Lines)
    recent: Lines = field(default_factory=Lines)
    corrections: Lines = field(default_factory=Lines)
    earlier: Lines = field(default_factory=Lines)


class _Point(Struct):
    label: str
    text: str
    source: Item
    thread: str = ""
    # It comes from the last day's closes, or from this thread's.
    is_current: bool = False

    @property
    def is_correction(self) -> bool:
        return not self.label


class KnowledgeReader:
    def __init__(self, reading: BriefReading) -> None:
        self._reading, self._buried = reading, buried_titles(reading)
        handoffs = reading.work.handoffs
        self._records = [item for item in reading.records if self._is_current(item)][:_MOST_RECORDS]
        self._said = {
            wording(value)
            for item in handoffs
            if item.path in reading.loaded
            for value in item.about(SessionInfo).all_values
        }

    def _is_current(self, record: Item) -> bool:
        names = (thread.name for thread in record.about(SessionInfo).threads)
        return record.date == self._reading.last_day or self._reading.focus in names

    def read(self) -> Knowledge:
        """Newest and this thread's first."""
        reading, scanner = self._reading, self._reading.scanner
        points = self._new(self._stated())
        notes = sorted(reading.in_force(Kind.NOTE), key=self._rank)
        corrections = [note for note in notes if note.category in _CORRECTIONS]
        others = [note for note in notes if note.category not in _CORRECTIONS]
        points = self._with_notes(points, [*corrections[:_MOST_NOTES], *others[:_MOST_NOTES]])
        points += self._new(self._standing())
        found: dict[str, list[_Point]] = {name: [] for name in Knowledge.__struct_fields__}
        for point in points:
            found[self._section_of(point)].append(point)
        found["earlier"].sort(key=lambda point: self._rank(point.source))
        lines = {
            name: scanner.lines((self._line(point, name) for point in own), _LONGEST)
            for name, own in found.items()
        }
        lines["corrections"].total += len(corrections[_MOST_NOTES:])
        lines["earlier"].total += len(others[_MOST_NOTES:])
        return Knowledge(**lines)

    def _section_of(self, point: _Point) -> str:
        if point.is_correction:
            return "corrections"
        if point.thread and point.thread == self._reading.focus:
            return "of_thread"
        return (
            "recent"
            if point.is_current and point.source.date == self._reading.last_day
            else "earlier"
        )

    def _line(self, point: _Point, section: str) -> BriefLine:
        day = point.source.date if section == "earlier" else None
        label = " ".join(str(each) for each in (point.label, day) if each)
        said = self._reading.whose(point.source) + ": ".join(filter(None, (label, point.text)))
        return BriefLine(said, point.thread * (section == "recent"))

    def _rank(self, item: Item) -> tuple[bool, bool, int]:
        """This thread's, then this project's, then the newest."""
        return not self._thread_of(item), not item.project, -(item.date or date.min).toordinal()

    def _thread_of(self, note: Item) -> str:
        """The focus, if the note comes from a close that was about nothing else."""
        source, focus = note.about(NoteInfo).source_session, self._reading.focus
        records = (record for record in self._records if record.title == source)
        named = ([thread.name for thread in each.about(SessionInfo).threads] for each in records)
        return focus * ([focus] in named)

    def _stated(self) -> Iterator[_Point]:
        """What the handoffs and the records list."""
        reading = self._reading
        earlier = [item for item in reading.records if item not in self._records]
        for item in (*self._records, *reading.work.handoffs, *earlier[:_EARLIER_RECORDS]):
            reading.quoted.add(item.path)
            # There the handoff alone knows which decisions and debts are still in force.
            is_carried = reading.loader.systems.of(item).carries_decisions
            is_list = is_carried and item.kind is Kind.HANDOFF
            is_current = item in self._records or (item in reading.work.handoffs and not is_list)
            in_force = self._carried(item) if is_carried and not is_list else None
            for part, label in _LABELS.items():
                said = item.about(SessionInfo).by_thread(part)
                for thread, text in said[::-1] if is_list else said:
                    if part in (Part.DECISIONS, Part.DEBT) and in_force is not None:
                        is_kept = not in_force.isdisjoint(titles_in(text))
                    elif part is Part.DEAD_ENDS:
                        is_kept = self._buried.isdisjoint(titles_in(text))
                    else:
                        # The profile has the older preferences, unless the person removed them.
                        is_kept = is_current or part is not Part.PREFERENCES
                    if is_kept:
                        yield _Point(label, text, item, thread, is_current)

    def _carried(self, record: Item) -> set[str] | None:
        """What its system's handoff still lists, if that has taken the record in."""
        handoffs = [item for item in self._reading.work.handoffs if item.system == record.system]
        if not handoffs or self._reading.work.is_late(record):
            return None
        values = handoffs[0].about(SessionInfo).all_values
        return {title for value in values for title in titles_in(value)}

    def _standing(self) -> Iterator[_Point]:
        reading = self._reading
        for handoff in reading.memory.of(Kind.HANDOFF):
            for line in reading.loader.systems.of(handoff).standing(reading.memory):
                label = "" if line.group == "User Profile" else line.group
                yield _Point(label, line.text.removeprefix("Preferences: "), handoff)
        facts = reading.in_force(Kind.FACT)[:_NEWEST_FACTS]
        reading.quoted.update(item.path for item in facts)
        yield from (_Point("Debt", item.title, item) for item in reading.in_force(Kind.DEBT))
        yield from (_Point("Fact", item.title, item) for item in facts)
        for item in reading.in_force(Kind.PROFILE):
            yield from (
                _Point("", line, item) for line in reading.scanner.prose(reading.text(item))
            )

    def _new(self, points: Iterable[_Point]) -> list[_Point]:
        """Those that say more than the ones before them."""
        found = []
        for point in points:
            if wording(point.text) not in self._said:
                self._said |= titles_in(point.text)
                found.append(point)
        return found

    def _with_notes(self, points: list[_Point], notes: list[Item]) -> list[_Point]:
        """A note that only keeps a line adds nothing. Once it is retired, so is the line."""
        reading = self._reading
        said, kept, added = [wording(point.text) for point in points], set[int](), []
        for note in notes:
            body = rows_of_note(reading.text(note))
            kept |= (same := _restated(note, body, said))
            if not same:
                label = _LABEL_OF_CATEGORY.get(note.category, "Note")
                is_new = note.date == self._reading.last_day and bool(note.project)
                added.append(_Point(label, _gist(note, body), note, self._thread_of(note), is_new))
        retired = [note for note in reading.memory.newest(Kind.NOTE) if note.retired]
        over = {
            place
            for note in retired[:_MOST_NOTES]
            for place in _restated(note, rows_of_note(reading.text(note)), said)
        }
        return [point for place, point in enumerate(points) if place not in over - kept] + added


def rows_of_note(text: str) -> list[str]:
    """A note's paragraphs, list items and blocks of code. The goal of its session is left out."""
    # Masked first: a row alone may not show that it holds a secret, as in a table.
    page, parts = read_markdown(mask_secrets(text[: 2 * _LONGEST_NOTE])[:_LONGEST_NOTE]).body, []
    for is_prose, run in groupby(zip(page.is_prose, page.lines, strict=True), itemgetter(0)):
        lines = [line for _, line in run]
        if is_prose:
            parts += lines
        elif lines[0].lstrip().startswith(("```", "~~~")):
            parts += ["", f"`{'; '.join(filter(None, map(str.strip, lines[1:-1])))}`", ""]
        else:
            parts.append("")
    prose = "\n".join(parts)
    rows = (
        row for row in unwrapped(prose).split("\n") if row.strip("-|: ") and not HEADING.match(row)
    )
    said = (without_bullet(row).strip() for row in rows)
    return [row for row in said if not row.startswith("**Context:**")]


def _restated(note: Item, body: list[str], said: list[str]) -> set[int]:
    """The places of the lines that hold a note's text and its reason."""
    pieces = []
    for row in body:
        label, value, is_marked = split_label(row) or ("", row, False)
        if not is_marked or label in ("Why", "Fix"):
            pieces.append(wording(value if is_marked else row))
    # A line opens with the note's title, or with the text that the title stands for.
    openings = (wording(note.title.removesuffix("…")), *pieces[:1])
    return {
        place
        for place, line in enumerate(said)
        if line.startswith(openings) and all(piece in line for piece in pieces)
    }


def _gist(note: Item, body: list[str]) -> str:
    text = " ".join(map(without_emphasis, body))
    if wording(text).startswith(wording(note.title.removesuffix("…"))):
        return text
    return " — ".join(filter(None, (note.title, text)))
