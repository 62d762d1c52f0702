"""What must be known about a Plan before it is written: scan findings and links that lead away."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Change, Plan
from strata_tui.scan import scan
from strata_tui.writing.diff import added_blocks, text_of
from strata_tui.writing.proposal import Allowance


@dataclass(frozen=True)
class Flagged:
    """New text that the scan objects to. `value` is never shown or stored."""

    path: Path
    line: int
    kind: str
    rule: str
    value: str = field(repr=False)


def flagged_in(workspace: Workspace, plan: Plan, allowed: Allowance) -> list[Flagged]:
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
                    found.append(Flagged(change.path, above + hit.line, hit.kind, hit.rule, value))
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
