"""Running every check, and making one change of several fixes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from strata_tui.audit.checks import (
    ageing,
    conflicts,
    contradictions,
    disuse,
    duplicates,
    faults,
    handoffs,
    hazards,
    limits,
    links,
    loading,
    lost,
    misplaced,
    orphans,
    overtaken,
    preferences,
    promotable,
    read_by_claude,
    stale,
    stranded,
)
from strata_tui.audit.context import AuditContext
from strata_tui.audit.dismissals import dismissed_among
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import count
from strata_tui.errors import UnreadableError
from strata_tui.host.files import text_or_nothing
from strata_tui.host.git import GitError
from strata_tui.inbox.own_edits import accept_own_edits
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.losses import guard_private_files
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress, unwatched
from strata_tui.scan import scan
from strata_tui.scan.spans import REDACTED
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose

Check = Callable[[AuditContext], Iterable[Finding]]
CHECKS: tuple[Check, ...] = (
    hazards.hazards,
    conflicts.merge_conflicts,
    faults.faults,
    faults.future_dates,
    limits.over_limit,
    links.broken_links,
    orphans.orphans,
    stale.stale_paths,
    stale.stale_names,
    duplicates.duplicates,
    lost.lost,
    stranded.stranded,
    stranded.shared_names,
    loading.settings,
    loading.imports,
    loading.globs,
    loading.hooks,
    loading.two_writers,
    misplaced.misplaced_notes,
    contradictions.index_rows,
    contradictions.values,
    overtaken.statuses,
    overtaken.constants,
    read_by_claude.deep_findings,
    handoffs.old_handoffs,
    handoffs.shadowed_handoffs,
    disuse.unopened,
    disuse.grown_logs,
    preferences.shared_preferences,
    ageing.decay,
    ageing.thin,
    ageing.expiring,
    promotable.promotable,
)
# These say of the working files alone what they would say of them in all of memory.
_FIRST_CHECKS: tuple[Check, ...] = (
    hazards.hazards,
    conflicts.merge_conflicts,
    faults.faults,
    limits.over_limit,
    loading.settings,
    loading.imports,
)
# Every value of `Finding.check`. They are public: scripts filter by them.
CHECK_NAMES = (
    "broken-link",
    "contradiction",
    "decay",
    "duplicate",
    "expiring",
    "frontmatter",
    "grown-log",
    "injection",
    "lost",
    "merge-conflict",
    "not-loaded",
    "old-handoff",
    "open-spec",
    "orphan",
    "over-limit",
    "overtaken",
    "promotable",
    "secret",
    "session-block",
    "preference",
    "stale-name",
    "stale-path",
    "stranded",
    "thin",
    "two-writers",
    "unchecked",
    "unopened",
    "unreadable",
)
# Reading the files that changed is most of a slow audit, and the checks are the rest.
_READING_STEPS = 200


def run_audit(
    loader: MemoryLoader,
    memory: Memory,
    all_projects: bool = False,
    progress: Progress = unwatched,
    with_dismissed: bool = False,
    graph: LinkGraph | None = None,
) -> list[Finding]:
    """All findings, the gravest first. They hold no secret, but may hold control characters."""
    steps = _READING_STEPS + len(CHECKS)

    def reading(done: int, total: int) -> None:
        if done % max(total // _READING_STEPS, 1) == 0:
            progress(_READING_STEPS * done // total, steps)

    guard_private_files(loader.workspace, memory)
    memory = loader.with_other_projects(memory) if all_projects else memory
    context = AuditContext(loader, memory, all_projects, reading, None if all_projects else graph)
    mask, found = Masker(context), dict[str, Finding]()
    for done, check in enumerate(CHECKS, _READING_STEPS + 1):
        found |= {finding.id: finding for finding in map(mask, _findings(check, context))}
        progress(done, steps)
    return _in_order(loader, found, with_dismissed)


def first_findings(loader: MemoryLoader, working: Memory) -> list[Finding]:
    """To show while a large vault is first read. A fix needs all of memory, so they have none."""
    context = AuditContext(loader, working)
    found = map(Masker(context), (f for check in _FIRST_CHECKS for f in _findings(check, context)))
    return _in_order(loader, {finding.id: replace(finding, fixes=()) for finding in found}, False)


def _in_order(
    loader: MemoryLoader, found: dict[str, Finding], with_dismissed: bool
) -> list[Finding]:
    dismissed = set() if with_dismissed else dismissed_among(loader.workspace, found.values())
    order = list(Severity)
    return sorted(
        (finding for key, finding in found.items() if key not in dismissed),
        key=lambda f: (order.index(f.severity), f.check, str(f.path), f.line),
    )


def _findings(check: Check, context: AuditContext) -> Iterator[Finding]:
    """A file that one check cannot read must not cost the person the other checks."""
    try:
        yield from check(context)
    except UnreadableError as error:
        yield Finding("unreadable", Severity.ERROR, error.path, 1, error.cause)
    except GitError as error:
        message = f"{check.__name__.replace('_', ' ')} were not looked for; {error}"
        yield Finding("unchecked", Severity.WARNING, context.workspace.project.root, 1, message)


def safe_fixes(findings: Iterable[Finding]) -> list[Fix]:
    """The offered fixes that lose nothing and need no judgement."""
    return [finding.fix for finding in findings if finding.fix and finding.fix.safe]


def propose_fixes(
    loader: MemoryLoader, fixes: Sequence[Fix], checks: Iterable[str] = ()
) -> Proposal:
    """One diff and one undo for all of them. The `checks` name it in the history."""

    def build(edits: Edits) -> None:
        for fix in sorted(fixes, key=lambda fix: fix.moves):
            fix.apply(edits)
        if len(fixes) == 1 and names and edits.touched:
            edits.title = f"Fix {names} in {edits.touched[-1].name}"
        accept_own_edits(loader, edits)

    names = ", ".join(sorted(set(checks)))
    return propose(f"Fix {count(len(fixes), 'finding')}{f': {names}' * bool(names)}", build)


class Masker:
    """Masks by value, because a line cut from its file may have lost what marks it as a secret."""

    def __init__(self, context: AuditContext) -> None:
        self._context = context
        self._secrets: dict[Path, list[str]] = {}

    def __call__(self, finding: Finding) -> Finding:
        secrets = [s for path in (finding.path, *finding.related) for s in self._secrets_in(path)]
        if not secrets:
            return finding

        def masked(said: str) -> str:
            for secret in secrets:
                said = said.replace(secret, REDACTED)
            return said

        message = finding.message if finding.check == "secret" else masked(finding.message)
        return replace(finding, message=message, evidence=tuple(map(masked, finding.evidence)))

    def _secrets_in(self, path: Path) -> list[str]:
        summary = self._context.summaries.get(path)
        if summary and summary.is_flagged and path not in self._secrets:
            text = text_or_nothing(path)
            values = (text[hit.start : hit.end] for hit in scan(text) if hit.kind == "secret")
            lines = {line.strip() for value in values for line in value.split("\n")} - {""}
            self._secrets[path] = sorted(lines, key=len, reverse=True)
        return self._secrets.get(path, [])
