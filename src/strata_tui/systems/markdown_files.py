"""What the systems share in reading, naming and repairing their Markdown files."""

from __future__ import annotations

from datetime import date
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.dates import date_order, find_date, partial_date
from strata_tui.documents.fields import Fields
from strata_tui.documents.frontmatter import Frontmatter, read_frontmatter, with_closed_header
from strata_tui.documents.links import is_whole_row, links_in_line, read_links
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.text import slug
from strata_tui.model.item import Fault, Item, Kind
from strata_tui.scan import mask_secrets
from strata_tui.systems.base import OpenedFile
from strata_tui.systems.handoffs import session_info

# Each fold reads the header again. Any blocks past these wait for the next repair.
_MOST_FOLDED = 50


class MarkdownFile(Struct, frozen=True):
    """A file as its frontmatter and its Markdown."""

    header: Frontmatter
    body: Markdown
    title: str


def read_markdown(text: str) -> MarkdownFile:
    """Split a file. Its title is its first top-level heading, above or below the header."""
    lines = text.split("\n")
    header = read_frontmatter(lines)
    body = Markdown(text, header.end)
    above = next((line[2:].strip() for line in lines[: header.start] if line[:2] == "# "), "")
    return MarkdownFile(header, body, above or body.title() or _lower_title(body))


def _lower_title(body: Markdown) -> str:
    """A first line that heads the whole page, on whatever level."""
    first = next((number for number, line in body.prose() if line.strip()), None)
    if first is None or "#" not in body.lines[first][:4]:
        return ""
    sections = body.sections()
    heads_all = bool(sections) and (sections[0].start, sections[0].end) == (first, len(body.lines))
    return sections[0].title if heads_all and sections[1:] else ""


def whole_file(
    opened: OpenedFile,
    kind: Kind,
    system: str,
    project: str = "",
    title: str = "",
    faults: tuple[Fault, ...] = (),
) -> Item:
    """A file as one item, dated by its last change."""
    page = read_markdown(opened.text)
    return Item(
        kind,
        system,
        title or page.title or opened.path.stem,
        opened.path,
        date=opened.changed,
        project=project,
        links=read_links(page.body, rows=kind is Kind.INDEX),
        faults=faults,
    )


def session_file(
    opened: OpenedFile, system: str, project: str, title: str, written_date: str, fields: Fields
) -> Item:
    """A file that records one session. Its name gives the date where its text gives none."""
    day, faults = dated(written_date, 1, date_order(opened.text))
    day = day or find_date(opened.path.stem).day
    return Item(
        Kind.SESSION,
        system,
        title or opened.path.stem,
        opened.path,
        date=day or (None if faults else opened.changed),
        project=project,
        info=session_info(fields, opened.text.split("\n")),
        faults=() if day else faults,
    )


def unparsed(opened: OpenedFile, system: str, why: str, project: str = "") -> Item:
    """A file that is not what its place promises. It is still shown, with a finding."""
    return whole_file(opened, Kind.TEXT, system, project, faults=(Fault(why, check="unreadable"),))


def dated(text: str, line: int, day_first: bool | None) -> tuple[date | None, tuple[Fault, ...]]:
    """The date in a heading or field, or the fault that says why there is none."""
    found = find_date(text, day_first)
    if not found.end and (part := partial_date(text)):
        why = f"the date {part} lacks a day or a year, so the entry counts as undated"
        return None, (Fault(why, line, is_hint=True, check="unreadable"),)
    return found.day, (Fault(found.problem, line, check="unreadable"),) if found.problem else ()


def file_stem(title: str, fallback: str, limit: int = 48) -> str:
    """A stem that stays in its folder. A secret is masked first: as a slug no scan would see it."""
    return slug(mask_secrets(title).replace("'", "").replace("’", ""), fallback, limit)


def header_faults(lines: list[str], header: Frontmatter) -> list[Fault]:
    """A header that is never closed, or that is followed by a second one."""
    if not header.closed:
        return [Fault("the frontmatter has no closing ---", header.start + 1, repairable=True)]
    if second := _second_header(lines, header):
        line = header.end + second.start + 1
        return [Fault("a second frontmatter block follows the first", line, repairable=True)]
    return []


def _second_header(lines: list[str], header: Frontmatter) -> Frontmatter | None:
    following = next((line for line in lines[header.end : header.end + 4] if line.strip()), "")
    if not header.end or following.rstrip() != "---":
        return None
    second = read_frontmatter(lines[header.end :])
    return second if second.values and second.closed else None


def with_sound_header(text: str) -> str:
    """The text with its header closed, and a second one folded into it."""
    lines = with_closed_header(text).split("\n")
    for _ in range(_MOST_FOLDED):
        header = read_frontmatter(lines)
        if (second := _second_header(lines, header)) is None:
            break
        lines = _folded(lines, header, second)
    return "\n".join(lines)


def _folded(lines: list[str], header: Frontmatter, second: Frontmatter) -> list[str]:
    top, rest = lines[: header.end - 1], lines[header.end :]
    inner = rest[second.start + 1 : second.end - 1]
    added: list[str] = []
    for block in _top_level_blocks(inner):
        key = block[0].partition(":")[0].strip().lower()
        held = header.values.get(key)
        if held is None:
            added += block
        elif len(block) == 1 and not header.get(key) and not held.items and second.get(key):
            top[held.start] = (
                " " * (len(top[held.start]) - len(top[held.start].lstrip())) + block[0]
            )
        elif not all(line in top for line in block):
            # Two values for one key: the first stays in force, and the other stays readable.
            added += [f"# {line}" for line in block]
    return [*top, *added, "---", *rest[second.end :]]


def _top_level_blocks(lines: list[str]) -> list[list[str]]:
    blocks: list[list[str]] = []
    for line in filter(str.strip, lines):
        if blocks and line[0] in " \t-":
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def without_row_of(text: str, note: Path) -> str:
    """An index without a note's own row. Other mentions of it stay."""

    def is_its_row(line: str) -> bool:
        links = links_in_line(line, rows=False) if note.stem in line else ()
        return any(
            Path(link.target).name in (note.stem, note.name) and is_whole_row(line, link)
            for link in links
        )

    return "\n".join(line for line in text.split("\n") if not is_its_row(line))
