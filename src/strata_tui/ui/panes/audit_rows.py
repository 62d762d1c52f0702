"""The audit table's rows: sorted, filtered, and folded where one check says much."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from rich.text import Text

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import count, fold
from strata_tui.ui.styles import joined, plain, tick

ORDERS = ("severity", "check", "file")
SEVERITY_MARKS = {
    Severity.ERROR: ("✗ ", "error"),
    Severity.WARNING: ("! ", "warning"),
    Severity.INFO: ("· ", "muted"),
}
_NO_BOX = ("    ", "")
_FOLDS_FROM = 4
_CHECK_WIDTH = 15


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


def heading_row(width: int) -> Text:
    cells = [plain(name, "muted") for name in ("Check", "Where", "What", "Fix")]
    return table_row(_NO_BOX, ("  ", ""), cells, width)


def finding_row(finding: Finding, fix: Fix | None, is_ticked: bool, width: int) -> Text:
    where = finding.file_name + f":{finding.line}" * (finding.line > 1)
    cells = [
        plain(finding.check),
        plain(where, "code"),
        plain(finding.message),
        plain(fix.label if fix else "", "muted"),
    ]
    box = tick(is_ticked) if fix else _NO_BOX
    return table_row(box, SEVERITY_MARKS[finding.severity], cells, width)


def group_row(group: Group, ticked: set[str], is_open: bool, width: int) -> Text:
    fixable = {finding.id for finding in group.findings if finding.fix}
    box = tick(fixable <= ticked) if fixable else _NO_BOX
    box = ("[-] ", "good") if fixable & ticked and not fixable <= ticked else box
    mark = SEVERITY_MARKS[group.findings[0].severity]
    return table_row(box, mark, group_cells(group, is_open), width)


def table_row(
    box: tuple[str, str], mark: tuple[str, str], cells: Sequence[Text], width: int
) -> Text:
    """Check, where, what and fix, in as many columns as the width has room for."""
    check, where, what, fix = cells
    where_width = min(max(width // 5, 14), 26)
    fix_width = min(width // 5, 20) if fix.plain and width >= 68 else 0
    if width < 50:
        return joined(box, mark, _cell(check, _CHECK_WIDTH - 2), where)
    what_width = width - 6 - _CHECK_WIDTH - where_width - fix_width
    columns = [(check, _CHECK_WIDTH), (where, where_width), (what, what_width)]
    return joined(
        box, mark, *(_cell(text, room) for text, room in columns), fix if fix_width else ""
    )


def _cell(text: Text, width: int) -> Text:
    cell = text.copy()
    cell.truncate(width - 1, overflow="ellipsis", pad=True)
    return joined(cell, " ")


def group_cells(group: Group, is_open: bool) -> list[Text]:
    """A folded row's cells."""
    findings = group.findings
    files, fixable = len({f.path for f in findings}), sum(bool(f.fix) for f in findings)
    return [
        plain(findings[0].check, "bold"),
        joined(("▾ " if is_open else "▸ ", "accent"), count(len(findings), "finding")),
        plain(f"in {count(files, 'file')}", "muted"),
        plain(f"{fixable:,} fixable" * bool(fixable), "muted"),
    ]
