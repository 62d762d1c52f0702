"""Storing an answer with the stamps of what it was made from, for `store/fast.py` to find."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from strata_tui.errors import WriteError
from strata_tui.host.places import NotedVariables
from strata_tui.host.workspace import Workspace
from strata_tui.store.fast import answer_path, forget_oldest_files, quick_stamp
from strata_tui.store.state import write_private
from strata_tui.store.table import HOOK_ANSWERS

# File times come from a clock that may be this far behind.
_TICK_NS = 12_000_000
_WHOLE_SECONDS_NS = 2_000_000_000

Stamps = dict[str, list[int]]


class AnswerStore:
    """For commands started in one folder. Make it before the sources are read."""

    def __init__(self, folder: str) -> None:
        self._folder, self._began = folder, time.time_ns()
        self._pinned: Stamps = {}

    def settle(self) -> None:
        """Begin afresh after writes of our own, which would pass for changes made meanwhile."""
        time.sleep(_TICK_NS / 1e9)
        self._began = time.time_ns()

    def pin(self, paths: Iterable[Path]) -> None:
        """The same with no wait, for stores that we have just written and are yet to read."""
        self._pinned = {path: quick_stamp(path) for path in map(str, paths)}

    def store(
        self,
        workspace: Workspace,
        name: str,
        value: dict[str, Any],
        sources: Iterable[Path | str],
        inherited: Mapping[str, list[int]] | None = None,
    ) -> Stamps | None:
        """Nothing is stored if a source changed while we read: we may have seen either state."""
        environ = workspace.places.environ
        if workspace.read_only or not isinstance(environ, NotedVariables):
            return None
        stamps = {path: quick_stamp(path) for path in map(str, sources)}
        unpinned = (stamp for path, stamp in stamps.items() if stamp != self._pinned.get(path))
        if any(map(self._is_too_new, unpinned)):
            return None
        stamps |= inherited or {}
        path = Path(answer_path(environ, self._folder, name))
        held = {
            "folder": self._folder,
            "variables": environ.asked,
            "stamps": stamps,
            "value": value,
        }
        with suppress(WriteError, OSError):
            data = json.dumps({"version": HOOK_ANSWERS.version, **held}).encode()
            write_private(path, data, is_durable=False)
            forget_oldest_files(HOOK_ANSWERS, environ)
        return stamps

    def _is_too_new(self, stamp: list[int]) -> bool:
        slack = _WHOLE_SECONDS_NS if stamp and stamp[0] % 10**9 == 0 else _TICK_NS
        return bool(stamp) and stamp[0] > self._began - slack
