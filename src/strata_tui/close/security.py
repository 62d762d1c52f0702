"""The scan of everything that a close is about to write, and what can be done about a finding."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from strata_tui.documents.text import clip, one_line, short_digest
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry
from strata_tui.scan import mask_secrets, redact, scan
from strata_tui.store.state import files_of
from strata_tui.store.table import QUARANTINE
from strata_tui.writing.checks import Flagged
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Allowance


@dataclass
class Objection:
    """One piece of text that the scan objects to, wherever it occurs. `value` is never shown."""

    kind: str
    rule: str
    value: str = field(repr=False)
    # The line around it, with secrets masked.
    context: str = ""
    entries: list[Entry] = field(default_factory=list)
    # For text that comes from no entry, such as a commit subject: where it would be written.
    path: Path | None = None
    line: int = 0

    @property
    def where(self) -> str:
        """The part of the Draft, or the file."""
        return self.path.name if self.path else self.entries[0].part.label


def _texts(entry: Entry) -> Iterator[str]:
    return iter((entry.text, *entry.details.values()))


def findings_in(
    workspace: Workspace, entries: Iterable[Entry], allowed: Allowance
) -> list[Objection]:
    """The open findings in some entries."""
    found: dict[str, Objection] = {}
    for entry in entries:
        for text in _texts(entry):
            for hit in scan(text, workspace.sensitive_terms):
                value = text[hit.start : hit.end]
                if allowed.covers(hit, value):
                    continue
                context = clip(one_line(mask_secrets(text).split("\n")[hit.line - 1]), 300)
                finding = found.setdefault(value, Objection(hit.kind, hit.rule, value, context))
                finding.entries += [] if entry in finding.entries else [entry]
    return list(found.values())


def as_finding(flagged: Flagged) -> Objection:
    """A finding that only the planned files show."""
    context = "[REDACTED]" if flagged.kind == "secret" else clip(one_line(flagged.value), 300)
    return Objection(
        flagged.kind, flagged.rule, flagged.value, context, [], flagged.path, flagged.line
    )


def redact_in(workspace: Workspace, finding: Objection) -> None:
    """Take a finding's text out of every entry that has it."""

    def cleaned(text: str) -> str:
        hits = scan(text, workspace.sensitive_terms)
        return redact(text, [hit for hit in hits if text[hit.start : hit.end] == finding.value])

    for entry in finding.entries:
        entry.text = cleaned(entry.text)
        entry.details = {name: cleaned(text) for name, text in entry.details.items()}


def quarantine(workspace: Workspace, edits: Edits, entries: Iterable[Entry]) -> None:
    """Keep what was left out in our private state, where no session reads it."""
    files = files_of(QUARANTINE, workspace)
    for entry in entries:
        value = {"part": entry.part, "text": entry.text, "details": entry.details}
        edits.keep(files, value, f"{workspace.today}-{short_digest(files.encoded(value), 8)}.json")
