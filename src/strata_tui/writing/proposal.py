"""A change that can be planned again, and what must be known of its Plan before it is written."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from strata_tui.documents.encoding import decode
from strata_tui.documents.text import clip, one_line
from strata_tui.errors import UnreadableError, WriteError
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry
from strata_tui.model.plan import Change, Plan
from strata_tui.scan import Hit, mask_secrets, scan
from strata_tui.scan.spans import REDACTED
from strata_tui.writing.diff import added_blocks, text_of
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
    # Its edits, where `propose` made it, by which it can share a Plan with others.
    build: Callable[[Edits], None] | None = None
    # The file that it is about, whose diff comes first.
    subject: Path | None = None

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

    return Proposal(planner, build=build)


def together(title: str, proposals: Sequence[Proposal]) -> Proposal:
    """One diff and one undo for several that `propose` made. Later ones see the earlier edits."""

    def build(edits: Edits) -> None:
        for proposal in proposals:
            assert proposal.build
            proposal.build(edits)

    return proposals[0] if len(proposals) == 1 else propose(title, build)


class Objection(Struct):
    """New text that the scan objects to. `value` is never shown or stored."""

    kind: str
    rule: str
    value: str
    # Where it would be written, or else the Draft's entries that hold it.
    path: Path | None = None
    line: int | None = None
    entries: list[Entry] = []

    def __repr__(self) -> str:
        return f"Objection({self.rule})"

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


def titled(verb: str, text: str) -> str:
    return f"{verb}: {title_words(text)}"


def title_words(text: str) -> str:
    """For a change's title, which the history keeps: short, and without secrets."""
    return clip(mask_secrets(one_line(text)), 60)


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


def objections_in(
    workspace: Workspace, entries: Iterable[Entry], allowed: Allowance
) -> list[Objection]:
    """One for each piece of text, with all the entries that hold it."""
    found: dict[str, Objection] = {}
    for entry in entries:
        for text in (entry.text, *entry.details.values()):
            for hit in scan(text, workspace.sensitive_terms):
                value = text[hit.start : hit.end]
                if not allowed.covers(hit, value):
                    held = found.setdefault(value, Objection(hit.kind, hit.rule, value)).entries
                    held += [] if entry in held else [entry]
    return list(found.values())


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
