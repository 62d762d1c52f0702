"""Cutting a file that is too long into the rows that can be moved on their own."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.links import Link, links_in_line
from strata_tui.documents.markdown import BULLET, HEADING, Markdown, is_filler
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, one_line, without_emphasis
from strata_tui.scan import mask_secrets

# The length that Claude is told to keep an index row under.
SHORT_LINE = 150
# A longer section is a list of separate entries rather than one topic.
_MOST_SECTION_LINES = 60
_LINK_MARKS = regex(r"\]\([^()]{0,400}\)|[\[\]]")
_UNFINISHED_LINK = regex(r" ?(?<!\[)\[++[^\[\]]*(?:\]\([^()]*)?…$")


class MovableRow(Struct, frozen=True, dict=True):
    """An entry, a paragraph, a block of code, or a section with its heading."""

    # From 1.
    line: int
    lines: tuple[str, ...]
    is_section: bool = False

    @property
    def text(self) -> str:
        """Its lines, as written."""
        return "\n".join(self.lines)

    @property
    def is_entry(self) -> bool:
        """Whether it is an item of a list."""
        return bool(BULLET.match(self.lines[0]))

    @cached_property
    def title(self) -> str:
        """Its first line, without marks."""
        heading, bullet = HEADING.match(self.lines[0]), BULLET.match(self.lines[0])
        first = heading[2] if heading else bullet[3] if bullet else self.lines[0]
        return clip(one_line(_LINK_MARKS.sub("", without_emphasis(mask_secrets(first[:500])))), 70)

    @cached_property
    def link(self) -> Link | None:
        """The first link on its first line."""
        return next(links_in_line(self.lines[0]), None)

    @property
    def shortened(self) -> str:
        """Its first line cut short, but never inside a link."""
        line = self.lines[0]
        whole = self.link.end if self.link and self.link.start < SHORT_LINE else 0
        rest = clip(line[whole:], max(SHORT_LINE - whole, 40))
        return line[:whole] + _UNFINISHED_LINK.sub("…", rest)


def rows_of(text: str) -> list[MovableRow]:
    """The rows, in order. Titles, rules and comments are not rows, and stay where they are."""
    page = Markdown(text, read_frontmatter(text.split("\n")).end)
    headings = {number: level for number, level, _ in page.headings()}
    first = read_frontmatter(page.lines).end
    rows: list[MovableRow] = []
    for start, end in pairwise(sorted({first, *headings, len(page.lines)})):
        end = page.content_end(start, end)
        inner = _blocks(page, start + (start in headings), end)
        is_listing = sum(bool(row.link) for row in inner) * 2 > len(inner)
        is_topic = headings.get(start, 1) > 1 and 2 < end - start <= _MOST_SECTION_LINES
        if inner and is_topic and not is_listing:
            rows.append(MovableRow(start + 1, tuple(page.lines[start:end]), is_section=True))
        else:
            rows += inner
    return rows


def _blocks(page: Markdown, start: int, end: int) -> list[MovableRow]:
    spans: list[list[int]] = []
    for number in range(start, end):
        line, follows = page.lines[number], bool(spans) and spans[-1][1] == number
        if page.is_prose[number] and is_filler(line):
            continue
        opens = page.is_prose[number] and BULLET.match(line) and line[0] not in " \t"
        changes_kind = page.is_prose[number] != page.is_prose[number - 1] and line[:1] not in " \t"
        if follows and not opens and not changes_kind:
            spans[-1][1] += 1
        else:
            spans.append([number, number + 1])
    rows = (MovableRow(first + 1, tuple(page.lines[first:last])) for first, last in spans)
    return [row for row in rows if not row.lines[0].lstrip().startswith("<!--")]


def joined(rows: list[MovableRow]) -> str:
    """Rows as one text, in which entries form a list."""
    text = rows[0].text
    for above, row in pairwise(rows):
        text += ("\n" if above.is_entry and row.is_entry else "\n\n") + row.text
    return text


def teaser(rows: list[MovableRow]) -> str:
    """Enough of some rows for a reader to know whether to look them up."""
    return clip("; ".join(clip(row.title.partition(" — ")[0], 30) for row in rows[:8]), 100)


def close_gap(lines: list[str], at: int) -> None:
    """Make one of the two blank lines that a row leaves when it is taken out."""
    if 0 < at < len(lines) - 1 and not lines[at - 1].strip() and not lines[at].strip():
        del lines[at]
