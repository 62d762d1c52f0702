"""The page of an audit finding: what is wrong, the evidence, the fixes, and the file."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from rich.cells import chop_cells, set_cell_size

from strata_tui.audit.finding import Finding, Fix
from strata_tui.documents.text import visible
from strata_tui.errors import UnreadableError
from strata_tui.host.files import read_document, text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.scan import mask_secrets
from strata_tui.ui.look import joined, plain
from strata_tui.ui.pages.page import Line, Page, blank, heading, labelled, prose

_LINES_AROUND = 4
_MOST_EVIDENCE = 300


def finding_page(workspace: Workspace, finding: Finding, chosen: Fix | None) -> Page:
    """`chosen` is the fix that a tick would apply."""

    def lines(width: int) -> Iterator[Line]:
        yield from prose(finding.message, "bold")
        yield blank()
        where = labelled("Where", plain(f"{workspace.label(finding.path)}:{finding.line}", "link"))
        where.target = finding.path
        yield where
        for fix in finding.fixes:
            remark = " (safe)" * fix.safe
            yield labelled("Fix" if fix is chosen else "Or", joined(fix.label, (remark, "muted")))
        for path in finding.related:
            related = labelled("Related", plain(workspace.label(path), "link"))
            related.target = path
            yield related
        if finding.evidence:
            yield from heading("Evidence")
            for line in finding.evidence[:_MOST_EVIDENCE]:
                yield from prose(mask_secrets(line))
        if finding.check == "duplicate" and finding.related:
            yield from _side_by_side(finding.path, finding.related[0], width)
        elif finding.path.suffix != ".jsonl":
            yield from _excerpt(finding)

    title = f"{finding.check} · {finding.severity}"
    return Page(finding.id, title, lines, path=finding.path, path_line=finding.line)


def _side_by_side(left: Path, right: Path, width: int) -> Iterator[Line]:
    """Two copies in two columns, with the lines that differ marked."""
    room = max((width - 3) // 2, 8)

    def cell(text: str, style: str) -> tuple[str, str]:
        return set_cell_size(text, room), style

    old, new = (
        visible(mask_secrets(text_or_nothing(p))).expandtabs(4).split("\n")[:_MOST_EVIDENCE]
        for p in (left, right)
    )
    yield blank()
    yield Line(
        joined(cell(visible(left.name), "heading"), "   ", cell(visible(right.name), "heading"))
    )
    for tag, a, a_end, b, b_end in SequenceMatcher(None, old, new).get_opcodes():
        style, gutter = (
            ("", (" │ ", "muted")) if tag == "equal" else ("warning", (" ≠ ", "warning"))
        )
        for ours, theirs in zip_longest(old[a:a_end], new[b:b_end], fillvalue=""):
            for pair in zip_longest(
                chop_cells(ours or " ", room), chop_cells(theirs or " ", room), fillvalue=""
            ):
                yield Line(joined(cell(pair[0], style), gutter, cell(pair[1], style)))


def _excerpt(finding: Finding) -> Iterator[Line]:
    try:
        document = read_document(finding.path)
    except UnreadableError:
        return
    if document is None:
        return
    first = max(finding.line - _LINES_AROUND, 1)
    around = document.text.split("\n")[first - 1 : first + 2 * _LINES_AROUND]
    yield from heading(finding.path.name)
    for number, line in enumerate(mask_secrets("\n".join(around)).split("\n"), first):
        is_it = number == finding.line
        gutter = (f"{number:>4}{'▸' if is_it else ' '}", "accent" if is_it else "muted")
        yield Line(joined(gutter, (line[:400], "" if is_it else "muted")), 5)
