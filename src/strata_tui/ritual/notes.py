"""Vault notes proposed from a Draft, and the existing notes that they belong in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property

from strata_tui.documents.text import clip, fold, sentences
from strata_tui.language.words import same_topic, terms
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.ritual.marks import Marks
from strata_tui.ritual.tags import Tagger
from strata_tui.systems.base import Role
from strata_tui.systems.library import Library
from strata_tui.systems.values import Note

_CATEGORIES = {Part.DECISIONS: "decision", Part.ERRORS: "error", Part.FACTS: "convention"}
_DETAIL_LABELS = {"why": "Why", "alternatives": "Considered", "fix": "Fix"}
_TITLE_LIMIT = 80
_WORKFLOW_STEPS = 5
_MOST_TICKED = 3


def proposed_notes(library: Library, memory: Memory, draft: Draft) -> list[Entry]:
    """Notes for the ticked decisions, errors and facts, and one for a workflow."""
    tagger = Tagger(memory, library.workspace.project.name, draft.sentences(Part.FILES))
    goals = {entry.session: entry.text for entry in draft.ticked(Part.GOAL)}
    notes: list[Entry] = []
    for part in _CATEGORIES:
        for entry in draft.ticked(part):
            # What a rule picked out of a transcript is a note only if it carries its reason.
            is_sure = entry.edited or (part is Part.DECISIONS and bool(entry.detail("why")))
            is_sure &= entry.edited or sum(note.ticked for note in notes) < _MOST_TICKED
            notes.append(_note_on(entry, goals.get(entry.session, ""), tagger, is_sure))
    for session, goal in goals.items():
        steps = [entry.text for entry in draft.ticked(Part.ACTIONS) if entry.session == session]
        if len(steps) >= _WORKFLOW_STEPS:
            body = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
            notes.append(
                _note(f"How to: {goal}", body, "skill", tagger, False, "this session's steps")
            )
    return notes


def rescued_notes(library: Library, memory: Memory, marks: Marks) -> Iterator[Entry]:
    """Notes from a session that is about to leave working memory and was never distilled."""
    distilled = {item.value("source_session") for item in memory.of(Kind.NOTE)}
    distilled |= {mark.id for mark in marks.closes}
    for system in library.systems.keepers(Role.SESSIONS):
        for item in system.leaving(memory):
            if item.title in distilled or not item.project:
                continue
            tagger = Tagger(memory, item.project, item.values(Part.FILES))
            for part, joint, detail in (
                (Part.DECISIONS, " — ", "why"),
                (Part.ERRORS, " → ", "fix"),
                (Part.FACTS, "\n", ""),
            ):
                for value in item.values(part):
                    text, _, more = value.partition(joint)
                    entry = Entry(part, text, {detail: more} if more else {})
                    note = _note_on(entry, item.value(Part.GOAL), tagger, bool(more))
                    note.source = f"{item.title}, which is leaving working memory"
                    yield note


def _note_on(entry: Entry, goal: str, tagger: Tagger, ticked: bool) -> Entry:
    title = clip(next(iter(sentences(entry.text)), entry.text).rstrip("."), _TITLE_LIMIT)
    lines = [entry.text] if title != entry.text.rstrip(".") or not entry.details else []
    lines += [
        f"**{label}:** {entry.detail(n)}" for n, label in _DETAIL_LABELS.items() if entry.detail(n)
    ]
    lines += [f"**Context:** {goal}"] if goal else []
    source = f"the {entry.part.label.lower().removesuffix('s')} above"
    return _note(title, "\n\n".join(lines), _CATEGORIES[entry.part], tagger, ticked, source)


def _note(title: str, body: str, category: str, tagger: Tagger, ticked: bool, source: str) -> Entry:
    tags = "\n".join(tagger.tags(f"{title}\n{body}", category))
    details = {"category": category, "tags": tags, "body": body}
    return Entry(Part.NOTES, clip(title, _TITLE_LIMIT), details, ticked, source, proposed=True)


class Shelf:
    """The notes that a new one could be added to: the keeper's, in force, and this project's."""

    def __init__(self, library: Library, memory: Memory) -> None:
        keeper = library.systems.keeper(Role.NOTES).name
        self._notes = [i for i in memory.of(Kind.NOTE) if i.system == keeper and not i.retired]
        self._memory, self._project = memory, library.workspace.project.name

    @cached_property
    def _tagger(self) -> Tagger:
        """It counts every tag in the vault, which only a note being written needs."""
        return Tagger(self._memory, self._project)

    def home_of(self, entry: Entry) -> Item | None:
        """The note on the same topic, if there is one."""
        if entry.detail("supersedes"):
            return None
        stems, title = terms(entry.text), fold(entry.text)
        related = [n for n in self._notes if fold(n.title) == title or stems & terms(n.title)]
        same = [note for note in related if fold(note.title) == title]
        return next(iter(same or [n for n in related if same_topic(n.title, entry.text)]), None)

    def note(self, entry: Entry, day: date, session: str = "", dates: Sequence[date] = ()) -> Note:
        """What a system needs to write an entry."""
        category, body = entry.detail("category") or "convention", entry.detail("body")
        tags = self._tagger.tags(f"{entry.text}\n{body}", category, entry.listed("tags"))
        old = fold(entry.detail("supersedes").removesuffix(".md"))
        replaced = next(
            (n for n in self._notes if old and old in (fold(n.title), fold(n.path.stem))), None
        )
        into = self.home_of(entry)
        return Note(
            entry.text, body, category, tuple(tags), day, session, tuple(dates), into, replaced
        )
