"""Entries of a log that have no heading: each runs from one opening line to the next."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from strata_tui.documents.fields import Fields, read_fields, split_label
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.systems.handmade.vocabulary import LooseLabels

_LABELS = LooseLabels()
_SUMMARY = regex(r"<summary>(.+)</summary>")
_TAG = regex(r"</?(?:b|i|em|strong|code|h\d)>")
_BOLD_LINE = regex(r"\*\*([^*]+)\*\*\s*(\([^()]*\))?\s*")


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
