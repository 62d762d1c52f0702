"""Markdown tables, by line number."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex

_RULER = regex(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_BAR = regex(r"(?<!\\)\|")


class Table(Struct, frozen=True):
    """The header's cells, and each row's by its line."""

    header: list[str]
    rows: dict[int, list[str]]


def tables(page: Markdown) -> Iterator[Table]:
    """The tables in a page's prose."""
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
