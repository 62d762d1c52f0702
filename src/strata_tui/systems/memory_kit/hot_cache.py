"""`.claude/memory/MEMORY.md`: a header that says where things stand, then dated lines."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.dates import Dated, date_order, find_date
from strata_tui.documents.fields import says_nothing
from strata_tui.documents.markdown import BULLET, HEADING, RULE, Markdown, appended, is_filler
from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import fold, inert, unescaped
from strata_tui.model.item import Fault, Item, Kind
from strata_tui.systems.base import OpenedFile
from strata_tui.systems.markdown_files import read_markdown, whole_file

NAME = "memory-kit"
TEMPLATE = "# Memory — Hot cache\n\n**Current state:** Nothing yet.\n\n---\n\n## Entries\n"
# A bracket followed by `(` is a link, as in `[2026-01-05 review](log.md)`.
_DATED_LINE = regex(r"[*_`]{0,2}\[([^\[\]]{6,40})\](?![(\[])[*_`]{0,2}(?:\s?:|\s[—–-](?=\s))?(.*)")
_STATE = regex(
    r"(?:[-*>] )?[*_]{0,2}(?:current state|[ée]tat actuel)\b[^:*]{0,40}(?::[*_]{0,2}|[*_]{2}\s?:)",
    re.IGNORECASE,
)
_POINTER = "Promoted to "
_SESSION_HEADING = regex(
    r"(?:(?:findings|notes|log|update|wrap-up)\W*)?\d{4}-\d\d-\d\d|.*\b(?:s|session )\d+\b", re.I
)


class _Line(Struct, frozen=True):
    start: int
    end: int
    found: Dated
    text: str


def is_hot_cache(text: str, kit_is_here: bool) -> bool:
    """Most files of this name are not the Kit's, so it takes two signs. Its title is both."""
    page = Markdown(text)
    titles = [fold(title) for _, _, title in page.headings()]
    signs = (
        kit_is_here,
        any(title.startswith("memory hot cache") for title in titles[:2]),
        any("hot cache" in title for title in titles[:2]),
        "entries" in titles or "entrees" in titles,
        _state_lines(page) is not None,
        bool(_dated_lines(page)),
    )
    return sum(signs) >= 2


def _dated_lines(page: Markdown) -> list[_Line]:
    order, found = date_order("\n".join(page.lines)), list[_Line]()
    for number, line in page.prose():
        bullet = BULLET.match(line)
        match = _DATED_LINE.match(bullet[3] if bullet else line.strip())
        when = find_date(match[1], order) if match else Dated()
        if match and when.end and not when.start:
            found.append(_Line(number, number + 1, when, unescaped(match[2].strip())))
        elif found and found[-1].end == number and line[:1].isspace() and line.strip():
            more = f"; {bullet[3].strip()}" if bullet else f" {line.strip()}"
            found[-1] = replace(found[-1], end=number + 1, text=found[-1].text + more)
    return found


def _state_lines(page: Markdown) -> tuple[int, int] | None:
    """The paragraph that opens with the label, in the header."""
    for start, line in page.prose():
        if _STATE.match(line):
            ends = (n for n in range(start + 1, len(page.lines)) if _ends_state(page.lines[n]))
            return start, next(ends, len(page.lines))
    return None


def _ends_state(line: str) -> bool:
    is_entry = _DATED_LINE.match(line.lstrip("-*+ "))
    return (
        is_filler(line) or line.startswith(("**", "<!--")) or bool(HEADING.match(line) or is_entry)
    )


def parse_hot_cache(project: str, opened: OpenedFile) -> Iterator[Item]:
    """The file, and each dated line as a fact."""
    page = read_markdown(opened.text).body
    yield whole_file(opened, Kind.INDEX, NAME, project, faults=tuple(_session_blocks(page)))
    for line in _dated_lines(page):
        fault = Fault(line.found.problem, line.start + 1, check="unreadable")
        if line.text and not line.text.startswith(_POINTER):
            yield Item(
                Kind.FACT,
                NAME,
                line.text,
                opened.path,
                line.start + 1,
                line.end,
                line.found.day,
                project=project,
                faults=(fault,) if fault.message else (),
            )


def _session_blocks(page: Markdown) -> Iterator[Fault]:
    for number, level, title in page.headings():
        bare = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", title).strip()
        if 2 <= level <= 4 and _SESSION_HEADING.match(bare) and "current state" not in bare.lower():
            why = "a session's story belongs in a handoff; here it loads in every session"
            yield Fault(why, number + 1, is_hint=True, check="session-block")


def with_state(text: str, state: str) -> str:
    """The text with its current state replaced. The rest of the header stays."""
    page = read_markdown(text if text.strip() else TEMPLATE).body
    line = f"**Current state:** {inert(state)}"
    if span := _state_lines(page):
        return page.spliced(*span, [line])
    first = next(page.prose(), (0, ""))[0]
    top = next(page.headings(), None)
    if top and all(map(is_filler, page.lines[first : top[0]])):
        gap = [""] if "".join(page.lines[top[0] + 1 : top[0] + 2]).strip() else []
        return page.spliced(top[0] + 1, top[0] + 1, ["", line, *gap])
    return page.spliced(first, first, [line, ""])


def with_lines(text: str, facts: Sequence[str], day: date) -> str:
    """The text with dated lines added to its entries, which need not be its last section."""
    page = Markdown(text if text.strip() else TEMPLATE)
    lines = _dated_lines(page)
    held = {wording(line.text) for line in lines if line.found.day == day}
    rows = [f"[{day}] {inert(f)}" for f in dict.fromkeys(facts) if wording(f) not in held]
    section = page.find(lambda title: fold(title) in ("entries", "entrees"))
    if section:
        inner = next(page.headings(section.start + 1, section.end), (section.end,))[0]
        lines = [line for line in lines if section.start < line.start < inner]
    if not rows:
        return text
    if lines:
        bullet = BULLET.match(page.lines[lines[-1].start])
        marker = bullet[0].lstrip()[0] if bullet and bullet[0].lstrip()[0] in "*+" else "-"
        is_newest_first = (lines[0].found.day or day) > (lines[-1].found.day or day)
        at = lines[0].start if is_newest_first else lines[-1].end
        text = page.spliced(at, at, [f"{marker} {row}" for row in rows])
        return text if text.endswith("\n") else f"{text}\n"
    rows = [f"- {row}" for row in rows]
    if section is None:
        rule = [] if any(RULE.match(line) for _, line in page.prose()) else ["---", ""]
        return appended(text, "\n".join([*rule, "## Entries", "", *rows]))
    return with_placeholder_filled(page, section.start, section.end, rows) or page.with_rows(
        section, rows
    )


def with_placeholder_filled(page: Markdown, start: int, end: int, rows: Sequence[str]) -> str:
    """The text with rows in the place of a template's `(empty — …)`; nothing if it has none."""
    for number, line in page.prose(start + 1, end):
        if "(" in line and says_nothing(line.strip().removeprefix("- ")):
            return page.spliced(number, number + 1, rows)
    return ""


def without_promoted(text: str, sources: Collection[Item], target: str, day: date) -> str:
    """The text without some facts' lines. A pointer to `target`, if any, takes the last's place."""
    page, wanted = Markdown(text), {(item.date, item.title) for item in sources}
    lines = [line for line in _dated_lines(page) if (line.found.day, line.text) in wanted]
    for line in reversed(lines):
        pointer = [f"- [{day}] {_POINTER}`{target}`"] if target and line is lines[-1] else []
        page.lines[line.start : line.end] = pointer
    return "\n".join(page.lines)
