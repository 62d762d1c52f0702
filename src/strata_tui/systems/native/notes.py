"""The notes and the index in a folder of Claude's own memory."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.instructions import sent_lines
from strata_tui.claude.paths import ARCHIVE, memory_folder
from strata_tui.documents.dates import find_date
from strata_tui.documents.frontmatter import (
    Frontmatter,
    quoted,
    read_frontmatter,
    with_scalar,
    with_value,
)
from strata_tui.documents.links import link_to, read_links
from strata_tui.documents.markdown import BULLET, Markdown, appended
from strata_tui.documents.text import clip, inert_block, one_line, sentences
from strata_tui.errors import UnreadableError
from strata_tui.host.files import read_bytes
from strata_tui.model.item import PERSONAL_TYPES, Fault, Item, Kind, NoteInfo, Origin
from strata_tui.systems.base import Note, OpenedFile
from strata_tui.systems.limits import JavaScriptLimit, Limit
from strata_tui.systems.markdown_files import (
    MarkdownFile,
    header_faults,
    read_markdown,
    whole_file,
    with_sound_header,
)
from strata_tui.systems.note_format import NoteFormat
from strata_tui.systems.note_keys import is_marked_retired, note_info, origin_keys, with_origin
from strata_tui.writing.edits import Edits

_ARCHIVES = frozenset({ARCHIVE, "archive", "archived"})


def parse(
    system: str, folder: Path, project: str, agent: str, opened: OpenedFile
) -> Iterator[Item]:
    """One file of the folder, which is the index or a note."""
    origin = Origin(subagent=agent)
    if opened.path.parent == folder and opened.path.name.lower() == "memory.md":
        title = f"{agent}: MEMORY.md" if agent else "MEMORY.md"
        yield replace(whole_file(opened, Kind.INDEX, system, project, title), origin=origin)
        return
    page = read_markdown(opened.text)
    header, description = page.header, page.header.get("description")
    category = header.get("type").lower()
    is_personal = category in PERSONAL_TYPES
    is_archived = not _ARCHIVES.isdisjoint(opened.path.parts[len(folder.parts) : -1])
    info = note_info(header, description, is_personal=is_personal)
    if header.get("name") and page.title:
        info = replace(info or NoteInfo(), heading=page.title)
    yield Item(
        Kind.NOTE,
        system,
        header.get("name") or page.title or opened.path.stem,
        opened.path,
        date=find_date(header.get("modified")).day or opened.changed,
        category=category,
        tags=header.tags(),
        project=project,
        alias=header.get("name"),
        retired=is_archived or is_marked_retired(header),
        origin=origin,
        info=info,
        links=read_links(page.body),
        faults=tuple(_faults(page)),
    )


def _faults(page: MarkdownFile) -> Iterator[Fault]:
    header = page.header
    if broken := header_faults(page.body.lines, header):
        yield from broken
        return
    if "name" in header.values and not header.get("name"):
        yield Fault("its name was blanked", header.line_of("name"), is_loss=True)
    if problem := find_date(header.get("modified")).problem:
        yield Fault(problem, header.line_of("modified"))
    for key in _needing_quotes(header):
        why = f"its {key} needs quotes, or YAML cuts or rejects it"
        yield Fault(why, header.line_of(key), repairable=True, is_hint=True)


def _needing_quotes(header: Frontmatter) -> list[str]:
    """Keys of one line whose bare text holds `: ` or ` #word`."""
    return [
        key
        for key in ("name", "description")
        if (value := header.values.get(key))
        and value.end - value.start == 1
        and value.raw[:1] not in "\"'"
        and (": " in header.get(key) or " #" in header.get(key))
    ]


def repaired(item: Item, text: str) -> str:
    """The note with a sound header."""
    text = with_sound_header(text)
    header = read_frontmatter(text.split("\n"))
    for key in _needing_quotes(header):
        text = with_value(text, key, quoted(header.values[key].raw))
    return text


def note_text(note: Note) -> str:
    """With our keys under `metadata`, where the client would move them."""
    kind = "feedback" if note.category == "preference" else "project"
    gist = next(iter(sentences(one_line(note.body))), note.title)
    own = {"type": kind, "tags": list(note.tags), **origin_keys(note)}
    header = {"name": one_line(note.title), "description": clip(gist, 140), "metadata": own}
    return note.text_under(header)


def with_update(text: str, note: Note) -> str:
    section = f"## {one_line(note.title)} ({note.day})", inert_block(note.body)
    return appended(with_origin(text, note), "\n\n".join(filter(None, section)))


def belongs_in(system: str, index: Path, item: Item) -> bool:
    """Whether the index is the only way for Claude to learn of this note."""
    is_live = item.system == system and item.kind is Kind.NOTE and not item.retired
    return is_live and str(item.path).startswith(f"{index.parent}/")


def add_row(index: Path, edits: Edits, note: Item) -> None:
    """List a note as Claude is told to: a link, then a short hint."""
    link = link_to(one_line(note.title), Path(os.path.relpath(note.path, index.parent)).as_posix())
    hint = one_line(note.about(NoteInfo).description)
    # A note that moves here brings the words of its old row, which exist nowhere else.
    hint = hint if note.path in edits.origins else clip(hint, max(140 - len(link), 40))
    row, text = f"- {link} — {hint}" if hint else f"- {link}", edits.read(index)
    page, kind = Markdown(text), note.category.casefold()
    if section := kind and page.find(lambda title: title.casefold().removesuffix("s") == kind):
        edits.write(index, page.with_rows(section, [row]))
    elif BULLET.match(text.rstrip("\n").rpartition("\n")[2]) and not text.endswith("\n\n"):
        edits.write(index, f"{text.removesuffix(chr(10))}\n{row}\n")
    else:
        edits.write(index, appended(text, row))


def limit_of(index: Path) -> Limit:
    """Claude Code drops what lies past these, after taking out frontmatter and comments."""
    has_crlf = False
    with suppress(UnreadableError):
        has_crlf = b"\r\n" in (read_bytes(index) or b"")
    return JavaScriptLimit(
        index, lines=200, characters=25_000, cuts=True, counted=sent_lines, has_crlf=has_crlf
    )


class ClaudeNoteFormat(NoteFormat):
    """Many file names open with the note's type, and those go on doing so."""

    categories = ("user", "feedback", "project", "reference")
    title_key = "name"

    def stem(self, note: Item, title: str) -> str:
        stem = super().stem(note, title)
        if not (prefix := _type_prefix(note)):
            return stem
        return prefix + stem.replace("-", prefix[-1]).removeprefix(prefix)

    def recategorised(self, note: Item, text: str, category: str) -> tuple[Path, str]:
        name = note.path.name
        name = category + name[len(note.category) :] if _type_prefix(note) else name
        return note.path.with_name(name), with_scalar(text, "type", category)

    def folder_for(self, note: Item, for_all_projects: bool) -> Path | None:
        """Only a subagent has a memory for all projects."""
        workspace, agent = self.workspace, note.origin.subagent
        if for_all_projects:
            return workspace.places.claude / "agent-memory" / agent if agent else None
        if not agent:
            return memory_folder(workspace)
        home = "agent-memory-local" if "agent-memory-local" in note.path.parts else "agent-memory"
        return workspace.project.root / ".claude" / home / agent


def _type_prefix(note: Item) -> str:
    prefixes = (note.category + joint for joint in "_-" if note.category)
    return next(filter(note.path.name.startswith, prefixes), "")
