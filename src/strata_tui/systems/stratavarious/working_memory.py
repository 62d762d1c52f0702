"""`STRATAVARIOUS.md`: session blocks, three at most and in 300 lines, the rest in the archive."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.dates import date_order, find_date
from strata_tui.documents.fields import Fields, field_lines, read_fields
from strata_tui.documents.markdown import RULE, Markdown, appended, is_filler
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Part
from strata_tui.model.item import Fault, Item, Kind
from strata_tui.systems.base import Closing, OpenedFile
from strata_tui.systems.handoffs import SESSION_LABELS, label_of, session_info
from strata_tui.systems.lineage import comment_for, is_comment
from strata_tui.systems.markdown_files import dated, file_stem, unparsed
from strata_tui.systems.stratavarious.home import NAME, Home, project_named
from strata_tui.systems.thread_rows import own_rows
from strata_tui.writing.edits import Edits

_HEADING = regex(r"session\b\s*(?:[—–:-]|(?=\d|du ))\s*(.*)", re.IGNORECASE)
_PARTS = (
    *(Part.GOAL, Part.ACTIONS, Part.DECISIONS, Part.FILES, Part.ERRORS, Part.WORKED),
    *(Part.DEAD_ENDS, Part.DEBT, Part.OUTCOME, Part.NEXT_STEPS, Part.FACTS, Part.PREFERENCES),
)
_ORIGIN = ("previous", "project", "path", "worktree")
_KEPT_WHEN_SHORTENED = {Part.GOAL: 5, Part.DECISIONS: 5, Part.OUTCOME: 5, Part.NEXT_STEPS: 10}

MOST_SESSIONS = 3
MOST_LINES = 300
HEADER = (
    "# StrataVarious — Working Memory\n\n"
    "> The last three sessions, oldest first. Earlier ones are in vault/sessions/.\n"
)


class SessionBlock(Struct, frozen=True):
    """Lines `start` to `end` of a page, counted from 0, without the separator after them."""

    start: int
    end: int
    id: str
    day: date | None
    fields: Fields
    faults: tuple[Fault, ...]
    comments: tuple[str, ...] = ()


def find_blocks(page: Markdown) -> list[SessionBlock]:
    """The sessions on a page, in file order."""
    order = date_order("\n".join(page.lines))
    headings = list(page.headings())
    blocks = []
    for at, (start, level, title) in enumerate(headings):
        if not (match := _HEADING.match(title)):
            continue
        # A model sometimes writes a label as a heading of the block's own level.
        ends = (
            number
            for number, other_level, other in (headings[n] for n in range(at + 1, len(headings)))
            if _HEADING.match(other) or (other_level <= level and not SESSION_LABELS.name_of(other))
        )
        end = page.content_end(start, next(ends, len(page.lines)))
        when, bar, identifier = match[1].partition("|")
        if not bar:
            identifier = when[find_date(when).end :]
        day, faults = dated(when, start + 1, order)
        fields = read_fields(page, SESSION_LABELS, start + 1, end)
        name, comments = identifier.strip(" —–:-"), filter(is_comment, page.lines[start:end])
        blocks.append(SessionBlock(start, end, name, day, fields, faults, tuple(comments)))
    return blocks


def parse_sessions(opened: OpenedFile) -> Iterator[Item]:
    """The sessions in working memory."""
    page = Markdown(opened.text)
    blocks = find_blocks(page)
    yield from (_item(opened, block) for block in blocks)
    if not blocks and (page.bullets() or len(page.paragraphs()) > 1):
        yield unparsed(opened, NAME, "it has no heading like `## Session — DATE | name`")


def parse_archived(opened: OpenedFile) -> Iterator[Item]:
    """A file of the archive. Without a heading, its name gives the date and the identifier."""
    page = Markdown(opened.text)
    named = find_date(opened.path.stem)
    identifier = opened.path.stem[named.end :].strip("-_ ")
    fields = read_fields(page, SESSION_LABELS)
    for block in find_blocks(page) or [
        SessionBlock(0, len(page.lines), identifier, None, fields, ())
    ]:
        yield _item(opened, block, named.day)


def _item(opened: OpenedFile, block: SessionBlock, named: date | None = None) -> Item:
    fields = dict(block.fields)
    if Part.FILES in fields:
        fields[Part.FILES] = [name for value in fields[Part.FILES] for name in value.split(", ")]
    day = block.day or named
    return Item(
        Kind.SESSION,
        NAME,
        block.id or clip(" ".join(fields.get(Part.GOAL, [])), 60) or "session",
        opened.path,
        block.start + 1,
        block.end,
        day,
        project=project_named(" ".join(fields.get("project", []))),
        project_path=" ".join(fields.get("path", [])),
        info=session_info(fields, block.comments),
        faults=() if day else block.faults,
    )


def block_lines(workspace: Workspace, closing: Closing, previous: str) -> list[str]:
    """A new block. Its path tells two projects of one name apart."""
    project, places = workspace.project, workspace.places
    origin = {"previous": previous or "none", "project": project.name}
    origin["path"] = places.abbreviate(project.main)
    if project.root != project.main:
        origin["worktree"] = places.abbreviate(project.root)
    lines = [f"## Session — {closing.day} | {closing.id}"]
    lines += [line for key, value in origin.items() for line in field_lines(label_of(key), [value])]
    lines += [comment_for(closing.descent), ""]
    if rows := own_rows(closing.draft, closing.threads):
        lines += [f"**{label_of('threads')}:**", *rows, ""]
    draft = closing.filed
    for part in _PARTS:
        values = draft.sentences(part)
        if part is Part.FILES and values:
            values = [", ".join(values)]
        elif part is Part.NEXT_STEPS:
            values = values or ["none"]
        lines += field_lines(
            label_of(part), values, always_list=part in (Part.ACTIONS, Part.DECISIONS)
        )
    return lines


def shortened(page: Markdown, block: SessionBlock, record: str) -> list[str]:
    """A block's gist, with the path of the file that holds it whole."""
    lines = [page.lines[block.start]]
    for key in _ORIGIN:
        lines += field_lines(label_of(key), block.fields.get(key, [])[:1])
    lines += [*field_lines("Full record", [record]), *block.comments, ""]
    lines += field_lines(label_of("threads"), block.fields.get("threads", []))
    for part, most in _KEPT_WHEN_SHORTENED.items():
        lines += field_lines(label_of(part), block.fields.get(part, [])[:most])
    return lines


