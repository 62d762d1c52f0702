"""Telling the entries of a free-form log from its categories, rules and conclusions.

A heading, a table row or a run of labels that gives a reason is an entry. Only where none does,
and the file says that it lists failures, do plain headings or list rows count.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.documents.dates import find_date
from strata_tui.documents.fields import Fields, read_fields, says_nothing, split_label
from strata_tui.documents.markdown import Bullet, Markdown, tables
from strata_tui.documents.regex import regex
from strata_tui.documents.text import fold, without_emphasis
from strata_tui.systems.handmade.outline import (
    LABELS,
    NAME_OF_THE_LOG,
    REASONS,
    TEMPLATE,
    LogHeading,
    has_reason,
    likeness,
    outline_of,
    reason_labels,
)
from strata_tui.systems.handmade.vocabulary import FAILURE, SHOWS_THE_FORMAT

_POINT_AND_REASON = regex(r"\*\*(.+?)\*\*[\s:.—–-]*(.*)|(.+?)(?:\s[—–]\s|\s-\s|:\s)(.+)")
_DATED_LINE = regex(r"(\d{4}-\d\d-\d\d)\s?[|:—–-]\s(.+?)\s[|—–-]\s(.+)")

_SUMMARY = regex(r"<summary>(.+)</summary>")
_TAG = regex(r"</?(?:b|i|em|strong|code|h\d)>")
_BOLD_LINE = regex(r"\*\*([^*]+)\*\*\s*(\([^()]*\))?\s*")


class LoggedDeadEnd(Struct, frozen=True):
    """An entry on lines `start` to `end`, counted from 0. `group` is the heading above it."""

    title: str
    start: int
    end: int
    fields: Fields
    group: str = ""


def find_dead_ends(page: Markdown) -> list[LoggedDeadEnd]:
    """The entries, in file order."""
    nodes = outline_of(page)
    rows = list(_table_rows(page, nodes))
    runs = list(_unheaded(page, nodes))
    headed = runs + [
        entry
        for entry in _headed(page, nodes)
        if (has_reason(entry.fields) or not _holds(entry, rows)) and not _holds(entry, runs)
    ]
    found = headed + [r for r in rows if not any(e.start < r.start < e.end for e in headed)]
    if not found and _lists_failures(page, nodes):
        found = _plain(page, nodes)
    return sorted(found, key=lambda entry: entry.start)


def _holds(entry: LoggedDeadEnd, others: list[LoggedDeadEnd]) -> bool:
    return any(entry.start < other.start < entry.end for other in others)


def _unheaded(page: Markdown, nodes: list[LogHeading]) -> Iterator[LoggedDeadEnd]:
    """Several entries under one heading, or those of a log without any."""
    spans = [(n.section.start + 1, n.own_end, n.section.title) for n in nodes]
    left_out = {n.section.start + 1 for n in nodes if n.is_about_the_log()}
    for start, end, title in spans or [(0, len(page.lines), "")]:
        day = find_date(title)
        is_titled = bool(fold(title[: day.start] + title[day.end :]))
        if start in left_out:
            yield from _appended_runs(page, start, end, title)
            continue
        runs = _runs_in(page, start, end, is_titled)
        # One entry under a day's heading is that heading's.
        if runs[1:] or not title:
            yield from (replace(run, group=title) for run in runs)


def _appended_runs(page: Markdown, start: int, end: int, title: str) -> Iterator[LoggedDeadEnd]:
    """Under a heading about the log, only a label that speaks of failure makes an entry."""
    if not (SHOWS_THE_FORMAT.search(fold(title)) or TEMPLATE.search(title)):
        for run in _runs_in(page, start, end, is_titled=False):
            if any(map(FAILURE.search, reason_labels(page, run.start + 1, run.end))):
                yield run


def _entry(page: Markdown, node: LogHeading) -> LoggedDeadEnd:
    start, end = node.section.start, page.content_end(node.section.start, node.own_end)
    group = node.parent.section.title if node.parent else ""
    return LoggedDeadEnd(
        node.section.title, start, end, read_fields(page, LABELS, start + 1, end), group
    )


def _headed(page: Markdown, nodes: list[LogHeading]) -> list[LoggedDeadEnd]:
    """Those with a reason, and their like: leaves of the same level and numbering."""
    entries = [(node, _entry(page, node)) for node in nodes if not node.is_about_the_log()]
    reasoned = [n for n, entry in entries if has_reason(entry.fields) and _is_labelled(page, entry)]
    likes = {likeness(node) for node in reasoned}
    sure = {node.section.start for node in reasoned}
    found: list[LoggedDeadEnd] = []
    for node, entry in entries:
        is_part_of_one = node.parent is not None and node.parent.section.start in sure
        is_like = node.is_leaf and likeness(node) in likes and not is_part_of_one
        if entry.start in sure or (is_like and entry.end > entry.start + 1):
            found.append(entry)
    return found


def _is_labelled(page: Markdown, entry: LoggedDeadEnd) -> bool:
    """A label nested in a list row is that row's, not the heading's."""
    lines = (line for _, line in page.prose(entry.start + 1, entry.end) if line[:2].strip())
    return bool(read_fields(Markdown("\n".join(lines)), LABELS))


def _table_rows(page: Markdown, nodes: list[LogHeading]) -> Iterator[LoggedDeadEnd]:
    for table in tables(page):
        names = [LABELS.name_of(cell) for cell in table.header]
        if "why" not in names and not ("tried" in names and set(names) & set(REASONS)):
            continue
        unnamed = (n for n, cell in enumerate(table.header) if not names[n] and len(cell) > 2)
        column = names.index("tried") if "tried" in names else next(unnamed, 0)
        for number, cells in table.rows.items():
            fields: Fields = {}
            for name, cell in zip(names, cells, strict=False):
                if name and name != "tried" and not says_nothing(cell):
                    fields.setdefault(name, []).append(cell)
            title = without_emphasis("".join(cells[column : column + 1]))
            if not says_nothing(title) and not TEMPLATE.search(title):
                # The other cells often hold the day, under any name.
                fields.setdefault("date", cells[:column])
                yield LoggedDeadEnd(title, number, number + 1, fields, _group_at(nodes, number))


def _group_at(nodes: list[LogHeading], line: int) -> str:
    return next((n.section.title for n in reversed(nodes) if n.section.start < line), "")


def _lists_failures(page: Markdown, nodes: list[LogHeading]) -> bool:
    """A report on a site's dead links has the same file name."""
    opening = page.prose(0, nodes[0].section.start if nodes else None)
    lines = [fold(line) for _, line in opening if line.strip()][:6]
    return not lines or bool(NAME_OF_THE_LOG.match(lines[0]) or FAILURE.search(" ".join(lines)))


