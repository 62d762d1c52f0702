"""What the audit table's keys lead to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from strata_tui.audit import dismissals
from strata_tui.audit.finding import Finding, Fix
from strata_tui.audit.moves import Move, MoveTable, move_table
from strata_tui.audit.rows import MovableRow
from strata_tui.audit.run import run_audit
from strata_tui.documents.text import count
from strata_tui.model.memory import Memory
from strata_tui.ui.dialogs.moves import MovesScreen
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.shell import Shell


def make_room(
    shell: Shell,
    memory: Memory,
    finding: Finding,
    otherwise: Callable[[], object],
    written: Callable[[], object],
) -> None:
    """Open an `over-limit` finding's table of moves, if its file has one."""

    def read() -> tuple[MoveTable, dict[MovableRow, Move]] | None:
        table = move_table(shell.loader, memory, finding)
        return (table, table.suggested()) if table else None

    shell.jobs.start(
        shell,
        "moves",
        read,
        lambda found: shell.push_screen(MovesScreen(*found, written)) if found else otherwise(),
    )


def choose_fix(shell: Shell, finding: Finding, keep: Callable[[Fix], None]) -> None:
    """Offer each of a finding's fixes."""
    options = [(fix, fix.label, "safe" * fix.safe) for fix in finding.fixes]
    shell.push_screen(Choice("Which fix?", options), lambda fix: keep(fix) if fix else None)


def dismiss(shell: Shell, findings: Sequence[Finding], dismissed: Callable[[], object]) -> None:
    """Hide findings until their files change."""

    def done(_: None) -> None:
        shell.tell(
            f"Dismissed {count(len(findings), 'finding')}. {shell.key('undismiss')} restores."
        )
        dismissed()
        shell.reload()

    if shell.may_write():
        work = partial(dismissals.dismiss, shell.workspace, findings)
        shell.jobs.start(shell, "dismiss", work, done, must_finish=True)


def undismiss(shell: Shell, memory: Memory) -> None:
    """Show every dismissed finding again."""

    def work() -> None:
        dismissals.undismiss(
            shell.workspace, run_audit(shell.loader, memory, True, with_dismissed=True)
        )

    if shell.may_write():
        shell.jobs.start(shell, "dismiss", work, lambda _: shell.reload(), must_finish=True)
