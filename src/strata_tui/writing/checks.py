"""What must be known about a Plan before it is written: scan findings and links that lead away."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry
from strata_tui.model.plan import Change, Plan
from strata_tui.scan import scan
from strata_tui.writing.diff import added_blocks, text_of
from strata_tui.writing.proposal import Allowance, Proposal


@dataclass
class Objection:
    """New text that the scan objects to. `value` is never shown or stored."""

    kind: str
    rule: str
    value: str = field(repr=False)
    # Where it would be written, or else the Draft's entries that hold it.
    path: Path | None = None
    line: int | None = None
    entries: list[Entry] = field(default_factory=list)

    @property
    def where(self) -> str:
        """The file's name, or the part of the Draft."""
        return self.path.name if self.path else self.entries[0].part.label


class Checked(Struct, frozen=True):
    """A Plan as it is shown, and what blocks it."""

    plan: Plan
    objections: list[Objection]

    @property
    def distinct(self) -> list[Objection]:
        """One objection for each piece of text."""
        return list({each.value: each for each in self.objections}.values())


def check(workspace: Workspace, proposal: Proposal) -> Checked:
    """Plan it now, and scan it."""
    plan = proposal.plan()
    return Checked(plan, objections_to(workspace, plan, proposal.allowed))


def objections_to(workspace: Workspace, plan: Plan, allowed: Allowance) -> list[Objection]:
    """Findings in the added lines. What the Plan's files held already is only being moved."""
    held = [text_of(change.before) for change in plan.shown]
    found = []
    for change in plan.shown:
        terms = () if change.names_terms else workspace.sensitive_terms
        for above, block in [] if change.restores else added_blocks(change):
            for hit in scan(block, terms):
                value = block[hit.start : hit.end]
                known = block.split("\n")[hit.line - 1] if hit.kind == "invisible" else value
                if not allowed.covers(hit, value) and not any(known in text for text in held):
                    found.append(
                        Objection(hit.kind, hit.rule, value, change.path, above + hit.line)
                    )
    return found


def leads_out(workspace: Workspace, change: Change) -> Path | None:
    """Where a project's file really is, if a link takes it out of the project or into `.git`.

    A cloned repository can hold any link; one in the person's own folders is theirs.
    """
    project, places, path = workspace.project, workspace.places, change.path
    roots = [root for root in project.worktrees if root != places.home]
    if change.internal or not any(root in path.parents for root in roots):
        return None
    real = Path(os.path.realpath(path))
    if real == path or places.claude in path.parents:
        return None
    inside = any(root in real.parents for root in roots)
    return None if inside and ".git" not in real.parts else real