def _plain(page: Markdown, nodes: list[LogHeading]) -> list[LoggedDeadEnd]:
    """A heading over prose is an entry; one over nothing but a list is a category."""
    found, lists = [], list[LoggedDeadEnd]()
    for node in (node for node in nodes if node.is_leaf and not node.is_about_the_log()):
        entry = _entry(page, node)
        paragraphs = page.paragraphs(entry.start + 1, entry.end)
        rows = _listed(page, entry.start + 1, entry.end, entry.title)
        is_list = bool(rows) and all(row.fields for row in rows) and not paragraphs
        if is_list and not _is_labelled(page, entry):
            lists += rows
        elif (paragraphs and not says_nothing(paragraphs[0])) or rows:
            entry.fields.setdefault("why", paragraphs[:1])
            found.append(entry)
    # Beside a category that is named for failures, the other headings are about other things.
    failures = [row for row in lists if FAILURE.search(fold(row.group))]
    top_end = nodes[0].section.start if nodes else len(page.lines)
    return failures or found + lists or _listed(page, 0, top_end, "") or _dated_lines(page)


def _dated_lines(page: Markdown) -> list[LoggedDeadEnd]:
    """A log with no markup at all: `DATE | what | why`."""
    matches = ((number, _DATED_LINE.match(line)) for number, line in page.prose())
    return [
        LoggedDeadEnd(match[2], number, number + 1, {"date": [match[1]], "why": [match[3]]})
        for number, match in matches
        if match
    ]


def _listed(page: Markdown, start: int, end: int, group: str) -> list[LoggedDeadEnd]:
    rows = (_row(page, bullet, group) for bullet in page.bullets(start, end))
    return [row for row in rows if not says_nothing(row.title)]


def _row(page: Markdown, bullet: Bullet, group: str) -> LoggedDeadEnd:
    fields = read_fields(page, LABELS, bullet.start + 1, bullet.end)
    dated = re.match(r"\W{0,3}(\d{4}-\d\d-\d\d)[\]):*\s—–-]*", bullet.text)
    title = bullet.text[dated.end() if dated else 0 :]
    if match := _POINT_AND_REASON.fullmatch(title):
        title, reason = (match[1] or match[3]).rstrip(":."), match[2] or match[4]
        if reason:
            fields.setdefault("why", [reason])
    if dated:
        fields["date"] = [dated[1]]
    return LoggedDeadEnd(title, bullet.start, bullet.end, fields, group)


def _runs_in(page: Markdown, start: int, end: int, is_titled: bool) -> list[LoggedDeadEnd]:
    """The runs that give a reason. Under a title, several tries are parts of one entry."""
    for opener in (_summary, _bold_line, *(() if is_titled else (_tried,))):
        runs = [run for run in _runs(page, start, end, opener) if _gives_a_reason(run)]
        if not is_titled and runs:
            return runs
        if runs[1:] and not read_fields(page, LABELS, start, runs[0].start):
            return runs
    return []


def _gives_a_reason(run: LoggedDeadEnd) -> bool:
    return bool(run.fields.get("why") or run.fields.get("result"))


def _runs(
    page: Markdown, start: int, end: int, opener: Callable[[str], str]
) -> Iterator[LoggedDeadEnd]:
    titles = {number: title for number, line in page.prose(start, end) if (title := opener(line))}
    for first, last in zip(titles, [*list(titles)[1:], end], strict=False):
        closed = (n for n, line in page.prose(first, last) if line.strip() == "</details>")
        until = page.content_end(first, next(closed, last))
        yield LoggedDeadEnd(
            titles[first], first, until, read_fields(page, LABELS, first + 1, until)
        )


def _summary(line: str) -> str:
    match = _SUMMARY.search(line)
    return _TAG.sub("", match[1]).strip() if match else ""


def _bold_line(line: str) -> str:
    match = _BOLD_LINE.fullmatch(line)
    if not match or match[1].endswith(":") or LABELS.name_of(match[1]):
        return ""
    return " ".join(filter(None, match.groups()))


def _tried(line: str) -> str:
    label = split_label(line.removeprefix("- "))
    return label[1] if label and LABELS.name_of(label[0]) == "tried" else ""
