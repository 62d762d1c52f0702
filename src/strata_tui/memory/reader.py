"""Reading the files of some systems, parsing only those that changed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from strata_tui.errors import UnreadableError, cause_of
from strata_tui.host.files import read_document
from strata_tui.host.stamps import UNKNOWN, Stamp, Sweep, day_of, stamp_of, sweep
from strata_tui.memory.item_cache import ItemCache
from strata_tui.model.item import Item, Problem
from strata_tui.systems.base import OpenedFile, Source, System


class Parsed(NamedTuple):
    """One file, as one system read it."""

    source: Source
    stamp: Stamp
    items: tuple[Item, ...]


class Reading(Struct):
    """The outcome of one pass. A file reached by two names, or by two systems, is read once."""

    swept: Sweep = {}
    # Some items age, so a reading holds for its day only.
    day: date | None = None
    items: list[Item] = []
    problems: dict[Path, Problem] = {}
    parsed: dict[tuple[str, str], Parsed] = {}
    claimed: set[tuple[int, int]] = set()
    absent: list[Path] = []
    # Every file lay in a watched place, so an equal sweep means an equal reading.
    is_watched: bool = False

    def report(self, error: UnreadableError) -> None:
        """Note a file that cannot be read."""
        self.problems.setdefault(Path(error.path), Problem(Path(error.path), error.cause))


class SystemsReader:
    """Keeps its last complete reading. Only `read_working` may run beside another call."""

    def __init__(self, systems: Sequence[System], cache: ItemCache) -> None:
        self._systems = systems
        self._cache = cache
        self.last = Reading()

    def sweep(self) -> Sweep:
        """The state of the places that the systems watch."""
        return sweep(path for system in self._systems for path in system.watched())

    def read_working(self) -> Reading:
        """Only the files of the first screen. They are few, so the cache is not opened."""
        reading = Reading()
        for system in self._systems:
            sources = system.working_sources(reading.report)
            reading.items += system.settle(self._items(reading, system, sources, None))
        return reading

    def read(self) -> Reading:
        """Everything. The same object comes back for as long as no file changes."""
        swept, day = self.sweep(), self._systems[0].workspace.today
        is_same = self.last.is_watched and (swept, day) == (self.last.swept, self.last.day)
        if is_same and not any(map(os.path.lexists, self.last.absent)):
            return self.last
        reading = Reading(swept, day, is_watched=True)
        for system in self._systems:
            sources = [
                *system.other_sources(reading.report),
                *system.working_sources(reading.report),
            ]
            reading.items += system.settle(self._items(reading, system, sources, self._cache))
        self._cache.save()
        self.last = reading
        return reading

    def _items(
        self, reading: Reading, system: System, sources: Iterable[Source], cache: ItemCache | None
    ) -> list[Item]:
        found: list[Item] = []
        for source in sources:
            try:
                stamp = _stamp(reading, source.path)
                if stamp is None or stamp[:2] in reading.claimed:
                    continue
                key = system.name, str(source.path)
                known = self.last.parsed.get(key)
                if known is None or known.stamp != stamp:
                    known = Parsed(source, stamp, _parse(system, source, stamp, cache))
            except UnreadableError as error:
                reading.report(error)
                continue
            reading.parsed[key] = known
            if known.items:
                reading.claimed.add(stamp[:2])
                found += known.items
        return found


def _parse(
    system: System, source: Source, stamp: Stamp, cache: ItemCache | None
) -> tuple[Item, ...]:
    if cache and (items := cache.take(system.name, source.path, stamp)) is not None:
        return items
    document = read_document(source.path)
    if document is None:
        return ()
    items = tuple(source.parse(OpenedFile(source.path, document.text, day_of(stamp))))
    if cache:
        cache.put(system.name, source.path, stamp, items, document.text)
    return items


def _stamp(reading: Reading, path: Path) -> Stamp | None:
    if (stamp := reading.swept.get(str(path), UNKNOWN)) is not UNKNOWN:
        return stamp
    try:
        stamp = stamp_of(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(path):
            raise UnreadableError(path, "it is a link to nothing") from None
        reading.absent.append(path)
        return None
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error
    reading.is_watched = False
    return stamp
