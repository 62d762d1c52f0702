"""Frontmatter as a few compact lines. It is read as text, so unknown keys and remarks stay."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.ui.pages.page import Line, as_written, packed, shaded
from strata_tui.ui.styles import joined

_ENTRY = regex(r"([^\s:#-][^:]*):(?: +(.*))?")
_WRAPPED = regex(r"""(?:"([^"]*)"|'([^']*)'|\[([^\[\]]+)\]|[|>][+-]?)""")


class _Property(Struct):
    indent: int
    key: str
    value: str


def property_lines(lines: Sequence[str], first: int, width: int, is_exact: bool) -> Iterator[Line]:
    """What stands between the two rules. `is_exact` keeps its lines, to be pointed at."""
    if is_exact:
        rows = [Line(as_written(line), number=at) for at, line in enumerate(lines, first)]
    else:
        facts = (
            joined((f"{each.key}: " * bool(each.key), "keyword"), as_written(each.value))
            for each in _properties(lines)
        )
        rows = [Line(row, number=first - 1) for row in packed(facts, width - 2)]
    for row in rows:
        yield shaded(Line(joined(" ", row.text), 1, number=row.number), "panel")


def _properties(lines: Sequence[str]) -> list[_Property]:
    found: list[_Property] = []
    for line in lines:
        said, indent = line.strip(), len(line) - len(line.lstrip())
        last, entry = found[-1] if found else None, _ENTRY.fullmatch(said)
        is_inside = last is not None and indent > last.indent
        if last and said.startswith("- "):
            last.value += ", " * bool(last.value) + _bare(said[2:])
        elif last and is_inside and (last.value or not entry):
            last.value = f"{last.value} {said}".strip()
        elif entry and last and is_inside:
            # A key that only holds others is named once, before the first of them.
            found[-1] = _Property(indent, f"{last.key}.{entry[1]}", _bare(entry[2] or ""))
        elif entry:
            found.append(_Property(indent, entry[1], _bare(entry[2] or "")))
        elif said:
            found.append(_Property(indent, "", said))
    return found


def _bare(value: str) -> str:
    """Without its quotes or brackets."""
    wrapped = _WRAPPED.fullmatch(value)
    return "".join(filter(None, wrapped.groups())) if wrapped else value
