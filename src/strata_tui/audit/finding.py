"""What a check reports."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.text import short_digest
from strata_tui.writing.edits import Edits


class Severity(StrEnum):
    """The first two are only for what is really wrong."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


@dataclass(frozen=True)
class Fix:
    """`apply` finds its place by content, so that several fixes can share a file.

    A fix is `safe` if it loses nothing and needs no judgement.
    """

    label: str
    apply: Callable[[Edits], None] = field(compare=False)
    safe: bool = False
    # It moves files away, so it is applied after the fixes that edit them where they are.
    moves: bool = False


class Finding(Struct, frozen=True, dict=True):
    """One thing that is wrong. The first of its `fixes` is the one offered."""

    check: str
    severity: Severity
    path: Path
    line: int
    message: str
    fixes: tuple[Fix, ...] = ()
    related: tuple[Path, ...] = ()
    # Lines for the reader: what was seen, or what would be lost.
    evidence: tuple[str, ...] = ()
    # Tells apart the findings in one file that have the same message.
    ordinal: int = 0

    @property
    def fix(self) -> Fix | None:
        """The fix that a tick applies."""
        return self.fixes[0] if self.fixes else None

    @property
    def file_name(self) -> str:
        """Every subagent has a MEMORY.md, so there its owner is named."""
        is_agents = self.path.name == "MEMORY.md" and self.path.match("agent-memory*/*/*")
        return f"{self.path.parent.name}/{self.path.name}" if is_agents else self.path.name

    @cached_property
    def id(self) -> str:
        """Stays the same while lines above the finding come and go."""
        said = f"{self.check}\0{self.path}\0{self.message}\0{self.ordinal}"
        return short_digest(said.encode(errors="backslashreplace"), 12)
