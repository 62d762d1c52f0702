"""Every project that has memory or transcripts, by its real path."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace
from rich.text import Text

from strata_tui.documents.dates import age, short_date
from strata_tui.documents.text import count
from strata_tui.host.config import load_config
from strata_tui.host.project import find_project
from strata_tui.memory.loader import MemoryLoader
from strata_tui.transcripts.claude.projects import KnownProject, list_projects
from strata_tui.ui.pages.page import Page, blank, labelled, page_of, prose
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain, short_path
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import Listing

_GONE = "This folder no longer exists. The audit offers to adopt memory that a rename stranded."


class ProjectsScreen(Listing[MemoryLoader]):
    """Returns a loader for the project that the person chose."""

    OPENS = "switch"

    def __init__(self) -> None:
        super().__init__("Projects")

    def on_mount(self) -> None:
        loader = shell_of(self).loader

        def read() -> list[KnownProject]:
            named = (item.project_path for item in loader.load().everything)
            return list_projects(loader.workspace, named)

        shell_of(self).jobs.start(self, "projects", read, self._show)

    def _show(self, projects: list[KnownProject]) -> None:
        today = shell_of(self).workspace.today
        self.list.show(
            [
                Row(
                    str(p.path),
                    partial(self._text, p),
                    p,
                    short_date(p.last_active, today) if p.exists else "gone",
                )
                for p in projects
            ]
        )
        self.summarise(count(len(projects), "project"))

    def _text(self, project: KnownProject, width: int) -> Text:
        workspace = shell_of(self).workspace
        path = short_path(workspace.places.abbreviate(project.path), width - 2)
        mark = "● " if project.path == workspace.project.private_root else "  "
        return joined((mark, "good"), plain(path, "" if project.exists else "muted"))

    def page(self) -> Page:
        project: KnownProject = self.list.value
        workspace = shell_of(self).workspace
        lines = [
            labelled("Folder", workspace.places.abbreviate(project.path)),
            labelled("Active", age(project.last_active, workspace.today) or "never"),
            labelled("Sessions", str(project.sessions)),
            labelled("Notes", f"{project.notes} by Claude"),
        ]
        lines += [] if project.exists else [blank(), *prose(_GONE, "muted")]
        return page_of(str(project.path), project.path.name, lines)

    def on_row_list_opened(self) -> None:
        shell, project = shell_of(self), self.list.value
        if not project.exists:
            shell.tell(_GONE)
            return

        def open_it() -> MemoryLoader:
            held = shell.workspace
            config = load_config(held.places.config_file)
            return MemoryLoader(replace(held, project=find_project(project.path), config=config))

        shell.jobs.start(self, "open", open_it, self.dismiss)
