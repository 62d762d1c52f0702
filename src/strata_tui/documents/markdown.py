"""Block structure by line number, so that an edit can leave every other line alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.text import unescaped, without_emphasis

# A no-break space comes with pasted text, and with Option held a moment too long on a Mac.
HEADING = regex(r" {0,3}(#{1,6})[ \t\xa0]+(\S.*)")
BULLET = regex(r"([ \t\xa0]*)(?:[-*+•]|\d{1,3}[.)])[ \t\xa0]+(?:\[([ \xa0xX])\]\s+)?(.*)")
RULE = regex(r" {0,3}(?:-{3,}|\*{3,}|_{3,})[ \t]*$")
# Three dashes under a line are far more often meant as a rule.
_UNDERLINE = regex(r"(?:={3,}|-{4,})[ \t]*$")
_BLOCK_OPENERS = ("```", "~~~", "<!--")
_FENCE = regex(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")

_RULER = regex(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_BAR = regex(r"(?<!\\)\|")


class Section(Struct, frozen=True):
    """A heading and the lines under it. Lines count from 0 and `end` is past the last."""

    level: int
    title: str
    start: int
    end: int


class Bullet(Struct, frozen=True):
    """A list item, with its wrapped lines joined and its nested items as text."""

    text: str
    start: int
    end: int
    done: bool = False
    children: tuple[str, ...] = ()


class Markdown:
    """A text split into lines, of which those in code fences and comments are not prose."""

    def __init__(self, text: str, body_start: int = 0) -> None:
        self.lines = text.split("\n")
        self.is_prose = [False] * body_start + [True] * (len(self.lines) - body_start)
        if any(opener in text for opener in _BLOCK_OPENERS):
            self._mark_literal_blocks(body_start)

    def _mark_literal_blocks(self, start: int) -> None:
        # A block that is never closed counts as prose, or it would hide all later entries.
        never_closed: set[str] = set()
        for number, line in enumerate(self.lines[start:], start):
            if not (self.is_prose[number] and line.lstrip().startswith(_BLOCK_OPENERS)):
                continue
            fence = _FENCE.match(line)
            opener = fence[1] if fence else "<!--" if line.lstrip().startswith("<!--") else ""
            if opener and opener not in never_closed:
                last = self._closing_line(opener, number)
                if last is None:
                    never_closed.add(opener)
                else:
                    self.is_prose[number : last + 1] = [False] * (last + 1 - number)

    def _closing_line(self, opener: str, start: int) -> int | None:
        for number in range(start, len(self.lines)):
            line = self.lines[number].strip()
            if opener == "<!--":
                if "-->" in line:
                    return number
            elif number > start and line.startswith(opener) and not line.strip(opener[0]):
                return number
        return None

    def prose(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """Each prose line with its number."""
        for number in range(start, len(self.lines) if end is None else end):
            if self.is_prose[number]:
                yield number, self.lines[number]

    def headings(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int, str]]:
        """Each heading as line, level and title."""
        for number, line in self.prose(start, end):
            if "#" in line[:4] and (match := HEADING.match(line)):
                title = match[2].rstrip()
                bare = title.rstrip("#")
                title = bare.rstrip() if bare.endswith(" ") else title
                yield number, len(match[1]), unescaped(without_emphasis(title))

    def title(self) -> str:
        """The first top-level heading, or nothing."""
        return next((title for _, level, title in self.headings() if level == 1), "")

    def sections(self, start: int = 0, end: int | None = None) -> list[Section]:
        """Every heading, each reaching to the next one of its level or above."""
        found = list(self.headings(start, end))
        ends = [len(self.lines) if end is None else end] * len(found)
        still_open: list[int] = []
        for index, (number, level, _) in enumerate(found):
            while still_open and found[still_open[-1]][1] >= level:
                ends[still_open.pop()] = number
            still_open.append(index)
        return [
            Section(level, title, number, last)
            for (number, level, title), last in zip(found, ends, strict=True)
        ]

    def find(self, wanted: Callable[[str], object]) -> Section | None:
        """The first section whose title is wanted."""
        return next((section for section in self.sections() if wanted(section.title)), None)

    def bullets(self, start: int = 0, end: int | None = None) -> list[Bullet]:
        """The outermost list items between two lines."""
        groups: list[tuple[int, bool, list[str], list[int]]] = []
        depth: int | None = None
        for number, line in self.prose(start, end):
            match = None if RULE.match(line) else BULLET.match(line)
            if match and (depth is None or len(match[1]) <= depth + 1):
                depth = len(match[1])
                groups.append((number, match[2] in ("x", "X"), [match[3].strip()], [number]))
            elif depth is None or not line.strip():
                continue
            elif match:
                groups[-1][2].append(match[3].strip())
                groups[-1][3].append(number)
            elif line[0] in " \t":
                groups[-1][2][-1] += f" {line.strip()}"
                groups[-1][3].append(number)
            else:
                depth = None
        return [
            Bullet(unescaped(texts[0]), first, numbers[-1] + 1, done, tuple(texts[1:]))
            for first, done, texts, numbers in groups
        ]

    def paragraphs(self, start: int = 0, end: int | None = None) -> list[str]:
        """The running text between two lines, without headings, lists, quotes and tables."""
        found, current = [], ""
        for _, line in self.prose(start, end):
            stripped = line.strip()
            if _is_running_text(line) and (current or line[0] not in " \t"):
                current = f"{current} {stripped}".strip()
            elif current:
                found.append(unescaped(current))
                current = ""
        return [*found, unescaped(current)] if current else found

    def content_end(self, start: int, end: int) -> int:
        """`end`, moved back over blank lines and rules."""
        while end > start + 1 and is_filler(self.lines[end - 1]):
            end -= 1
        return end

    def spliced(self, start: int, end: int, lines: Sequence[str]) -> str:
        """The text with lines `start` to `end` replaced."""
        return "\n".join([*self.lines[:start], *lines, *self.lines[end:]])

    def with_body(self, section: Section, lines: Sequence[str]) -> str:
        """The text with all that stands under a heading replaced. The gaps around it stay."""
        end = self.content_end(section.start, section.end)
        start = next((n for n in range(section.start + 1, end) if self.lines[n].strip()), end)
        return _ended(self.spliced(start, end, lines))

    def with_rows(self, section: Section, rows: Sequence[str], first: bool = False) -> str:
        """The text with list rows added at the end, or the top, of a section's own lines."""
        inner = next(self.headings(section.start + 1, section.end), None)
        end = self.content_end(section.start, inner[0] if inner else section.end)
        existing = self.bullets(section.start + 1, end)
        if existing:
            at = existing[0].start if first else existing[-1].end
            marker = self.lines[existing[0].start].lstrip()[0]
            if marker in "*+":
                rows = [marker + row[1:] if row.startswith("- ") else row for row in rows]
            return _ended(self.spliced(at, at, rows))
        gap = [""] if end < len(self.lines) and self.lines[end].strip() else []
        return _ended(self.spliced(end, end, ["", *rows, *gap]))


