"""Check memory for what is broken, cut off or stale. Exits 1 on an error or a warning."""

from __future__ import annotations

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator

from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.run import propose_fixes, run_audit
from strata_tui.cli.call import Call, columns
from strata_tui.cli.confirm import add_write_flags, write
from strata_tui.documents.text import count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="include other projects' items")
    parser.add_argument("--fix", action="store_true", help="apply the fixes that lose nothing")
    add_write_flags(parser)


def run(call: Call) -> int:
    findings = run_audit(call.library, call.library.load(), call.options.all)
    if call.options.fix:
        outcome = write(call, propose_fixes([f.fix for f in findings if f.fix and f.fix.safe]))
        if outcome.exit_code:
            return outcome.exit_code
        findings = run_audit(call.library, call.library.load(), call.options.all)
    call.answer([_as_json(finding) for finding in findings], _lines(call, findings))
    return int(any(finding.severity is not Severity.INFO for finding in findings))


def _as_json(finding: Finding) -> dict[str, object]:
    return {
        "id": finding.id,
        "check": finding.check,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "fix": finding.fix.label if finding.fix else None,
        "fix_is_safe": bool(finding.fix and finding.fix.safe),
        "related": finding.related,
    }


def _lines(call: Call, findings: list[Finding]) -> Iterator[str]:
    label = call.workspace.label
    yield from columns(
        [[f.severity, f.check, f"{label(f.path)}:{f.line}", f.message] for f in findings]
    )
    totals = Counter(finding.severity for finding in findings)
    told = [count(n, "hint" if s is Severity.INFO else s) for s, n in totals.items()]
    safe = sum(bool(finding.fix and finding.fix.safe) for finding in findings)
    yield (", ".join(told) or "No findings") + (f"; --fix mends {safe}" if safe else "")
