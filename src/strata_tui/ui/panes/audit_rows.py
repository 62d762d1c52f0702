"""The audit table's rows: sorted, filtered, and folded where one check says much."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import Struct
from rich.cells import cell_len
from rich.text import Text

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import count, fold
from strata_tui.ui.styles import joined, plain, tick
from strata_tui.ui.widgets.rows import Row

ORDERS = ("severity", "check", "file")
SEVERITY_MARKS = {
    Severity.ERROR: ("✗ ", "error"),
    Severity.WARNING: ("! ", "warning"),
    Severity.INFO: ("· ", "muted"),
}
_NO_BOX = ("  ", "")
_FOLDS_FROM = 4
_MARKS_WIDTH, _MOST_LINES = 4, 4
# A finding's chosen fix, and whether it is ticked. Asked only of the rows on screen.
Look = Callable[[Finding], tuple[Fix | None, bool]]


class Group(Struct, frozen=True):
    """Many findings of one check and severity, as one row."""

    findings: tuple[Finding, ...]

    @property
    def key(self) -> str:
        """Stays the same while its findings come and go."""
        return f"{self.findings[0].check} {self.findings[0].severity}"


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
    """The message, wrapped; and under it, quietly, its place and its fix."""
    hang = " " * (_MARKS_WIDTH + indent)
    first, *rest = _lines_of(finding.message, max(width - len(hang), 10))

    def head(_: int) -> Text:
        fix, is_ticked = look(finding)
        box = tick(is_ticked) if fix else _NO_BOX
        return joined(box, " " * indent, SEVERITY_MARKS[finding.severity], plain(first))

    yield Row(finding.id, head, finding)
    yield from (Row("", partial(_further, hang, line), goes_on=True) for line in rest)
    where, fix = place_of(finding), finding.fix
    if fix and len(f"{hang}{where} → {fix.label}") > width:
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


def _further(hang: str, line: str, _: int) -> Text:
    return joined(hang, plain(line))


def _details(hang: str, where: str, finding: Finding, look: Look | None, _: int) -> Text:
    fix = look(finding)[0] if look else None
    said = f"{' ' * bool(where)}→ {fix.label}" if fix else ""
    return joined(hang, plain(where, "code"), (said, "muted"))


def group_row(group: Group, ticked: set[str], is_open: bool, width: int) -> Text:
    findings = group.findings
    fixable = {finding.id for finding in findings if finding.fix}
    box = tick(fixable <= ticked) if fixable else _NO_BOX
    box = ("▣ ", "good") if fixable & ticked and not fixable <= ticked else box
    text = joined(
        box,
        SEVERITY_MARKS[findings[0].severity],
        plain(findings[0].check, "bold"),
        (" ▾ " if is_open else " ▸ ", "accent"),
        count(len(findings), "finding"),
    )
    files = f" in {count(len({finding.path for finding in findings}), 'file')}"
    for said in (files, f" · {len(fixable):,} fixable" * bool(fixable)):
        text = joined(text, (said, "muted")) if text.cell_len + len(said) <= width else text
    return text
