"""`projects/<client>/`: a client's documents, its backlog and its specs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from strata_tui.documents.dates import find_date
from strata_tui.documents.fields import says_nothing
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.markdown import Markdown, Section
from strata_tui.documents.regex import regex
from strata_tui.documents.text import fold, without_emphasis
from strata_tui.host.files import markdown_files, names_in
from strata_tui.model.item import Fault, Item, Kind, NoteInfo, Origin
from strata_tui.systems.base import OpenedFile, Report
from strata_tui.systems.markdown_files import whole_file
from strata_tui.systems.memory_kit.hot_cache import NAME
from strata_tui.systems.note_format import NoteFormat
from strata_tui.systems.note_keys import is_ended, is_marked_retired

_FOLDERS = ("plans", "research", "qa", "materials")
_FILES = ("backlog.md", "decisions-log.md", "review-findings.md")
_ARCKIT_FOLDER = regex(r"\d{3}-")
_TASK_ID = regex(r"[A-Z]{1,6}-\d+\b")
_ROW_DATE = regex(r"\[([^\[\]]{6,30})\]\s*")
_FACET = regex(
    r"\b(status|statut|priority|priorité|opened|created)[*_]*\s?:[*_]*\s*([^·|*\n]+)", re.IGNORECASE
)
_FACET_NAMES = {"statut": "status", "priorité": "priority", "opened": "created"}
_OVER = ("done", "dropped", "superseded", "termine", "abandonne")
_SPEC_HEADER_LINES = 30


def client_places(projects: Path) -> Iterator[tuple[str, Path]]:
    """Each client's documents and folders of them. ArcKit and monorepos use `projects/` too."""
    for client in names_in(projects):
        names = [name for name in names_in(projects / client) if name[0] != "."]
        own = [name for name in names if name.lower() in _FOLDERS or name.lower().endswith(".md")]
        is_plain = own == names and not _ARCKIT_FOLDER.match(client)
        if is_plain or any(name.lower() in _FILES for name in own):
            yield from ((client, projects / client / name) for name in own)


def client_files(projects: Path, report: Report) -> Iterator[tuple[str, Path]]:
    """Every document of every client."""
    for client, place in client_places(projects):
        is_folder = place.name.lower() in _FOLDERS
        for path in markdown_files(place, report) if is_folder else [place]:
            yield client, path


def parse_document(project: str, origin: Origin, opened: OpenedFile) -> Iterator[Item]:
    """A document as a note, and a backlog's tasks after it."""
    page = Markdown(opened.text)
    note = replace(whole_file(opened, Kind.NOTE, NAME, project), origin=origin)
    if opened.path.parent.name.lower() == "plans":
        facets = _facets("\n".join(page.lines[:_SPEC_HEADER_LINES]))
        status = fold(facets.get("status", "")).partition(" ")[0]
        day = find_date(f"{facets.get('created', '')} {opened.path.stem}").day or opened.changed
        info = NoteInfo(status=status)
        note = replace(note, date=day, category="spec", retired=is_ended(status), info=info)
    header = read_frontmatter(page.lines)
    note = replace(note, tags=header.tags(), retired=note.retired or is_marked_retired(header))
    yield note
    if opened.path.name.lower() == "backlog.md":
        yield from _tasks(page, replace(note, kind=Kind.TASK, links=(), tags=(), date=None))


def _facets(text: str) -> dict[str, str]:
    found = ((match[1].lower(), match[2].strip()) for match in _FACET.finditer(text))
    return {_FACET_NAMES.get(name, name): value for name, value in reversed(list(found))}


def _tasks(page: Markdown, blank: Item) -> Iterator[Item]:
    """A task is a heading with an id or a status, or a row with an id."""
    sections, group = page.sections(), Section(0, "", 0, 0)
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        end = following.start if following else section.end
        facets = _facets("\n".join(line for _, line in page.prose(section.start + 1, end)))
        has_status = "status" in facets and section.level > max(group.level, 2)
        if _TASK_ID.match(section.title) or has_status:
            status = facets.get("status") or group.title
            yield replace(
                blank,
                title=section.title,
                line=section.start + 1,
                last_line=page.content_end(section.start, section.end),
                date=find_date(facets.get("created", "")).day,
                retired=_is_over(status) or _is_over(group.title),
                info=NoteInfo(status=facets.get("status", "")),
            )
        else:
            group = section
            yield from _task_rows(page, section, end, blank)


def _task_rows(page: Markdown, section: Section, end: int, blank: Item) -> Iterator[Item]:
    for row in page.bullets(section.start + 1, end):
        dated = _ROW_DATE.match(row.text)
        title = without_emphasis(row.text[dated.end() if dated else 0 :])
        is_ticklist = re.search(r"\[[ xX]\] ", page.lines[row.start][:12])
        if (_TASK_ID.match(title) or is_ticklist) and not says_nothing(title):
            yield replace(
                blank,
                title=title,
                line=row.start + 1,
                last_line=row.end,
                date=find_date(dated[1]).day if dated else None,
                retired=row.done or _is_over(section.title),
            )


def _is_over(status: str) -> bool:
    return fold(status).startswith(_OVER)


def is_assumed(item: Item) -> bool:
    return item.system == NAME and not item.retired and item.about(NoteInfo).status == "assumed"


def with_spec_hint(spec: Item, today: date, most_days: int) -> Item:
    """The hints that the Kit gives at the start of a session."""
    status, days = spec.about(NoteInfo).status, (today - (spec.date or today)).days
    if is_assumed(spec):
        why = "this spec was assumed, and waits for you to ratify or change it"
    elif status == "building" and days > most_days:
        why = f"this spec is still marked building after {days} days"
    else:
        return spec
    return replace(spec, faults=(*spec.faults, Fault(why, is_hint=True, check="open-spec")))


class ClientDocumentFormat(NoteFormat):
    """The Kit finds several of these by their file names, so those stay."""

    def stem(self, note: Item, title: str) -> str:
        return note.path.stem
