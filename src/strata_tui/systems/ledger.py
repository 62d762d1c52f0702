"""Another tool's record of which of Claude's notes were reviewed, as the inbox sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Protocol

from msgspec import Struct

from strata_tui.writing.edits import Edits


class ReviewState(StrEnum):
    """Where one version of a note stands. The values are public."""

    PENDING = "pending"
    QUARANTINED = "quarantined"
    RESOLVED = "resolved"
    IGNORED = "ignored"

    @property
    def is_open(self) -> bool:
        """Whether it waits for the person."""
        return self in (ReviewState.PENDING, ReviewState.QUARANTINED)


class Verdict(Struct, frozen=True):
    """What is on record about one version of a note. `digest` is its SHA-256."""

    digest: str
    size: int
    state: ReviewState
    reason: str = ""


class LedgerEntry(Struct, frozen=True):
    """One version of a note to put on record. Without `data`, the note is gone."""

    name: str
    data: bytes | None
    type: str
    state: ReviewState
    reason: str = ""


class NoteLedger(Protocol):
    """It knows the notes at the top of the auto memory folder, by file name."""

    @property
    def is_off(self) -> str:
        """Why the person has switched reviewing off, if they have."""

    def follows(self, note_type: str) -> bool:
        """Whether notes of a type are reviewed."""

    def objection(self, text: str) -> str:
        """Why the tool would quarantine a text, if it would."""

    def verdicts(self) -> Mapping[str, Sequence[Verdict]]:
        """Each note's versions, oldest first. Raises UnreadableError for a damaged ledger."""

    def record(self, edits: Edits, versions: Sequence[LedgerEntry]) -> None:
        """Add the versions that it lacks, and close those that the person has dealt with."""
