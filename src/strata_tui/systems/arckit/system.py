"""ArcKit behind the common interface. It joins every close, and hands nothing off.

`.last-session` has milliseconds and git has seconds, so it cannot tell which commits of its own
second were logged. For a marker that we wrote, our state has their ids; else the log tells.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.markdown import Markdown
from strata_tui.host.files import spelled
from strata_tui.host.git import Commit
from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import ARCKIT
from strata_tui.systems.arckit import log
from strata_tui.systems.arckit.log import LogEntry, subject_of
from strata_tui.systems.base import Closing, Report, Source, System
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import keep_private, write_privately

_LOG = "sessions.md"
_ARCHIVE = "sessions-archive.md"
_MARKER = ".last-session"

_SECOND = timedelta(seconds=1)
_FIRST_RUN = timedelta(hours=4)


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
                self._log_commits(edits, closing.at, closing.share)

    def join_session_end(self, edits: Edits) -> None:
        config = self.workspace.config
        if not (config.arckit_log and self.in_use()):
            return
        missing = [p for p in map(self._path, (_LOG, _MARKER)) if not edits.exists(p)]
        self._log_commits(edits, self.workspace.now(), config.share_with_team)
        # Nobody saw a diff, so nobody has agreed to publish a new file.
        for path in () if config.share_with_team else filter(edits.exists, missing):
            keep_private(self.workspace, edits, path)

    def _log_commits(self, edits: Edits, work_ended: datetime, share: bool) -> None:
        path, archive = self._path(_LOG), self._path(_ARCHIVE)
        text, marker = edits.read(path), Marker(self.workspace, edits, self._path(_MARKER))
        commits = marker.unlogged(log.find_entries(Markdown(text)), work_ended)
        if not commits:
            return
        # Planning again for the same commits must give the bytes that the person was shown.
        now = self._first_planned.setdefault(tuple(c.id for c in commits), self.workspace.now())
        folder = "".join(f"{n}/" for n in self._root.relative_to(self.workspace.project.root).parts)
        text = log.with_entry(text, log.entry_lines(commits, now, folder))
        text, archived = log.trimmed(text, edits.read(archive))
        if archived != edits.read(archive):
            write_privately(self.workspace, edits, archive, archived, share)
        edits.write(path, text)
        marker.advance(now, commits)


class _Logged(Struct):
    marker: str | None
    logged: list[str]


class Marker:
    """One log's marker, as a Plan sees it."""

    def __init__(self, workspace: Workspace, edits: Edits, path: Path) -> None:
        self._workspace, self._edits, self._path = workspace, edits, path
        self._files, self._name = files_of(ARCKIT, workspace), f"{key_of(path.parent)}.json"
        self._text = edits.read(path).strip()
        held = self._files.read_or(_Logged(None, []), self._name)
        self._is_ours, self._logged = held.marker == self._text, set(held.logged)

    def unlogged(self, entries: Sequence[LogEntry], work_ended: datetime) -> list[Commit]:
        """The commits to log, oldest first. Without a marker, the log's top entry stands in."""
        marked = self._moment()
        newest = max((entry.at for entry in entries if entry.at), default=None)
        if marked:
            start = marked.replace(microsecond=0)
            unsure_until, start = start, start - _SECOND * self._is_ours
        elif newest and newest <= self._workspace.now():
            start, unsure_until = newest, newest + 59 * _SECOND
        else:
            start = unsure_until = work_ended - _FIRST_RUN
        subjects = {subject for entry in entries for subject in entry.rows.get("summary", [])}

        def is_logged(commit: Commit) -> bool:
            # An amended or rebased commit is new to git, but was written before the marker.
            may_be = commit.authored < start if self._is_ours else commit.authored <= unsure_until
            return commit.id in self._logged or (may_be and subject_of(commit) in subjects)

        return [c for c in self._workspace.git.commits_since(start) if not is_logged(c)]

    def _moment(self) -> datetime | None:
        try:
            moment = datetime.fromisoformat(self._text)
            moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
            if moment <= self._workspace.now() + timedelta(days=1):
                return moment
        except (ValueError, OverflowError):
            pass
        if self._text:
            self._edits.notice(f"{self._path} holds no past time, so it is set anew")
        return None

    def advance(self, now: datetime, commits: Sequence[Commit]) -> None:
        """Move past the commits' last second, or the hook would log them again."""
        second = now.replace(microsecond=0)
        moment = second + _SECOND if any(c.committed >= second for c in commits) else now
        text = moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        recent = self._workspace.git.commits_since(second - _SECOND)
        known = self._logged | {commit.id for commit in commits}
        logged = sorted(commit.id for commit in recent if commit.id in known)
        self._edits.write(self._path, text)
        self._edits.keep(self._files, _Logged(text, logged), self._name)
