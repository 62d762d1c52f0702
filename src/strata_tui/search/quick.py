"""Searching indexes that are known to be current, without loading the rest of the program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from strata_tui.search.ranking import Indexes
from strata_tui.search.turn_ranking import TurnSource
from strata_tui.store.fast import stored_answer
from strata_tui.store.reading import reading


class Setting(NamedTuple):
    """What printing a hit takes besides the hit."""

    root: str
    home: str
    # The rows of the dead ends and handoffs that others committed.
    repositorys: Sequence[int]
    # How to get search by meaning, where it is off.
    advice: str


def answer_name(is_wide: bool) -> str:
    return "search-all" if is_wide else "search"


def current_indexes(
    environ: Mapping[str, str], folder: str, is_wide: bool
) -> tuple[Indexes, Setting] | None:
    """What `search/readiness.py` stored, unless anything has changed since."""
    if not (held := stored_answer(environ, folder, answer_name(is_wide))):
        return None
    value = held["value"]
    turns = [TurnSource(reading(path), *project) for path, *project in value["turns"]]
    return Indexes(reading(value["items"]), value["owners"], turns), Setting(*value["setting"])
