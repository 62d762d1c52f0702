"""What one note says that another does not. A line means nothing without what introduces it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from strata_tui.documents.frontmatter import body_of, read_frontmatter
from strata_tui.documents.markdown import BULLET, Markdown, Section, appended
from strata_tui.documents.sameness import contains, wording
from strata_tui.documents.text import inert, one_line

_MERGED_FROM = "Merged from: "


class _Block(NamedTuple):
    """A paragraph with the lists, tables and code that follow it, under its headings."""

    headings: tuple[Section, ...]
    text: str
    # No heading or paragraph introduces it, so the note's title does.
    rests_on_title: bool

    @property
    def key(self) -> tuple[str, ...]:
        return (*(wording(each.title) for each in self.headings), self.text)


def description_of(text: str, title: str) -> str:
    """A note's description, unless its title or its text says the same."""
    said = _description(text)
    return "" if contains(title, said) or contains(body_of(text), said) else said


def text_below(title: str, text: str) -> str:
    """All that a note says beside its title, to stand under that title in a new file."""
    page = Markdown(body_of(text))
    own = _own_heading(page)
    for section in (each for each in page.sections() if each.level == 1):
        is_title = section == own and wording(section.title) == wording(title)
        if page.lines[section.start].startswith("# "):
            page.lines[section.start] = "" if is_title else f"#{page.lines[section.start]}"
    return "\n\n".join(filter(None, (description_of(text, title), "\n".join(page.lines).strip())))


def with_additions(text: str, title: str, copy: str, copy_title: str) -> str:
    """A note's text, then the description and the blocks that only the copy has."""
    ours, page = list(_blocks(Markdown(body_of(text)))), Markdown(body_of(copy))
    theirs, held = list(_blocks(page)), {block.key for block in ours}
    is_alike = wording(title) == wording(copy_title) or [b.key for b in ours] == [
        b.key for b in theirs
    ]
    said = description_of(copy, copy_title)
    added = [inert(said)] if said and not contains(_description(text), said) else []
    heading = _own_heading(page)
    known = map(wording, (title, copy_title, Markdown(body_of(text)).title()))
    if heading and wording(heading.title) not in known:
        added.append(inert(heading.title))
    written = set[Section]()
    for block in theirs:
        if block.key not in held or (block.rests_on_title and not is_alike):
            added += [page.lines[each.start] for each in block.headings if each not in written]
            added += filter(None, [block.text])
            written.update(block.headings)
    if not added:
        return text
    return appended(text, "\n\n".join([f"## {_MERGED_FROM}{one_line(copy_title)}", *added]))


def _description(text: str) -> str:
    return one_line(read_frontmatter(text.split("\n")).get("description"))


def _own_heading(page: Markdown) -> Section | None:
    """The title that it opens with."""
    first = next(iter(page.sections()), None)
    opens = first and first.level == 1 and not "".join(page.lines[: first.start]).strip()
    return first if opens else None


def _blocks(page: Markdown) -> Iterator[_Block]:
    sections, own = page.sections(), _own_heading(page)
    starts = [-1, *(each.start for each in sections)]
    named = [s for s in sections if s != own and not s.title.startswith(_MERGED_FROM)]
    for start, end in zip(starts, [*starts[1:], len(page.lines)], strict=True):
        above = tuple(each for each in named if each.start <= start < each.end)
        spans = _spans(page, start + 1, end)
        for first, last in spans:
            text = "\n".join(line.rstrip() for line in page.lines[first : last + 1])
            yield _Block(above, text, not above and not _opens_paragraph(page, first))
        if not spans and above and (above[-1].start, above[-1].end) == (start, end):
            yield _Block(above, "", False)


def _spans(page: Markdown, start: int, end: int) -> list[tuple[int, int]]:
    """A block ends only where a paragraph begins after something that is complete."""
    spans: list[tuple[int, int]] = []
    is_complete = False
    for number in (number for number in range(start, end) if page.lines[number].strip()):
        is_apart = spans and spans[-1][1] < number - 1 and _opens_paragraph(page, number)
        if not spans or (is_apart and is_complete):
            spans.append((number, number))
        spans[-1] = (spans[-1][0], number)
        last = page.lines[number].rstrip("*_) \t")[-1:]
        is_stopped = last in (".", "!", "。")
        is_complete = is_stopped or (not _opens_paragraph(page, number) and last not in ":：")
    return spans


def _opens_paragraph(page: Markdown, number: int) -> bool:
    line = page.lines[number]
    return page.is_prose[number] and line[0] not in " \t|>" and not BULLET.match(line)
