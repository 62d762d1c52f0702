"""Our state files as typed values."""

from __future__ import annotations

from pathlib import Path
from typing import TypeVar

import msgspec

from strata_tui.errors import UnreadableError
from strata_tui.host.state import read_state

T = TypeVar("T")


def read_as(path: Path, shape: type[T]) -> T | None:
    """A state file's value, or `None` if there is no such file. Any other shape is damage."""
    value = read_state(path)
    try:
        return None if value is None else msgspec.convert(value, shape)
    except ValueError as error:
        raise UnreadableError(path, "it is damaged") from error
