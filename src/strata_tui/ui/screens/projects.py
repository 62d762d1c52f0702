"""Every project that has memory or transcripts, by its real path."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace
from rich.text import Text

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.host.config import load_config
from strata_tui.host.project import find_project
from strata_tui.memory.loader import MemoryLoader
from strata_tui.transcripts.claude.projects import KnownProject, list_projects
from strata_tui.ui.dialogs.picker import Picker
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import apart, joined, plain, short_path
from strata_tui.ui.widgets.rows import Row

_WORDY_FROM, _DATE_WIDTH = 60, 8
_GONE = "This folder no longer exists. The audit offers to adopt memory that a rename stranded."


class ProjectsScreen(Picker[MemoryLoader]):
    """Returns a loader for the project that the person chose."""

    def __init__(self) -> None:
        super().__init__("Projects", self._read, empty="No project matches.")

    def _read(self) -> list[tuple[Row, str]]:
        loader = shell_of(self).loader
        named = (item.project_path for item in loader.load().everything)
        return list(map(self._option, list_projects(loader.workspace, named)))

    def _option(self, project: KnownProject) -> tuple[Row, str]:
        workspace = shell_of(self).workspace
        when = short_date(project.last_active, workspace.today) if project.exists else "gone"
        row = Row(str(project.path), partial(self._text, project), project, when.rjust(_DATE_WIDTH))
        return row, workspace.places.abbreviate(project.path)

    def _text(self, project: KnownProject, width: int) -> Text:
        workspace = shell_of(self).workspace
        path = short_path(workspace.places.abbreviate(project.path), width - 2)
        mark = "● " if project.path == workspace.project.private_root else "  "
        text = joined((mark, "good"), plain(path, "" if project.exists else "muted"))
        holds = f"{count(project.sessions, 'transcript')}, {count(project.notes, 'note')} by Claude"
        return apart(text, plain(holds, "muted"), width) if width >= _WORDY_FROM else text

    def key_labels(self) -> dict[str, str]:
        return {"pick": "switch"}

    def picked(self, row: Row) -> None:
        shell, project = shell_of(self), row.value

        def open_it() -> MemoryLoader:
            held = shell.workspace
            config = load_config(held.places.config_file)
            return MemoryLoader(replace(held, project=find_project(project.path), config=config))

        if project.exists:
            shell.jobs.start(self, "open", open_it, self.dismiss)
        else:
            shell.tell(_GONE)