def _ended(text: str) -> str:
    return text if text.endswith("\n") else f"{text}\n"


def _is_running_text(line: str) -> bool:
    return not (
        is_filler(line) or line.lstrip()[0] in ">|" or HEADING.match(line) or BULLET.match(line)
    )


def without_bullet(line: str) -> str:
    """A list row's text, or any other line as it is."""
    return row[3] if (row := BULLET.match(line)) else line


def is_filler(line: str) -> bool:
    """Whether a line is blank or a rule."""
    return not line.strip() or bool(RULE.match(line))


def with_hash_headings(text: str) -> str:
    """The text with underlined headings spelled with `#`. Every line keeps its number."""
    page = Markdown(text)
    for number, line in page.prose(1):
        above = page.lines[number - 1]
        stands_alone = number < 2 or not page.lines[number - 2].strip()
        if _UNDERLINE.match(line) and stands_alone and _is_running_text(above):
            page.lines[number - 1 : number + 1] = [f"{'#' if '=' in line else '##'} {above}", ""]
    return "\n".join(page.lines)


def appended(text: str, block: str) -> str:
    """The text, untouched, then one blank line and a block."""
    if not text.strip():
        return f"{text}{block}\n"
    gap = "" if text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}{block}\n"


def with_rows_under(text: str, heading: str, rows: Sequence[str], first: bool = False) -> str:
    """The text with rows in the section that `heading` names, which is added if missing."""
    page = Markdown(text)
    name = heading.lstrip("# ").casefold().removesuffix("s")
    section = page.find(lambda title: title.casefold().removesuffix("s") == name)
    if section is None:
        return appended(text, "\n".join([heading, "", *rows]))
    return page.with_rows(section, rows, first)


class Table(Struct, frozen=True):
    """The header's cells, and each row's by its line."""

    header: list[str]
    rows: dict[int, list[str]]


def tables(page: Markdown) -> Iterator[Table]:
    for number, line in page.prose(1):
        if "|" in page.lines[number - 1] and _RULER.match(line):
            rows = {}
            for at in range(number + 1, len(page.lines)):
                if "|" not in page.lines[at] or _RULER.match(page.lines[at]):
                    break
                rows[at] = _cells(page.lines[at])
            yield Table(_cells(page.lines[number - 1]), rows)


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(inner)]
