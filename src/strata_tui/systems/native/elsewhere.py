"""The auto memory of all other projects, which only a search or an audit of everything reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from strata_tui.host.files import markdown_files
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, Origin
from strata_tui.systems.base import LoadedFile, OpenedFile, Report, Source
from strata_tui.systems.native import notes
from strata_tui.systems.native.system import ClaudeCode
from strata_tui.transcripts.claude.projects import origin_of, other_memory_folders


class OtherAutoMemory(ClaudeCode):
    """Each item's origin names its folder."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._origins: dict[Path, Path | None] = {}

    def _memory_folders(self) -> list[tuple[Path, str]]:
        return [(folder, "") for folder in other_memory_folders(self.workspace)]

    def watched(self) -> Iterable[Path]:
        return other_memory_folders(self.workspace)

    def loaded(self) -> Sequence[LoadedFile]:
        return ()

    def other_sources(self, report: Report) -> Iterator[Source]:
        for folder in other_memory_folders(self.workspace):
            parse = partial(self._parse, folder)
            yield from (Source(path, parse) for path in markdown_files(folder, report))

    def _parse(self, folder: Path, opened: OpenedFile) -> Iterator[Item]:
        if folder not in self._origins:
            self._origins[folder] = origin_of(folder.parent)
        origin = self._origins[folder]
        project = origin.name if origin else folder.parent.name
        for item in notes.parse(self.name, folder, project, "", opened):
            yield replace(item, project_path=str(origin or ""), origin=Origin(str(folder)))
