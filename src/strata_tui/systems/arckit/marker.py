"""`.last-session`, and which commits it leaves to be logged.

The marker has milliseconds and git has seconds, so it cannot tell which commits of its own
second were logged. For a marker that we wrote, our state has their ids; else the log tells.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.host.git import Commit
from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import ARCKIT
from strata_tui.systems.arckit.log import LogEntry, subject_of
from strata_tui.writing.edits import Edits

_SECOND = timedelta(seconds=1)
_FIRST_RUN = timedelta(hours=4)


class _Logged(Struct):
    marker: str
    logged: list[str]


class Marker:
    """One log's marker, as a Plan sees it."""

    def __init__(self, workspace: Workspace, edits: Edits, path: Path) -> None:
        self._workspace, self._edits, self._path = workspace, edits, path
        self._files, self._name = files_of(ARCKIT, workspace), f"{key_of(path.parent)}.json"
        self._text = edits.read(path).strip()
        held = None
        with suppress(UnreadableError):
            held = self._files.read(_Logged, self._name)
        self._is_ours = held is not None and held.marker == self._text
        self._logged = set(held.logged if held else ())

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
