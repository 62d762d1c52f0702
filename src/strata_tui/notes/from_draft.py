"""Vault notes proposed from a Draft: their text, their tags, and the notes they belong in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from pathlib import PurePosixPath

from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip, fold, sentences, slug
from strata_tui.language.words import same_topic, terms
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.model.memory import Memory
from strata_tui.sessions.closed import Marks
from strata_tui.systems.base import Note, Role
from strata_tui.writing.purge import title_digest

_CATEGORIES = {Part.DECISIONS: "decision", Part.ERRORS: "error", Part.FACTS: "convention"}
_DETAIL_LABELS = {"why": "Why", "alternatives": "Considered", "fix": "Fix"}
_TITLE_LIMIT = 80
_WORKFLOW_STEPS = 5
_MOST_TICKED = 3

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
_TOPICS = {
    "testing": r"tests?|testing|pytest|jest|vitest|fixtures?|mocks?|e2e|flaky",
    "git": r"git|commits?|branch(?:es)?|rebase|merge|worktrees?",
    "cicd": r"ci|pipelines?|workflows?|deploy\w*|release",
    "database": r"sql|sqlite|postgres\w*|mysql|redis|migrations?|schema|quer(?:y|ies)",
    "security": r"auth\w*|secrets?|tokens?|permissions?|tls|certificates?|oauth",
    "performance": r"slow|latency|cach(?:e|ing)|performance|benchmarks?|timeouts?",
    "api": r"api|endpoints?|http|rest|graphql|webhooks?",
    "cli": r"cli|flags?|commands?|stdin|stdout|terminal",
    "config": r"config\w*|settings?|env|environment|yaml|toml",
    "docker": r"docker\w*|containers?|kubernetes|k8s",
    "frontend": r"css|react|ui|browser|components?",
    "dependencies": r"npm|pnpm|yarn|pip|uv|lockfile|dependenc\w+|packages?",
    "docs": r"docs?|readme|documentation",
    "logging": r"logs?|logging|telemetry|metrics",
}
_KIND_OF_WORK = {
    "decision": "design",
    "error": "debugging",
    "skill": "workflow",
    "environment": "setup",
}


def proposed_notes(loader: MemoryLoader, memory: Memory, draft: Draft) -> list[Entry]:
    """Notes for the ticked decisions, errors and facts, and one for a workflow."""
    tagger = Tagger(memory, loader.workspace.project.name, draft.sentences(Part.FILES))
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


class NoteMatcher:
    """The notes that a new one could be added to: the keeper's, in force, and this project's."""

    def __init__(self, loader: MemoryLoader, memory: Memory) -> None:
        keeper = loader.systems.keeper(Role.NOTES).name
        self._notes = [i for i in memory.of(Kind.NOTE) if i.system == keeper and not i.retired]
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

    def tags(self, text: str, category: str, given: Sequence[str] = ()) -> list[str]:
        """Three to seven tags. Given ones are all kept, and only topped up."""
        said, folded = terms(text), fold(text)
        own = [tag for tag, stems in self._own if stems and stems <= said]
        topics = [tag for tag, cue in _TOPICS.items() if re.search(rf"\b(?:{cue})\b", folded)]
        fitting = list(dict.fromkeys((*own, *self._language, *topics)))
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
