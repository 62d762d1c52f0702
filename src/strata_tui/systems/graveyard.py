"""The graveyard: an append-only file of dead ends, in Memento's layout."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from strata_tui.documents.dates import date_order
from strata_tui.documents.fields import Fields, Labels, field_lines, read_fields
from strata_tui.documents.markdown import Markdown, Section, appended
from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import code_span, inert, one_line
from strata_tui.documents.wrapping import Unwrapped
from strata_tui.host.files import names_in, spelled
from strata_tui.host.git import Git
from strata_tui.host.project import superproject_of
from strata_tui.model.draft import Entry
from strata_tui.model.item import DeadEndInfo, Item, Kind
from strata_tui.systems.base import OpenedFile, Report, Role, Source, System
from strata_tui.systems.markdown_files import dated, unparsed
from strata_tui.systems.note_keys import turn_number
from strata_tui.systems.reopened import is_reopened
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import create, write_privately

DEAD_END_SPELLINGS = {
    "date": "Added|Date|Ajouté|Ajouté le",
    "context": "Context|Contexte",
    "why": "Why it failed|Why|Reason|Failed because|Ruled out because|Failure|Observed result|"
    "Pourquoi|Raison|Pourquoi ça a échoué|Pourquoi cela a échoué|Raison de l'échec",
    "instead": "Do instead|Instead|Use instead|Alternative|À faire à la place|À la place|"
    "Faire plutôt",
    "retry_when": "Retry when|Retry if|Do not retry unless|Revisit when|Réessayer quand|"
    "Réessayer si",
    "triggers": "Trigger|Triggers|Déclencheur",
    "revived": "Revived",
    "works_because": "Works because",
    "cues": "Cue",
    "origin_session": "Origin session",
    "origin_turn": "Origin turn",
}
_LABELS = Labels(DEAD_END_SPELLINGS)
_FILE = ".claude/chronicles/graveyard.md"
_HEADER = (
    "# Graveyard\n\nApproaches that were tried here and failed. Add to it; never delete.\n\n---\n"
)
_RESTORED = regex(r"graveyard\.private(?:-\d+)?\.md")
REVIVED = "Revived: "
_TEXTS = ("why", "instead", "retry_when", "context")
_CODE_SPAN = regex(r"(?<!`)(`{1,3})(?!`) ?(.{1,400}?) ?\1(?!`)")

_CUE_LINE = regex(r"\*\*Cue:\*\* (?:`([^`]+)`|(`{2,}) (.+) \2)\s*$")


class Graveyard(System):
    """Read across all worktrees. A private one lives in the main checkout."""

    name = "graveyard"
    label = "Graveyard"
    roles = frozenset({Role.DEAD_ENDS})
    is_default = True

    def _files(self) -> list[Path]:
        """A private one that a shared one displaced is restored beside it."""
        project = self.workspace.project
        parent = superproject_of(project)
        roots = (*(parent.worktrees if parent else ()), *project.worktrees)
        usual = [spelled(root, _FILE) for root in roots]
        beside = (path.parent / name for path in usual for name in names_in(path.parent))
        return [*(path for path in beside if _RESTORED.fullmatch(path.name)), *usual]

    def in_use(self) -> bool:
        return any(map(os.path.lexists, self._files()))

    def working_sources(self, report: Report) -> Iterable[Source]:
        return [Source(path, self._parse) for path in self._files()]

    def watched(self) -> Iterable[Path]:
        return self._files()

    def _parse(self, opened: OpenedFile) -> Iterator[Item]:
        page, project = Unwrapped(opened.text, _LABELS), self.workspace.project.name
        cues = _take_cues(page)
        order, sections = date_order(opened.text), _entries(page)
        for section in sections:
            fields = read_fields(page, _LABELS, section.start + 1, section.end)
            lines = range(section.start + 1, section.end)
            info = dead_end_info(fields, [cues[number] for number in lines if number in cues])
            prose = [line for _, line in page.prose(lines.start, lines.stop)]
            written = " ".join(fields.get("date") or fields.get("revived", []))
            day, faults = dated(written, section.start + 1, order)
            yield Item(
                Kind.DEAD_END,
                self.name,
                section.title,
                opened.path,
                section.start + 1,
                page.content_end(section.start, section.end),
                day,
                project=project,
                retired=is_reopened(section.title.removeprefix(REVIVED), prose),
                info=info,
                faults=faults,
            )
        if not sections and page.bullets():
            yield unparsed(opened, self.name, "no dead end has a heading of its own", project)

    def settle(self, items: list[Item]) -> list[Item]:
        """Worktrees hold copies of a shared graveyard, and later entries amend earlier ones."""
        settled: list[Item] = []
        latest: dict[str, int] = {}
        first_seen_in: dict[tuple[str, DeadEndInfo, date | None], Path] = {}
        for item in items:
            key = wording(item.title.removeprefix(REVIVED))
            info = item.about(DeadEndInfo)
            identity = item.title, info, item.date
            if first_seen_in.setdefault(identity, item.path) != item.path:
                continue
            revives = item.title.startswith(REVIVED) and bool(info.revived)
            only_adds_triggers = info.triggers and not any(getattr(info, name) for name in _TEXTS)
            if key in latest and (revives or only_adds_triggers):
                held = settled[latest[key]]
                info = amended(held.about(DeadEndInfo), info)
                settled[latest[key]] = replace(held, info=info, retired=held.retired or revives)
            else:
                latest[key] = len(settled)
                settled.append(replace(item, retired=True) if revives else item)
        return settled

    def keep_dead_ends(
        self, edits: Edits, dead_ends: Sequence[Entry], day: date, share: bool
    ) -> Path:
        """An entry that has only triggers adds them to the dead end of that title."""
        return self._append(edits, [_entry_lines(entry, day) for entry in dead_ends], share)

    def revive(self, edits: Edits, dead_end: Item, why: str) -> None:
        lines = [
            f"## {REVIVED}{one_line(dead_end.title)}",
            f"**Revived:** {self.workspace.today}",
            *field_lines("Works because", [why] if why.strip() else []),
        ]
        self._append(edits, [lines], self.workspace.config.share_with_team)

    def start_layout(self, edits: Edits, share: bool) -> None:
        create(self.workspace, edits, self._target(share), _HEADER, share)

    def _append(self, edits: Edits, entries: list[list[str]], share: bool) -> Path:
        path = self._target(share)
        text = edits.read(path)
        for lines in entries:
            text = appended(text if text.strip() else _HEADER, "\n".join(lines))
        write_privately(self.workspace, edits, path, text, share)
        return path

    def _target(self, share: bool) -> Path:
        project = self.workspace.project
        own, common = spelled(project.root, _FILE), spelled(project.private_root, _FILE)
        if own == common or share or os.path.lexists(own):
            return own
        # Tracked on the main checkout's branch only: writing there would dirty that branch.
        is_tracked = Git(project.private_root, self.workspace.places.environ).tracks(common)
        return own if is_tracked else common


def _entries(page: Markdown) -> list[Section]:
    """The headings that have fields of their own, else the outermost below the title."""
    sections = [s for s in page.sections() if not _is_label(page, s)]
    if sections and re.search(r"graveyard|cimeti|dead.end", sections[0].title, re.IGNORECASE):
        ends = sections[1].start if sections[1:] else sections[0].end
        if not read_fields(page, _LABELS, sections[0].start + 1, ends):
            sections = sections[1:]
    entries: list[Section] = []
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        if entries and section.start < entries[-1].end:
            if not _is_appended(page, section):
                continue
            entries[-1] = replace(entries[-1], end=section.start)
        inner = following.start if following and following.start < section.end else None
        is_category = inner and not read_fields(page, _LABELS, section.start + 1, inner)
        if not (
            is_category
            and (section.level == 1 or read_fields(page, _LABELS, inner or 0, section.end))
        ):
            entries.append(section)
    return entries


def _is_appended(page: Markdown, section: Section) -> bool:
    """Where a person's entries are `#` headings, ours end up under the last of them."""
    opening = page.lines[section.start + 1 : section.start + 2]
    return section.level == 2 and "".join(opening).startswith(("**Added:**", "**Revived:**"))


