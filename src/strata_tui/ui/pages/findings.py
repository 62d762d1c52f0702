"""The page of an audit finding: what is wrong, the evidence, the fixes, and the file."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from msgspec.structs import replace
from rich.text import Text

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import clip
from strata_tui.errors import UnreadableError
from strata_tui.host.files import read_document, text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.scan.spans import REDACTED
from strata_tui.ui.pages.changed_words import Spans, changed_words
from strata_tui.ui.pages.page import (
    Line,
    Page,
    as_written,
    behind,
    blank,
    callout,
    heading,
    labelled,
    prose,
    rows_of,
    shaded,
)
from strata_tui.ui.styles import DOTS, joined, plain, short_path, spelled_out, veiled

_LINES_AROUND = 4
_MOST_EVIDENCE = 300
_LABEL_WIDTH = 9
_LONGEST_LINE = 400
# In lines.
_LONGEST_KEY = 100
# Each severity's mark and ink.
SEVERITIES = {
    Severity.ERROR: ("✗", "error"),
    Severity.WARNING: ("!", "warning"),
    Severity.INFO: ("i", "link"),
}


def severity_name(severity: Severity) -> str:
    """A severity as the screens call it."""
    return "hint" if severity is Severity.INFO else severity


def finding_page(
    workspace: Workspace, finding: Finding, chosen: Fix | None, is_short: bool = False
) -> Page:
    """`chosen` is the fix that a tick would apply. If `is_short`, the evidence comes first."""

    ink = SEVERITIES[finding.severity][1]

    def place(label: str, path: Path, line: str, width: int) -> Line:
        name = short_path(workspace.label(path) + line, width - _LABEL_WIDTH)
        return replace(labelled(label, plain(name, "link"), _LABEL_WIDTH), target=path)

    def told(width: int) -> Iterator[Line]:
        yield from callout("", prose(finding.message, "bold"), ink)
        yield blank()
        yield place("Where", finding.path, f":{finding.line}" * (finding.line > 1), width)
        for fix in finding.fixes:
            said = joined((fix.label, "good" * (fix is chosen)), (" (safe)" * fix.safe, "muted"))
            yield labelled("Fix" if fix is chosen else "Or", said, _LABEL_WIDTH)
        yield from (place("Related", path, "", width) for path in finding.related)

    def shown(width: int) -> Iterator[Line]:
        if finding.evidence:
            yield from heading("Evidence", "caption")
            for line in finding.evidence[:_MOST_EVIDENCE]:
                # The audit has masked a secret that is still in the file.
                said = veiled(line).replace(REDACTED, DOTS)
                quoted = behind(joined(" "), joined(" "), prose(said))
                yield from (shaded(each, "panel") for each in quoted)
        if finding.check == "duplicate" and finding.related:
            yield from _side_by_side(finding.path, finding.related[0], width)
        elif finding.path.suffix != ".jsonl":
            yield from _excerpt(finding, 0 if is_short else _LINES_AROUND)

    def lines(width: int) -> Iterator[Line]:
        if is_short and (proof := list(shown(width))[1:]):
            return chain(proof, [blank()], told(width))
        return chain(told(width), shown(width))

    badge = severity_name(finding.severity).capitalize(), ink
    return Page(
        finding.id, finding.check, lines, path=finding.path, path_line=finding.line, badge=badge
    )


def _side_by_side(left: Path, right: Path, width: int) -> Iterator[Line]:
    """Two copies in two columns, with the lines and the words that differ marked."""
    room = max((width - 3) // 2, 8)

    def cells(text: Text | None) -> list[Text]:
        return [] if text is None else rows_of(text, room)

    def row(ours: Text | None, gutter: tuple[str, str], theirs: Text | None) -> Iterator[Line]:
        for first, second in zip_longest(cells(ours), cells(theirs), fillvalue=Text()):
            yield Line(joined(first, " " * (room - first.cell_len), gutter, second))

    old, new = (
        spelled_out(veiled(text_or_nothing(p))).expandtabs(4).split("\n")[:_MOST_EVIDENCE]
        for p in (left, right)
    )
    yield blank()
    yield from row(plain(left.name, "heading"), ("   ", ""), plain(right.name, "heading"))
    for tag, a, a_end, b, b_end in SequenceMatcher(None, old, new).get_opcodes():
        sides = old[a:a_end], new[b:b_end]
        gone, come = changed_words(*sides)
        gutter = (" │ ", "rule") if tag == "equal" else (" ≠ ", "warning")
        for ours, theirs in zip_longest(
            map(partial(_marked, "removed.word"), sides[0], gone),
            map(partial(_marked, "added.word"), sides[1], come),
        ):
            yield from row(ours, gutter, theirs)


def _marked(style: str, line: str, spans: Spans) -> Text:
    text = as_written(line)
    for span in spans:
        text.stylize(style, *span)
    return text


def _excerpt(finding: Finding, before: int) -> Iterator[Line]:
    try:
        document = read_document(finding.path)
    except UnreadableError:
        return
    if document is None:
        return
    first, lines = (
        max(finding.line - before, 1),
        document.text.removesuffix("\n").split("\n"),
    )
    # A private key is known only by its first line, which may stand above those on show.
    start = max(first - 1 - _LONGEST_KEY, 0)
    masked = veiled("\n".join(lines[start : first + 2 * _LINES_AROUND + _LONGEST_KEY])).split("\n")
    around = masked[first - 1 - start :][: 2 * _LINES_AROUND + 1]
    yield from heading(finding.path.name, "caption")
    for number, line in enumerate(around, first):
        is_it = number == finding.line
        gutter = (f"{number:>4}{'▸' if is_it else ' '} ", "accent" if is_it else "muted")
        said = Line(
            joined(gutter, (clip(line, _LONGEST_LINE), "" if is_it else "muted")), 6, number=number
        )
        yield shaded(said, "cursor" if is_it else "panel")
