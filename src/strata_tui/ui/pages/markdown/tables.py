"""A table as a grid, or row by row where its words would not fit in one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct
from rich.cells import cell_len
from rich.text import Text

from strata_tui.ui.pages.page import Line, rows_of, shaded
from strata_tui.ui.styles import joined

_JOINT = " │ "
# A column of prose that is narrower than this reads worse than no grid.
_NARROWEST_PROSE = 14


class TableRow(Struct):
    """`number` is its line in the file."""

    number: int
    cells: list[Text] = []


def table_lines(rows: Sequence[TableRow], aligns: Sequence[str], width: int) -> Iterator[Line]:
    """The first row is the header."""
    columns = list(zip(*(row.cells for row in rows), strict=True))
    widths = _widths(columns, width - len(_JOINT) * (len(columns) - 1) - 2)
    return _grid(rows, widths, aligns) if widths else _records(rows, width)


def _widths(columns: Sequence[Sequence[Text]], room: int) -> list[int] | None:
    """No word is ever broken. What is left goes to the columns with most to say."""
    wanted = [max(1, *(cell.cell_len for cell in column)) for column in columns]
    longest = (
        max((cell_len(word) for cell in column for word in cell.plain.split()), default=1)
        for column in columns
    )
    widths = [max(word, min(w, _NARROWEST_PROSE)) for word, w in zip(longest, wanted, strict=True)]
    if sum(widths) > room:
        return None
    for _ in range(min(room, sum(wanted)) - sum(widths)):
        short = (n for n in range(len(widths)) if widths[n] < wanted[n])
        widths[max(short, key=lambda n: wanted[n] ** 0.5 / widths[n])] += 1
    return widths


def _grid(rows: Sequence[TableRow], widths: Sequence[int], aligns: Sequence[str]) -> Iterator[Line]:
    is_wrapped = any(c.cell_len > w for row in rows for c, w in zip(row.cells, widths, strict=True))
    joint = joined((_JOINT, "rule"))
    for at, row in enumerate(rows):
        cells = (rows_of(cell, width) for cell, width in zip(row.cells, widths, strict=True))
        for parts in zip_longest(*cells):
            text = joined(" ", joint.join(map(_aligned, parts, widths, aligns)), " ")
            # Stripes tell where a row of several lines ends.
            text.stylize_before("caption" if not at else "panel" * (is_wrapped and not at % 2))
            yield Line(text, number=row.number)
        if not at:
            yield Line(joined(("┼".join("─" * (width + 2) for width in widths), "rule")))


def _aligned(part: Text | None, width: int, align: str) -> Text:
    text = Text() if part is None else part
    text.rstrip()
    spare = width - text.cell_len
    left = spare if align.endswith("right") else spare // 2 if align.endswith("center") else 0
    return joined(" " * left, text, " " * (spare - left))


def _records(rows: Sequence[TableRow], width: int) -> Iterator[Line]:
    header, *body = rows
    if not body:
        yield Line(joined((_JOINT, "rule")).join(header.cells), number=header.number)
    hang = min(max(cell.cell_len for cell in header.cells), width // 3) + 2
    for at, row in enumerate(body):
        for column, (name, cell) in enumerate(zip(header.cells, row.cells, strict=True)):
            label = joined(" ", name, " " * max(hang - name.cell_len - 1, 1))
            label.stylize_before("muted")
            cell.stylize_before("" if column else "bold")
            line = Line(joined(label, cell), min(len(label), hang), number=row.number)
            yield line if at % 2 else shaded(line, "panel")
