"""Reading all systems into one Memory, parsing only the files that changed."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

from strata_tui.errors import UnreadableError, cause_of
from strata_tui.host.files import read_document
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item, Problem
from strata_tui.model.memory import Memory
from strata_tui.systems.base import Opened, Report, Source, System
from strata_tui.systems.registry import Systems

_Stamp = tuple[int, int, int, int]
_Parsed = dict[tuple[str, str], tuple[_Stamp, tuple[Item, ...]]]


class Library:
    """A project's systems, and what was last read from them. Threads may share one."""

    def __init__(self, workspace: Workspace) -> None:
        self.systems = Systems(workspace)
        terms = [term for system in self.systems for term in system.sensitive_terms()]
        config = replace(
            workspace.config, sensitive_terms=(*workspace.config.sensitive_terms, *terms)
        )
        self.workspace = replace(workspace, config=config)
        self._parsed: _Parsed = {}
        self._lock = threading.Lock()

    def load_working(self) -> Memory:
        """Only what the first screen needs."""
        return self._load(complete=False)

    def load(self) -> Memory:
        """Everything, as it is on disk now."""
        with self._lock:
            return self._load(complete=True)

    def _load(self, complete: bool) -> Memory:
        problems: dict[Path, Problem] = {}

        def report(error: UnreadableError) -> None:
            problems.setdefault(Path(error.path), Problem(Path(error.path), error.cause))

        reading = _Reading(self._parsed, report)
        items: list[Item] = []
        for system in self.systems:
            found = reading.items(system, system.other_sources(report)) if complete else []
            items += system.settle(found + reading.items(system, system.working_sources(report)))
        if complete:
            self._parsed = reading.parsed
        owns = cache(self.workspace.owns)
        return Memory(
            tuple(item for item in items if owns(item.project, item.project_path)),
            tuple(item for item in items if not owns(item.project, item.project_path)),
            tuple(problems.values()),
            complete,
        )


class _Reading:
    """One sweep. A file reached by two names, or by two systems, is read once."""

    def __init__(self, earlier: _Parsed, report: Report) -> None:
        self.parsed: _Parsed = {}
        self._earlier = earlier
        self._report = report
        self._claimed: set[tuple[int, int]] = set()

    def items(self, system: System, sources: Iterable[Source]) -> list[Item]:
        found: list[Item] = []
        for source in sources:
            try:
                found += self._read(system, source)
            except UnreadableError as error:
                self._report(error)
        return found

    def _read(self, system: System, source: Source) -> tuple[Item, ...]:
        status = _status(source.path)
        if status is None or (status.st_dev, status.st_ino) in self._claimed:
            return ()
        key = system.name, str(source.path)
        stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        known = self._earlier.get(key)
        if known is None or known[0] != stamp:
            document = read_document(source.path)
            if document is None:
                return ()
            opened = Opened(source.path, document.text, _day_of(status.st_mtime))
            known = stamp, tuple(source.parse(opened))
        self.parsed[key] = known
        if known[1]:
            self._claimed.add((status.st_dev, status.st_ino))
        return known[1]


def _status(path: Path) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(path):
            raise UnreadableError(path, "it is a link to nothing") from None
        return None
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error


def _day_of(timestamp: float) -> date:
    try:
        return date.fromtimestamp(timestamp)
    except (ValueError, OverflowError, OSError):
        return date.min


def text_of(item: Item) -> str:
    """An item's own lines, read from disk now."""
    document = read_document(item.path)
    if document is None:
        raise UnreadableError(item.path, "it is no longer there")
    if item.last_line is None:
        return document.text
    return "\n".join(document.text.split("\n")[item.line - 1 : item.last_line])
