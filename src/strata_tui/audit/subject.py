"""What every check is given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from strata_tui.model.item import Item
from strata_tui.model.memory import Memory
from strata_tui.systems.library import Library
from strata_tui.systems.links import LinkGraph


@dataclass(frozen=True)
class Subject:
    """The memory under audit."""

    library: Library
    memory: Memory
    all_projects: bool = False

    @property
    def items(self) -> tuple[Item, ...]:
        """Those that findings may be about."""
        return self.memory.everything if self.all_projects else self.memory.items

    @cached_property
    def graph(self) -> LinkGraph:
        """Which file links to which."""
        return LinkGraph(self.library.workspace, self.memory)
