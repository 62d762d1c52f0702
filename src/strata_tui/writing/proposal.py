"""A change that can be planned again, as it must be when files move under a preview."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct, field
from msgspec.structs import replace

from strata_tui.documents.encoding import decode
from strata_tui.errors import UnreadableError, WriteError
from strata_tui.model.plan import Change, Plan
from strata_tui.scan import Hit
from strata_tui.scan.spans import REDACTED
from strata_tui.writing.diff import text_of
from strata_tui.writing.edits import Edits


class Allowance(Struct):
    """What the person lets past the scan: whole rules or kinds, or single pieces of text."""

    rules: set[str] = set()
    values: set[str] = set()

    def covers(self, hit: Hit, value: str) -> bool:
        """Whether a hit, which found `value`, is allowed."""
        return hit.rule in self.rules or hit.kind in self.rules or value in self.values


class Proposal(Struct):
    """How to make a Plan, and the person's choices about it."""

    planner: Callable[[frozenset[str]], Plan]
    allowed: Allowance = field(default_factory=Allowance)
    unticked: set[str] = set()
    follow_symlinks: bool = False
    # Text to take out of what is added, for findings in text that no Draft entry holds.
    redacted: set[str] = set()

    def plan(self) -> Plan:
        """Plan it against the files as they are now."""
        try:
            plan = self.planner(frozenset(self.unticked))
        except UnreadableError as error:
            raise WriteError(f"{error}; nothing was written") from error
        if not self.redacted:
            return plan
        return replace(plan, changes=tuple(map(self._with_redactions, plan.changes)))

    def _with_redactions(self, change: Change) -> Change:
        if change.internal or change.restores or change.after is None:
            return change
        document, before = decode(change.after), text_of(change.before)
        text = document.text
        for value in self.redacted:
            text = text if value in before else text.replace(value, REDACTED)
        return replace(change, after=document.encode(text))


def propose(title: str, build: Callable[[Edits], None]) -> Proposal:
    """A Proposal from a function that makes its edits."""

    def planner(unticked: frozenset[str]) -> Plan:
        edits = Edits(title, unticked)
        build(edits)
        return edits.plan()

    return Proposal(planner)
