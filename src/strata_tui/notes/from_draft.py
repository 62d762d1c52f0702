"""Vault notes proposed from a Draft: their text, their tags, and the notes they belong in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from pathlib import PurePosixPath

from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip, fold, sentences, slug
from strata_tui.language.words import same_topic, terms
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import OPTIONAL_DETAILS, THIS_PROJECT, Draft, Entry, Part
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.model.memory import Memory
from strata_tui.sessions.closed import Marks
from strata_tui.systems.base import Note, Role
from strata_tui.writing.purge import title_digest

_CATEGORIES = {
    Part.DECISIONS: "decision",
    Part.ERRORS: "error",
    Part.FACTS: "convention",
    Part.PREFERENCES: "preference",
    Part.WORKED: "pattern",
    Part.DEBT: "decision",
}
_ALWAYS_OFFERED = (Part.DECISIONS, Part.ERRORS, Part.FACTS)
_DETAIL_LABELS = {
    "why": "Why",
    "alternatives": "Considered",
    "fix": "Fix",
    "revisit_when": "Revisit when",
}
_TITLE_LIMIT = 80

_FEWEST, _MOST = 3, 7
_LANGUAGES = {
    "python": "py pyi ipynb",
    "typescript": "ts tsx",
    "javascript": "js jsx mjs cjs",
    "golang": "go",
    "rust": "rs",
    "ruby": "rb",
    "java": "java",
    "kotlin": "kt",
    "swift": "swift",
    "php": "php",
    "csharp": "cs",
    "cpp": "cc cpp hpp",
    "c": "c h",
    "shell": "sh bash zsh",
    "database": "sql",
    "frontend": "css scss html vue svelte",
}
_KIND_OF_WORK = {
    "decision": "design",
    "error": "debugging",
    "skill": "workflow",
    "environment": "setup",
}


def proposed_notes(
    loader: MemoryLoader, memory: Memory, draft: Draft, is_supplied: bool = False
) -> list[Entry]:
    """A note for each ticked entry that should outlast working memory.

    A supplied Draft lists its own notes, and gets more only where an entry has a note's details.
    """
    tagger = Tagger(memory, loader.workspace.project.name, draft.sentences(Part.FILES))
    goals = {entry.session: entry.text for entry in draft.ticked(Part.GOAL)}
    notes: dict[str, Entry] = {}
    for entry in (entry for part in _CATEGORIES for entry in draft.ticked(part)):
        is_meant = entry.by_claude or any(map(entry.detail, OPTIONAL_DETAILS))
        if entry.part is Part.PREFERENCES:
            # The others go to the profile, which follows the person into every project.
            is_meant = entry.detail("scope") == THIS_PROJECT
        if is_meant or (entry.part in _ALWAYS_OFFERED and not is_supplied):
            is_sure = is_meant or entry.edited or bool(entry.quote)
            note = _note_on(entry, goals.get(entry.session, ""), tagger, is_sure)
            if note.text in notes:
                note.text = clip(entry.text, _TITLE_LIMIT)
            notes.setdefault(note.text, note)
    return list(notes.values())


def rescued_notes(loader: MemoryLoader, memory: Memory, marks: Marks) -> Iterator[Entry]:
    """Notes from a session that is about to leave working memory and was never distilled."""
    distilled = {item.about(NoteInfo).source_session for item in memory.of(Kind.NOTE)}
    closed = {mark.digest for mark in marks.closes}
    for system in loader.systems.keepers(Role.SESSIONS):
        for item in system.leaving(memory):
            if item.title in distilled or title_digest(item.title) in closed or not item.project:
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
                    note.source, note.note_on = f"{item.title}, which is leaving working memory", ""
                    yield note


def note_title(entry: Entry) -> str:
    """That of the note which would keep the entry."""
    opening = entry.detail("title") or next(iter(sentences(entry.text)), entry.text)
    return clip(opening.rstrip("."), _TITLE_LIMIT)


def _note_on(entry: Entry, goal: str, tagger: Tagger, ticked: bool) -> Entry:
    title, category = note_title(entry), _CATEGORIES[entry.part]
    told = [
        f"**{label}:** {entry.detail(n)}" for n, label in _DETAIL_LABELS.items() if entry.detail(n)
    ]
    lines = [entry.text] if title != entry.text.rstrip(".") or not told else []
    body = "\n\n".join([*lines, *told, *([f"**Context:** {goal}"] if goal else [])])
    tags = "\n".join(tagger.tags(f"{title}\n{body}", category, cues=entry.listed("cues")))
    details = {"category": category, "tags": tags, "body": body}
    details |= {name: entry.detail(name) for name in ("cues", "supersedes") if entry.detail(name)}
    return Entry(
        Part.NOTES,
        title,
        details,
        ticked,
        f"the {entry.part.label.lower().removesuffix('s')} above",
        session=entry.session,
        turn=entry.turn,
        thread=entry.thread,
        proposed=True,
        note_on=entry.text,
    )


class NoteMatcher:
    """The notes that a new one could be added to: the keeper's, in force, and this project's."""

    def __init__(self, loader: MemoryLoader, memory: Memory) -> None:
        keeper = loader.systems.keeper(Role.NOTES).name
        own = (note for note in memory.of(Kind.NOTE) if note.system == keeper)
        self._notes = [note for note in own if not (note.retired or note.origin.subagent)]
        self._memory, self._project = memory, loader.workspace.project.name

    @cached_property
    def _tagger(self) -> Tagger:
        """It counts every tag in the vault, which only a note being written needs."""
        return Tagger(self._memory, self._project)

    def home_of(self, entry: Entry) -> Item | None:
        """The note on the same topic, if there is one."""
        if entry.detail("supersedes"):
            return None
        stems, title = terms(entry.text), wording(entry.text)
        related = [n for n in self._notes if wording(n.title) == title or stems & terms(n.title)]
        same = [note for note in related if wording(note.title) == title]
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
            entry.text,
            body,
            category,
            tuple(tags),
            day,
            session,
            tuple(dates),
            into,
            replaced,
            cues=tuple(entry.listed("cues")),
            origin_session=entry.session,
            origin_turn=entry.turn,
        )


class Tagger:
    """Knows the tags that the person's notes have already."""

    def __init__(self, memory: Memory, project: str, files: Iterable[str] = ()) -> None:
        used = Counter(t for item in memory.everything if item.kind is Kind.NOTE for t in item.tags)
        self._own = [(tag, terms(tag)) for tag, _ in used.most_common(300)]
        endings = Counter(PurePosixPath(name).suffix[1:] for name in files)
        shares = Counter({n: sum(endings[e] for e in own.split()) for n, own in _LANGUAGES.items()})
        self._language = [name for name, number in shares.most_common(1) if number]
        self._project = slug(project, "") if project.isascii() else ""

    def tags(
        self, text: str, category: str, given: Sequence[str] = (), cues: Sequence[str] = ()
    ) -> list[str]:
        """Three to seven tags. Given ones are all kept, and only topped up."""
        said = terms(text)
        own = [tag for tag, stems in self._own if stems and stems <= said]
        cued = (cue.lower() for cue in cues if cue.isascii() and cue.isalpha())
        fitting = list(dict.fromkeys((*own, *self._language, *cued)))
        tags = list(dict.fromkeys(given)) or fitting[:_MOST]
        spare = (
            *fitting,
            _KIND_OF_WORK.get(category, ""),
            self._project,
            category,
            "notes",
            "memory",
        )
        for tag in spare:
            if tag and tag not in tags and len(tags) < _FEWEST:
                tags.append(tag)
        return tags
