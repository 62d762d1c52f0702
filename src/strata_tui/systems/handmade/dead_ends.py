"""Telling the entries of a free-form log from its categories, rules and conclusions.

A heading, a table row or a run of labels that gives a reason is an entry. Only where none does,
and the file says that it lists failures, do plain headings or list rows count.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct

from strata_tui.documents.dates import find_date
from strata_tui.documents.fields import Fields, read_fields, says_nothing, split_label
from strata_tui.documents.markdown import BULLET, Bullet, Markdown, Section, tables
from strata_tui.documents.regex import regex
from strata_tui.documents.text import fold, without_emphasis
from strata_tui.systems.handmade.vocabulary import (
    ABOUT_THE_LOG,
    FAILURE,
    SAYS_WHAT_WORKS,
    SHOWS_THE_FORMAT,
    LooseLabels,
)

_LABELS = LooseLabels()
_REASONS = ("why", "result", "retry_when", "lesson")
_NAME_OF_THE_LOG = regex(r"(?:known |the )?(?:dead ?ends?|failed approaches)(?: log)?$")
_TEMPLATE = regex(r"<[^<>]+>$|^\[[^\[\]]+\]$|YYYY")
_POINT_AND_REASON = regex(r"\*\*(.+?)\*\*[\s:.—–-]*(.*)|(.+?)(?:\s[—–]\s|\s-\s|:\s)(.+)")
_DATED_LINE = regex(r"(\d{4}-\d\d-\d\d)\s?[|:—–-]\s(.+?)\s[|—–-]\s(.+)")
_SHAPE = regex(r"(\D{0,12}?)(\d{1,9})")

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


class _Node(Struct):
    """A heading that is no label. `own_end` is where its first such child begins."""

    section: Section
    parent: _Node | None
    own_end: int
    is_leaf: bool = True

    def is_about_the_log(self) -> bool:
        title = self.section.title
        is_own = ABOUT_THE_LOG.match(fold(title).lstrip("0123456789 ")) or _TEMPLATE.search(title)
        return bool(is_own) or bool(self.parent and self.parent.is_about_the_log())


def find_dead_ends(page: Markdown) -> list[LoggedDeadEnd]:
    """The entries, in file order."""
    nodes = _outline(page)
    rows = list(_table_rows(page, nodes))
    runs = list(_unheaded(page, nodes))
    headed = runs + [
        entry
        for entry in _headed(page, nodes)
        if (_has_reason(entry.fields) or not _holds(entry, rows)) and not _holds(entry, runs)
    ]
    found = headed + [r for r in rows if not any(e.start < r.start < e.end for e in headed)]
    if not found and _lists_failures(page, nodes):
        found = _plain(page, nodes)
    return sorted(found, key=lambda entry: entry.start)


def _holds(entry: LoggedDeadEnd, others: list[LoggedDeadEnd]) -> bool:
    return any(entry.start < other.start < entry.end for other in others)


def _unheaded(page: Markdown, nodes: list[_Node]) -> Iterator[LoggedDeadEnd]:
    """Several entries under one heading, or those of a log without any."""
    spans = [(n.section.start + 1, n.own_end, n.section.title) for n in nodes]
    left_out = {n.section.start + 1 for n in nodes if n.is_about_the_log()}
    for start, end, title in spans or [(0, len(page.lines), "")]:
        day = find_date(title)
        is_titled = bool(fold(title[: day.start] + title[day.end :]))
        if start in left_out:
            yield from _appended_runs(page, start, end, title)
            continue
        runs = runs_in(page, start, end, is_titled)
        # One entry under a day's heading is that heading's.
        if runs[1:] or not title:
            yield from (LoggedDeadEnd(*run, title) for run in runs)


def _appended_runs(page: Markdown, start: int, end: int, title: str) -> Iterator[LoggedDeadEnd]:
    """Under a heading about the log, only a label that speaks of failure makes an entry."""
    if not (SHOWS_THE_FORMAT.search(fold(title)) or _TEMPLATE.search(title)):
        for run in runs_in(page, start, end, is_titled=False):
            if any(map(FAILURE.search, _reason_labels(page, run.start + 1, run.end))):
                yield LoggedDeadEnd(*run)


def _outline(page: Markdown) -> list[_Node]:
    """The headings below the title. `### Why it failed` under an entry is one of its fields."""
    sections = page.sections()
    if sections and (
        all(other.level > sections[0].level for other in sections[1:])
        or _NAME_OF_THE_LOG.match(fold(sections[0].title))
    ):
        has_only_fields = all(_LABELS.name_of(other.title) for other in sections[1:])
        is_entry = sections[0].level > 1 and has_only_fields
        sections = sections if is_entry else sections[1:]
    nodes: list[_Node] = []
    for section in sections:
        parent = nodes[-1] if nodes else None
        while parent and parent.section.end <= section.start:
            parent = parent.parent
        if parent and parent.is_leaf and _is_field_of(page, parent, section):
            continue
        if parent and parent.is_leaf:
            parent.is_leaf, parent.own_end = False, section.start
        nodes.append(_Node(section, parent, section.end))
    _free_appended(page, nodes)
    return nodes


def _free_appended(page: Markdown, nodes: list[_Node]) -> None:
    """People add entries at the end of the file, which may be under "Conclusions".

    Such a section ends at its first heading that is written like an entry.
    """
    styles: set[frozenset[str]] = set()
    ended: set[int] = set()
    last: _Node | None = None
    for node in nodes:
        if (parent := node.parent) and parent.is_about_the_log():
            if parent.section.start not in ended and not _is_entry_under(
                page, node, parent, styles, last
            ):
                continue
            ended.add(parent.section.start)
            node.parent = None
        if node.is_leaf and not node.is_about_the_log():
            styles.add(_reason_labels(page, node.section.start + 1, node.own_end))
            last = node


def _is_entry_under(
    page: Markdown, node: _Node, parent: _Node, styles: set[frozenset[str]], last: _Node | None
) -> bool:
    if _TEMPLATE.search(node.section.title) or fold(node.section.title).startswith("example"):
        return False
    about, labels = (
        fold(parent.section.title),
        _reason_labels(page, node.section.start + 1, node.section.end),
    )
    if SHOWS_THE_FORMAT.search(about) and node.section.start == parent.own_end:
        # The first heading is the sample, unless a fence or a comment has shown one.
        above = page.lines[parent.section.start : parent.own_end]
        if not any(line.lstrip().startswith(("```", "~~~", "<!--")) for line in above):
            return False
    if any(map(FAILURE.search, labels)):
        return True
    if SAYS_WHAT_WORKS.search(about):
        return False
    return bool(labels and labels in styles) or bool(last and _is_next(last, node))


def _reason_labels(page: Markdown, start: int, end: int) -> frozenset[str]:
    """How an entry spells the labels of its reasons."""
    texts = (row[3] if (row := BULLET.match(line)) else line for _, line in page.prose(start, end))
    labels = [label[0] for text in texts if (label := split_label(text.strip()))]
    labels += [title for _, _, title in page.headings(start, end)]
    return frozenset(fold(label) for label in labels if _LABELS.name_of(label) in _REASONS)


def _is_next(last: _Node, node: _Node) -> bool:
    before, now = _SHAPE.match(last.section.title), _SHAPE.match(node.section.title)
    return bool(before and now and (before[1], int(before[2]) + 1) == (now[1], int(now[2])))


def _is_field_of(page: Markdown, parent: _Node, section: Section) -> bool:
    """Beside a sub-heading that is a label, one that gives no reason of its own is a field too."""
    if _LABELS.name_of(section.title):
        return True
    inner = page.headings(parent.section.start + 1, parent.section.end)
    labels = {_LABELS.name_of(title) for _, level, title in inner if level == section.level}
    own = read_fields(page, _LABELS, section.start + 1, section.end)
    return not labels.isdisjoint(("why", "result", "tried")) and not _has_reason(own)


def _has_reason(fields: Fields) -> bool:
    return any(fields.get(name) for name in _REASONS)


def _entry(page: Markdown, node: _Node) -> LoggedDeadEnd:
    start, end = node.section.start, page.content_end(node.section.start, node.own_end)
    group = node.parent.section.title if node.parent else ""
    return LoggedDeadEnd(
        node.section.title, start, end, read_fields(page, _LABELS, start + 1, end), group
    )


def _headed(page: Markdown, nodes: list[_Node]) -> list[LoggedDeadEnd]:
    """Those with a reason, and their like: leaves of the same level and numbering."""
    entries = [(node, _entry(page, node)) for node in nodes if not node.is_about_the_log()]
    reasoned = [
        n for n, entry in entries if _has_reason(entry.fields) and _is_labelled(page, entry)
    ]
    likes = {_likeness(node) for node in reasoned}
    sure = {node.section.start for node in reasoned}
    found: list[LoggedDeadEnd] = []
    for node, entry in entries:
        is_part_of_one = node.parent is not None and node.parent.section.start in sure
        is_like = node.is_leaf and _likeness(node) in likes and not is_part_of_one
        if entry.start in sure or (is_like and entry.end > entry.start + 1):
            found.append(entry)
    return found


def _is_labelled(page: Markdown, entry: LoggedDeadEnd) -> bool:
    """A label nested in a list row is that row's, not the heading's."""
    lines = (line for _, line in page.prose(entry.start + 1, entry.end) if line[:2].strip())
    return bool(read_fields(Markdown("\n".join(lines)), _LABELS))


def _likeness(node: _Node) -> tuple[int, bool]:
    return node.section.level, bool(_SHAPE.match(node.section.title))


def _table_rows(page: Markdown, nodes: list[_Node]) -> Iterator[LoggedDeadEnd]:
    for table in tables(page):
        names = [_LABELS.name_of(cell) for cell in table.header]
        if "why" not in names and not ("tried" in names and set(names) & set(_REASONS)):
            continue
        unnamed = (n for n, cell in enumerate(table.header) if not names[n] and len(cell) > 2)
        column = names.index("tried") if "tried" in names else next(unnamed, 0)
        for number, cells in table.rows.items():
            fields: Fields = {}
            for name, cell in zip(names, cells, strict=False):
                if name and name != "tried" and not says_nothing(cell):
                    fields.setdefault(name, []).append(cell)
            title = without_emphasis("".join(cells[column : column + 1]))
            if not says_nothing(title) and not _TEMPLATE.search(title):
                # The other cells often hold the day, under any name.
                fields.setdefault("date", cells[:column])
                yield LoggedDeadEnd(title, number, number + 1, fields, _group_at(nodes, number))


def _group_at(nodes: list[_Node], line: int) -> str:
    return next((n.section.title for n in reversed(nodes) if n.section.start < line), "")


def _lists_failures(page: Markdown, nodes: list[_Node]) -> bool:
    """A report on a site's dead links has the same file name."""
    opening = page.prose(0, nodes[0].section.start if nodes else None)
    lines = [fold(line) for _, line in opening if line.strip()][:6]
    return not lines or bool(_NAME_OF_THE_LOG.match(lines[0]) or FAILURE.search(" ".join(lines)))


