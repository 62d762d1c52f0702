"""The headings of a free-form log: which may be entries, and which are fields or about the log."""

from __future__ import annotations

from msgspec import Struct

from strata_tui.documents.fields import Fields, read_fields, split_label
from strata_tui.documents.markdown import Markdown, Section, without_bullet
from strata_tui.documents.regex import regex
from strata_tui.documents.text import fold
from strata_tui.systems.handmade.vocabulary import (
    ABOUT_THE_LOG,
    FAILURE,
    SAYS_WHAT_WORKS,
    SHOWS_THE_FORMAT,
    LooseLabels,
)

LABELS = LooseLabels()
REASONS = ("why", "result", "retry_when", "lesson")
NAME_OF_THE_LOG = regex(r"(?:known |the )?(?:dead ?ends?|failed approaches)(?: log)?$")
TEMPLATE = regex(r"<[^<>]+>$|^\[[^\[\]]+\]$|YYYY")
_SHAPE = regex(r"(\D{0,12}?)(\d{1,9})")


class LogHeading(Struct):
    """A heading that is no label. `own_end` is where its first such child begins."""

    section: Section
    parent: LogHeading | None
    own_end: int
    is_leaf: bool = True

    def is_about_the_log(self) -> bool:
        title = self.section.title
        is_own = ABOUT_THE_LOG.match(fold(title).lstrip("0123456789 ")) or TEMPLATE.search(title)
        return bool(is_own) or bool(self.parent and self.parent.is_about_the_log())


def outline_of(page: Markdown) -> list[LogHeading]:
    """The headings below the title. `### Why it failed` under an entry is one of its fields."""
    sections = page.sections()
    if sections and (
        all(other.level > sections[0].level for other in sections[1:])
        or NAME_OF_THE_LOG.match(fold(sections[0].title))
    ):
        has_only_fields = all(LABELS.name_of(other.title) for other in sections[1:])
        is_entry = sections[0].level > 1 and has_only_fields
        sections = sections if is_entry else sections[1:]
    nodes: list[LogHeading] = []
    for section in sections:
        parent = nodes[-1] if nodes else None
        while parent and parent.section.end <= section.start:
            parent = parent.parent
        if parent and parent.is_leaf and _is_field_of(page, parent, section):
            continue
        if parent and parent.is_leaf:
            parent.is_leaf, parent.own_end = False, section.start
        nodes.append(LogHeading(section, parent, section.end))
    _free_appended(page, nodes)
    return nodes


def _free_appended(page: Markdown, nodes: list[LogHeading]) -> None:
    """People add entries at the end of the file, which may be under "Conclusions".

    Such a section ends at its first heading that is written like an entry.
    """
    styles: set[frozenset[str]] = set()
    ended: set[int] = set()
    last: LogHeading | None = None
    for node in nodes:
        if (parent := node.parent) and parent.is_about_the_log():
            if parent.section.start not in ended and not _is_entry_under(
                page, node, parent, styles, last
            ):
                continue
            ended.add(parent.section.start)
            node.parent = None
        if node.is_leaf and not node.is_about_the_log():
            styles.add(reason_labels(page, node.section.start + 1, node.own_end))
            last = node


def _is_entry_under(
    page: Markdown,
    node: LogHeading,
    parent: LogHeading,
    styles: set[frozenset[str]],
    last: LogHeading | None,
) -> bool:
    if TEMPLATE.search(node.section.title) or fold(node.section.title).startswith("example"):
        return False
    about = fold(parent.section.title)
    labels = reason_labels(page, node.section.start + 1, node.section.end)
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


def reason_labels(page: Markdown, start: int, end: int) -> frozenset[str]:
    """How an entry spells the labels of its reasons."""
    texts = (without_bullet(line) for _, line in page.prose(start, end))
    labels = [label[0] for text in texts if (label := split_label(text.strip()))]
    labels += [title for _, _, title in page.headings(start, end)]
    return frozenset(fold(label) for label in labels if LABELS.name_of(label) in REASONS)


def _is_next(last: LogHeading, node: LogHeading) -> bool:
    before, now = _SHAPE.match(last.section.title), _SHAPE.match(node.section.title)
    return bool(before and now and (before[1], int(before[2]) + 1) == (now[1], int(now[2])))


def _is_field_of(page: Markdown, parent: LogHeading, section: Section) -> bool:
    """Beside a sub-heading that is a label, one that gives no reason of its own is a field too."""
    if LABELS.name_of(section.title):
        return True
    inner = page.headings(parent.section.start + 1, parent.section.end)
    labels = {LABELS.name_of(title) for _, level, title in inner if level == section.level}
    own = read_fields(page, LABELS, section.start + 1, section.end)
    return not labels.isdisjoint(("why", "result", "tried")) and not has_reason(own)


def has_reason(fields: Fields) -> bool:
    return any(fields.get(name) for name in REASONS)


def likeness(node: LogHeading) -> tuple[int, bool]:
    return node.section.level, bool(_SHAPE.match(node.section.title))
