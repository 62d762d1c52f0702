"""`merge-conflict`: git's markers, left in a file that is kept in step between machines."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import count
from strata_tui.host.files import text_or_nothing

_MARKER = regex(r"([<|>])\1{6}(?: |$)|(=)={6}$")
_MOST_LINES_SHOWN = 40


class _Conflict(NamedTuple):
    """The lines of its markers. Without a common ancestor's part, `base` is `middle`."""

    start: int
    base: int
    middle: int
    end: int


def merge_conflicts(context: AuditContext) -> Iterator[Finding]:
    """One finding for each file. Markers inside a block of code are an example."""
    for path, item in context.files.items():
        if not context.summaries[path].has_conflict_marker:
            continue
        page = Markdown(text_or_nothing(path))
        if found := _conflicts(page):
            yield Finding(
                "merge-conflict",
                Severity.ERROR,
                path,
                found[0].start + 1,
                count(len(found), "unresolved merge conflict"),
                (rewriting(context.loader, item, "keep both sides", _with_both_sides),),
                evidence=tuple(page.lines[found[0].start : found[0].end + 1][:_MOST_LINES_SHOWN]),
            )


def _conflicts(page: Markdown) -> list[_Conflict]:
    found, at = [], dict[str, int]()
    for number, line in enumerate(page.lines):
        if not (match := _MARKER.match(line)):
            continue
        sign = match[1] or match[2]
        if sign == "<":
            at = {sign: number} if page.is_prose[number] else {}
        elif sign == ">" and "=" in at:
            found.append(_Conflict(at["<"], at.get("|", at["="]), at["="], number))
            at = {}
        elif at and "=" not in at:
            at.setdefault(sign, number)
    return found


def _with_both_sides(text: str) -> str:
    page = Markdown(text)
    lines = page.lines
    for start, base, middle, end in reversed(_conflicts(page)):
        lines[start : end + 1] = [*lines[start + 1 : base], *lines[middle + 1 : end]]
    return "\n".join(lines)