def _plain(page: Markdown, nodes: list[_Node]) -> list[LoggedDeadEnd]:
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
    fields = read_fields(page, _LABELS, bullet.start + 1, bullet.end)
    dated = re.match(r"\W{0,3}(\d{4}-\d\d-\d\d)[\]):*\s—–-]*", bullet.text)
    title = bullet.text[dated.end() if dated else 0 :]
    if match := _POINT_AND_REASON.fullmatch(title):
        title, reason = (match[1] or match[3]).rstrip(":."), match[2] or match[4]
        if reason:
            fields.setdefault("why", [reason])
    if dated:
        fields["date"] = [dated[1]]
    return LoggedDeadEnd(title, bullet.start, bullet.end, fields, group)


class Run(NamedTuple):
    """An entry on lines `start` to `end`."""

    title: str
    start: int
    end: int
    fields: Fields


def runs_in(page: Markdown, start: int, end: int, is_titled: bool) -> list[Run]:
    """The runs that give a reason. Under a title, several tries are parts of one entry."""
    for opener in (_summary, _bold_line, *(() if is_titled else (_tried,))):
        runs = [run for run in _runs(page, start, end, opener) if _gives_a_reason(run)]
        if not is_titled and runs:
            return runs
        if runs[1:] and not read_fields(page, _LABELS, start, runs[0].start):
            return runs
    return []


def _gives_a_reason(run: Run) -> bool:
    return bool(run.fields.get("why") or run.fields.get("result"))


def _runs(page: Markdown, start: int, end: int, opener: Callable[[str], str]) -> Iterator[Run]:
    titles = {number: title for number, line in page.prose(start, end) if (title := opener(line))}
    for first, last in zip(titles, [*list(titles)[1:], end], strict=False):
        closed = (n for n, line in page.prose(first, last) if line.strip() == "</details>")
        until = page.content_end(first, next(closed, last))
        yield Run(titles[first], first, until, read_fields(page, _LABELS, first + 1, until))


def _summary(line: str) -> str:
    match = _SUMMARY.search(line)
    return _TAG.sub("", match[1]).strip() if match else ""


def _bold_line(line: str) -> str:
    match = _BOLD_LINE.fullmatch(line)
    if not match or match[1].endswith(":") or _LABELS.name_of(match[1]):
        return ""
    return " ".join(filter(None, match.groups()))


def _tried(line: str) -> str:
    label = split_label(line.removeprefix("- "))
    return label[1] if label and _LABELS.name_of(label[0]) == "tried" else ""