def add_session(edits: Edits, home: Home, lines: Sequence[str], day: date) -> None:
    """Put a block in its place by date, then roll."""
    text = edits.read(home.working_memory)
    page = Markdown(text if text.strip() else HEADER)
    blocks = find_blocks(page)
    later = [block for block in blocks if block.day and block.day > day]
    if later and later[-1] is blocks[-1]:
        text = page.spliced(later[0].start, later[0].start, [*lines, "", "---", ""])
    elif blocks and not all(map(is_filler, page.lines[blocks[-1].end :])):
        text = page.spliced(blocks[-1].end, blocks[-1].end, ["", "---", "", *lines])
    else:
        text = "\n".join(page.lines)
        is_ruled = RULE.match(text.rstrip().rpartition("\n")[2])
        text = appended(text, "\n".join(["---", "", *lines] if blocks and not is_ruled else lines))
    edits.write(home.working_memory, text)
    roll(edits, home)


def roll(edits: Edits, home: Home) -> None:
    """Archive the oldest sessions, then shorten the rest oldest first, until the caps hold."""
    while True:
        text = edits.read(home.working_memory)
        page = Markdown(text)
        blocks = oldest_first(find_blocks(page))
        if len(blocks) <= MOST_SESSIONS and text.rstrip("\n").count("\n") < MOST_LINES:
            return
        few = blocks if len(blocks) <= MOST_SESSIONS else []
        if long := [block for block in few if _gains_from_shortening(page, block)]:
            record = _archive(edits, home, page, long[0]).relative_to(home.folder).as_posix()
            text = page.spliced(long[0].start, long[0].end, shortened(page, long[0], record))
        elif len(blocks) > 1:
            leaving = blocks[: max(len(blocks) - MOST_SESSIONS, 1)]
            for block in leaving:
                _archive(edits, home, page, block)
            text = _without(page, leaving)
        else:
            return
        edits.write(home.working_memory, text)


def oldest_first(blocks: Sequence[SessionBlock]) -> list[SessionBlock]:
    """By date. An undated block keeps its place after the one above it."""
    days, day = [], date.min
    for block in blocks:
        day = block.day or day
        days.append(day)
    return [block for _, block in sorted(zip(days, blocks, strict=True), key=lambda pair: pair[0])]


def _gains_from_shortening(page: Markdown, block: SessionBlock) -> bool:
    is_longer = block.end - block.start > len(shortened(page, block, "-"))
    return is_longer and "full_record" not in block.fields


def _archive(edits: Edits, home: Home, page: Markdown, block: SessionBlock) -> Path:
    """The file that holds the block whole, which is written unless there is one."""
    lines, folder = page.lines[block.start : block.end], home.log_folder("sessions")
    for record in block.fields.get("full_record", []):
        path = folder / Path(record).name
        whole = Markdown(edits.read(path))
        if any(shortened(whole, held, record) == lines for held in find_blocks(whole)):
            return path
    text = "\n".join(lines) + "\n"
    stem = f"{block.day or 'undated'}-{file_stem(block.id, 'session', 80)}"
    if edits.read(folder / f"{stem}.md") == text:
        return folder / f"{stem}.md"
    path = edits.free_path(folder, stem)
    edits.write(path, text)
    return path


def _without(page: Markdown, blocks: Sequence[SessionBlock]) -> str:
    lines = page.lines
    for block in sorted(blocks, key=lambda block: -block.start):
        end = block.end
        while end < len(lines) and is_filler(lines[end]):
            end += 1
        if end < len(lines):
            del lines[block.start : end]
        else:
            lines[page.content_end(0, block.start) :] = [""]
    return "\n".join(lines)
