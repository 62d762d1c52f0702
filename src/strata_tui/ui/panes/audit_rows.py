"""The audit table's rows: sorted, filtered, and folded where one check says much."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

from msgspec import Struct
from rich.cells import cell_len
from rich.text import Text

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import count, fold
from strata_tui.ui.pages.findings import SEVERITIES
from strata_tui.ui.styles import joined, pill, plain, spaced, tick
from strata_tui.ui.widgets.rows import Row

ORDERS = ("severity", "check", "file")
_FOLDS_FROM = 4
_MARKS_WIDTH, _MOST_LINES = 4, 4
# A finding's chosen fix, and whether it is ticked. Asked only of the rows on screen.
Look = Callable[[Finding], tuple[Fix | None, bool]]


class Group(Struct, frozen=True, dict=True):
    """Many findings of one check and severity, as one row."""

    findings: tuple[Finding, ...]

    @property
    def key(self) -> str:
        """Stays the same while its findings come and go."""
        return f"{self.findings[0].check} {self.findings[0].severity}"

    @cached_property
    def fixable(self) -> set[str]:
        """The ids of those that have a fix."""
        return {finding.id for finding in self.findings if finding.fix}

    @cached_property
    def files(self) -> int:
        return len({finding.path for finding in self.findings})


def arranged(findings: Sequence[Finding], order: str, wanted: str) -> list[Finding | Group]:
    """The rows' values, before any group is unfolded. `findings` come gravest first."""
    if words := fold(wanted).split():
        texts = (fold(f"{f.severity} {f.check} {f.file_name} {f.message}") for f in findings)
        findings = [
            f for f, text in zip(findings, texts, strict=True) if all(w in text for w in words)
        ]
    if order == "file":
        by_file = sorted(findings, key=lambda f: (f.path.name, f.path.parts, f.line))
        return [*by_file]
    kinds: dict[tuple[str, Severity], list[Finding]] = {}
    for finding in findings:
        kinds.setdefault((finding.check, finding.severity), []).append(finding)
    values: list[Finding | Group] = []
    for kind in sorted(kinds) if order == "check" else kinds:
        values += [Group(tuple(kinds[kind]))] if len(kinds[kind]) >= _FOLDS_FROM else kinds[kind]
    return values


def finding_rows(finding: Finding, indent: int, look: Look, width: int) -> Iterator[Row]:
    """The message, wrapped; and under it, quietly, its place and the fix that can be ticked."""
    hang = " " * (_MARKS_WIDTH + indent)
    first, *rest = _lines_of(finding.message, max(width - len(hang), 10))
    yield Row(finding.id, partial(_head, indent, finding, first), finding)
    yield from (Row("", partial(_further, hang, line), goes_on=True) for line in rest)
    where, fix = place_of(finding), finding.fix
    if fix and len(f"{hang}{where}  □ {fix.label}") > width:
        yield Row("", partial(_details, hang, where, finding, None), goes_on=True)
        where = ""
    yield Row("", partial(_details, hang, where, finding, look), goes_on=True)


def place_of(finding: Finding) -> str:
    """A file and its line. A transcript's whole name says nothing."""
    if finding.path.suffix == ".jsonl":
        return f"session {finding.path.stem[:8]}"
    return finding.file_name + f":{finding.line}" * (finding.line > 1)


def _lines_of(message: str, room: int) -> list[str]:
    """There can be thousands, and `textwrap` takes twenty times as long."""
    room = room if message.isascii() else max(room * len(message) // cell_len(message + " "), 1)
    lines = [message]
    while len(last := lines[-1]) > room and len(lines) < _MOST_LINES:
        cut = last.rfind(" ", 1, room + 1)
        cut = cut if cut > 0 else room
        lines[-1:] = last[:cut], last[cut:].lstrip()
    return lines


def _head(indent: int, finding: Finding, line: str, _: int) -> Text:
    return joined(" " * indent, pill(*SEVERITIES[finding.severity]), " ", plain(line))


def _further(hang: str, line: str, _: int) -> Text:
    return joined(hang, plain(line))


def _details(hang: str, where: str, finding: Finding, look: Look | None, _: int) -> Text:
    fix, is_ticked = look(finding) if look else (None, False)
    said = tick(is_ticked, plain(fix.label).plain) if fix else Text()
    return joined(hang, spaced(plain(where, "muted"), said, between="  "))


def group_row(group: Group, ticked: set[str], is_open: bool, width: int) -> Text:
    findings, fixable = group.findings, group.fixable
    fold = " ▾ " if is_open else " ▸ ", "accent"
    head = joined(_head(0, findings[0], "", 0), plain(findings[0].check, "bold"), fold)
    files = f" in {count(group.files, 'file')}"
    fixes, box = (
        joined("  ", tick(fixable <= ticked, said, bool(fixable & ticked))) if fixable else Text()
        for said in (f"{len(fixable):,} fixable", "")
    )
    forms = [
        joined(head, count(len(findings), "finding"), (where, "muted"), said)
        for where, said in ((files, fixes), ("", fixes), ("", box[1:3]))
    ]
    return next((form for form in forms if form.cell_len <= width), forms[-1])
