"""ArcKit behind the common interface. It joins every close, and hands nothing off."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from strata_tui.documents.markdown import Markdown
from strata_tui.host.files import spelled
from strata_tui.host.workspace import Workspace
from strata_tui.systems.arckit import log
from strata_tui.systems.arckit.marker import Marker
from strata_tui.systems.base import Closing, Report, Source, System
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import keep_private

_LOG = "sessions.md"
_ARCHIVE = "sessions-archive.md"


class ArcKit(System):
    """In use where `.arckit/` exists. A `projects/` folder alone could be anyone's."""

    name = log.NAME
    label = "ArcKit"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._first_planned: dict[tuple[str, ...], datetime] = {}

    @property
    def _root(self) -> Path:
        """The hook works where Claude was started."""
        project = self.workspace.project
        return project.launch if os.path.isdir(project.launch / ".arckit") else project.root

    def _path(self, name: str) -> Path:
        return spelled(self._root / ".arckit", f"memory/{name}")

    def _sources(self, name: str) -> Sequence[Source]:
        return [Source(self._path(name), partial(log.parse_log, self.workspace.project.name))]

    def in_use(self) -> bool:
        return os.path.isdir(self._root / ".arckit")

    def watched(self) -> Iterable[Path]:
        return [self._path(_LOG), self._path(_ARCHIVE)]

    def working_sources(self, report: Report) -> Iterable[Source]:
        return self._sources(_LOG)

    def other_sources(self, report: Report) -> Iterable[Source]:
        return self._sources(_ARCHIVE)

    def join_close(self, edits: Edits, closing: Closing) -> None:
        if self.in_use():
            with edits.group("ArcKit's log", optional=True, best_effort=True):
                self._log_commits(edits, closing)

    def _log_commits(self, edits: Edits, closing: Closing) -> None:
        path, archive = self._path(_LOG), self._path(_ARCHIVE)
        text, marker = edits.read(path), Marker(self.workspace, edits, self._path(".last-session"))
        commits = marker.unlogged(log.find_entries(Markdown(text)), closing.at)
        if not commits:
            return
        # Planning again for the same commits must give the bytes that the person was shown.
        now = self._first_planned.setdefault(tuple(c.id for c in commits), self.workspace.now())
        folder = "".join(f"{n}/" for n in self._root.relative_to(self.workspace.project.root).parts)
        text = log.with_entry(text, log.entry_lines(commits, now, folder))
        text, archived = log.trimmed(text, edits.read(archive))
        if archived != edits.read(archive):
            if not edits.exists(archive) and not closing.share:
                keep_private(self.workspace, edits, archive)
            edits.write(archive, archived)
        edits.write(path, text)
        marker.advance(now, commits)
