"""Check memory for what is broken, cut off or stale. Exits 1 on an error or a warning."""

from __future__ import annotations

import sys
import threading
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from strata_tui.audit.context import AuditContext
from strata_tui.audit.dismissals import dismiss, dismissed_among, undismiss
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.run import CHECK_NAMES, propose_fixes, run_audit, safe_fixes
from strata_tui.audit.summarising import load_for_audit
from strata_tui.cli.confirm import add_write_flags, ask, write
from strata_tui.cli.invocation import Invocation, columns, printable, progress_line, warn
from strata_tui.documents.text import count, one_line
from strata_tui.errors import BadInputError

_MOST_OF_A_KIND = 10
# One fix can uncover another, as when a shorter index starts to owe rows to its notes.
_MOST_ROUNDS = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="include other projects' items")
    parser.add_argument(
        "--check",
        action="append",
        choices=CHECK_NAMES,
        metavar="NAME",
        help="only this check, with all its evidence",
    )
    parser.add_argument(
        "--deep", action="store_true", help="also have Claude look for contradictions"
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--fix", action="store_true", help="apply the fixes that lose nothing")
    action.add_argument("--apply", nargs="+", metavar="ID", help="apply these findings' fixes")
    action.add_argument("--dismiss", nargs="+", metavar="ID", help="hide until the text changes")
    action.add_argument("--undismiss", nargs="+", metavar="ID", help="show again")
    action.add_argument("--dismissed", action="store_true", help="list the dismissed findings")
    add_write_flags(parser)


def run(call: Invocation) -> int:
    options = call.options
    gaps = _read_deeply(call) if options.deep else []
    findings = _audit(call)
    if options.dismiss or options.undismiss:
        chosen = _named(findings, options.dismiss or options.undismiss)
        if not options.dry_run:
            (dismiss if options.dismiss else undismiss)(call.workspace, chosen)
        done = f"{'Dismissed' if options.dismiss else 'Restored'} {count(len(chosen), 'finding')}"
        call.answer([_as_json(finding) for finding in chosen], [] if options.dry_run else [done])
        return 0
    for _ in range(_MOST_ROUNDS if options.fix else bool(options.apply)):
        fixes = safe_fixes(findings) if options.fix else _offered(findings, options.apply)
        if not fixes:
            break
        outcome = write(call, propose_fixes(call.loader, fixes))
        if outcome.exit_code:
            return outcome.exit_code
        if not (outcome.receipt and outcome.receipt.id):
            break
        findings = _audit(call)
    findings = sorted([*findings, *gaps], key=lambda f: list(Severity).index(f.severity))
    call.answer([_as_json(f) for f in findings] if options.json else [], _lines(call, findings))
    return int(not options.dismissed and any(f.severity is not Severity.INFO for f in findings))


def _read_deeply(call: Invocation) -> list[Finding]:
    """What Claude finds is stored for the audit. The findings here tell what it did not read."""
    from strata_tui.audit.deep.reading import read_deeply
    from strata_tui.audit.deep.request import prepare

    options, workspace = call.options, call.workspace
    if not options.dry_run:
        workspace.refuse_if_read_only()
    audit = prepare(AuditContext(call.loader, call.loader.load()))
    warn(audit.offer)
    if options.dry_run:
        for each in audit.calls:
            print(printable(each.text), file=sys.stderr)
    # As with `--distill`, the flag is the yes where there is nobody to ask.
    has_yes = options.yes or workspace.config.always_distill or not sys.stdin.isatty()
    if not audit.calls or options.dry_run or not (has_yes or ask("Send this?")):
        return []
    with progress_line("Claude is reading") as progress:
        report = read_deeply(audit, threading.Event(), progress)
    if not report.answered:
        raise report.errors[0]
    warn(report.summary)
    gaps = [(Severity.WARNING, f"Claude read only part: {error}") for error in report.errors[:1]]
    if audit.left:
        gaps.append((Severity.INFO, f"{count(audit.left, 'file')} left for the next --deep"))
    return [
        Finding("unchecked", severity, workspace.project.root, 1, why) for severity, why in gaps
    ]


def _audit(call: Invocation) -> list[Finding]:
    options = call.options
    with_dismissed = bool(options.dismissed or options.dismiss or options.undismiss)
    with progress_line("Auditing") as progress:
        memory = load_for_audit(call.loader)
        found = run_audit(call.loader, memory, options.all, progress, with_dismissed)
    if options.dismissed:
        dismissed = dismissed_among(call.workspace, found)
        found = [finding for finding in found if finding.id in dismissed]
    return [finding for finding in found if finding.check in (options.check or [finding.check])]


def _named(findings: list[Finding], ids: list[str]) -> list[Finding]:
    by_id = {finding.id: finding for finding in findings}
    if unknown := [given for given in ids if given not in by_id]:
        raise BadInputError(f"no finding {unknown[0]}; --check NAME and --json show the ids")
    return [by_id[given] for given in dict.fromkeys(ids)]


def _offered(findings: list[Finding], ids: list[str]) -> list[Fix]:
    chosen = _named(findings, ids)
    if unfixable := [finding for finding in chosen if finding.fix is None]:
        raise BadInputError(f"finding {unfixable[0].id} has no fix; edit {unfixable[0].path}")
    return [finding.fix for finding in chosen if finding.fix]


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
        "evidence": finding.evidence,
    }


def _lines(call: Invocation, findings: list[Finding]) -> Iterator[str]:
    yield from _in_full(call, findings) if call.options.check else _folded(call, findings)
    totals = Counter(finding.severity for finding in findings)
    told = [count(n, "hint" if s is Severity.INFO else s) for s, n in totals.items()]
    safe = len(safe_fixes(findings))
    yield (", ".join(told) or "No findings") + (f"; --fix mends {safe}" if safe else "")


def _folded(call: Invocation, findings: list[Finding]) -> list[str]:
    rows: list[list[str]] = []
    for (severity, check), group in groupby(findings, lambda f: (f.severity, f.check)):
        alike = list(group)
        shown = alike if len(alike) <= _MOST_OF_A_KIND else alike[: _MOST_OF_A_KIND // 2]
        rows += ([severity, check, _where(call, f), f.message] for f in shown)
        if more := len(alike) - len(shown):
            rows.append([severity, check, f"and {more:,} more", f"--check {check} lists them"])
    return columns(rows)


def _in_full(call: Invocation, findings: list[Finding]) -> Iterator[str]:
    for f in findings:
        yield f"{f.id}  {f.severity}  {f.check}  {_where(call, f)}"
        told = (f.message, *(f"| {line}" for line in f.evidence))
        yield from (f"  {one_line(line)}" for line in told)
        if f.fix:
            yield f"  fix: {f.fix.label}"


def _where(call: Invocation, finding: Finding) -> str:
    return f"{call.workspace.label(finding.path)}:{finding.line}"