def _take_cues(page: Markdown) -> dict[int, str]:
    """Our cues, by line. Read as fields, `None` or one that holds a label would be lost."""
    cues = {n: m[1] or m[3] for n, line in page.prose() if (m := _CUE_LINE.match(line))}
    for number in cues:
        page.is_prose[number] = False
    return cues


def _is_label(page: Markdown, section: Section) -> bool:
    """A dead end may itself be called "Context", but then it has a date of its own."""
    if not _LABELS.name_of(section.title):
        return False
    own = read_fields(page, _LABELS, section.start + 1, min(section.start + 2, section.end))
    return not own.get("date")


def dead_end_info(fields: Fields, cues: Sequence[str] = ()) -> DeadEndInfo:
    """What was read under a dead end's labels."""
    texts = {n: "; ".join(fields.get(n, [])) for n in _TEXTS}
    return DeadEndInfo(
        texts["why"],
        texts["instead"],
        texts["retry_when"],
        texts["context"],
        triggers=(*triggers_in(fields.get("triggers", [])),),
        revived=(*fields.get("revived", []),),
        works_because=(*fields.get("works_because", []),),
        cues=(*dict.fromkeys([*cues, *triggers_in(fields.get("cues", []))]),),
        origin_session="".join(fields.get("origin_session", [])[:1]),
        origin_turn=turn_number("".join(fields.get("origin_turn", [])[:1])),
    )


def amended(held: DeadEndInfo, later: DeadEndInfo) -> DeadEndInfo:
    """With what a later entry adds to the lists."""
    return replace(
        held,
        triggers=held.triggers + later.triggers,
        revived=held.revived + later.revived,
        works_because=held.works_because + later.works_because,
        cues=(*dict.fromkeys(held.cues + later.cues),),
    )


def triggers_in(values: Iterable[str]) -> list[str]:
    """Each code span is one trigger; a value without any is one as it stands."""
    return [
        trigger
        for value in values
        for trigger in [match[2] for match in _CODE_SPAN.finditer(value)] or [value]
    ]


def _entry_lines(entry: Entry, day: date) -> list[str]:
    lines = [f"## {inert(entry.text)}", f"**Added:** {day}"]
    for label, name in (
        ("Context", "context"),
        ("Why it failed", "why"),
        ("Do instead", "instead"),
        ("Retry when", "retry_when"),
    ):
        lines += field_lines(label, [entry.detail(name)] if entry.detail(name) else [])
    for label, name in (("Trigger", "triggers"), ("Cue", "cues")):
        values = dict.fromkeys(map(one_line, entry.listed(name)))
        lines += (f"**{label}:** {code_span(value)}" for value in values)
    if entry.session:
        lines += field_lines("Origin session", [entry.session])
        lines += field_lines("Origin turn", [str(entry.turn)] if entry.turn else [])
    return lines
