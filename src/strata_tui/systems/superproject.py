"""In a submodule: the lasting memory of the repository around it, to be read but not written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, Kind
from strata_tui.systems.base import Report, Source, System

INHERITED = (Kind.NOTE, Kind.FACT, Kind.DEAD_END, Kind.DEBT)


class Superproject(System):
    """The parent's own systems do the reading."""

    name = "superproject"
    label = group = "Parent repository"
    is_writable = False

    def __init__(self, workspace: Workspace, systems: Sequence[System]) -> None:
        super().__init__(workspace)
        self._systems = systems

    def working_sources(self, report: Report) -> Iterator[Source]:
        return (source for each in self._systems for source in each.working_sources(report))

    def other_sources(self, report: Report) -> Iterator[Source]:
        return (source for each in self._systems for source in each.other_sources(report))

    def watched(self) -> Iterable[Path]:
        return [path for each in self._systems for path in each.watched()]

    def settle(self, items: list[Item]) -> list[Item]:
        return [
            replace(item, system=self.name)
            for each in self._systems
            for item in each.settle([item for item in items if item.system == each.name])
            if item.kind in INHERITED
        ]
