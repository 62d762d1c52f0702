"""One thing that memory holds. Its text stays on disk; an item says where."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date as Date
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.links import Link


class Kind(StrEnum):
    """What an item is. The values are public: `list --kind` takes them."""

    SESSION = "session"
    HANDOFF = "handoff"
    NOTE = "note"
    FACT = "fact"
    DEAD_END = "dead-end"
    RULE = "rule"
    DEBT = "debt"
    TASK = "task"
    JOURNAL = "journal"
    PROFILE = "profile"
    CAPTURE = "capture"
    INDEX = "index"
    TEXT = "text"


class Fault(Struct, frozen=True):
    """Something wrong with how an item is written, found while reading it."""

    message: str
    line: int = 1
    repairable: bool = False
    is_hint: bool = False
    # The audit's check that reports it.
    check: str = "frontmatter"


class Item(Struct, frozen=True, eq=False):
    """A whole file, or its lines from `line` to `last_line`, counted from 1."""

    kind: Kind
    system: str
    title: str
    path: Path
    line: int = 1
    last_line: int | None = None
    date: Date | None = None
    category: str = ""
    tags: tuple[str, ...] = ()
    # Empty for what belongs to all projects. The path tells two projects of one name apart.
    project: str = ""
    project_path: str = ""
    # A name by which `[[links]]` reach it, besides its file name.
    alias: str = ""
    # Archived, deprecated, disabled or revived: kept, but no longer in force.
    retired: bool = False
    fields: Mapping[str, list[str]] = {}
    links: tuple[Link, ...] = ()
    faults: tuple[Fault, ...] = ()

    @property
    def key(self) -> str:
        """Stays the same when lines above the item come and go."""
        return str(self.path) if self.last_line is None else f"{self.path}:{self.title}:{self.date}"

    def values(self, name: str) -> list[str]:
        """All values of a field."""
        return self.fields.get(name, [])

    def value(self, name: str) -> str:
        """A field as one line."""
        return "; ".join(self.values(name))


class Problem(Struct, frozen=True):
    """A file that could not be read, or not as what it should be."""

    path: Path
    cause: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"
