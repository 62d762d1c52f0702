"""Our state files as typed values."""

from __future__ import annotations

from pathlib import Path
from typing import TypeVar

import msgspec

from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in
from strata_tui.host.state import read_state

T = TypeVar("T")


def read_each(folder: Path, shape: type[T]) -> tuple[dict[Path, T], list[UnreadableError]]:
    """The state files in a folder, in order, and those that cannot be read."""
    found, errors = {}, []
    for path in (folder / name for name in names_in(folder) if name.endswith(".json")):
        try:
            if (value := read_as(path, shape)) is not None:
                found[path] = value
        except UnreadableError as error:
            errors.append(error)
    return found, errors


def read_as(path: Path, shape: type[T]) -> T | None:
    """A state file's value, or `None` if there is no such file. Any other shape is damage."""
    value = read_state(path)
    try:
        return None if value is None else msgspec.convert(value, shape)
    except ValueError as error:
        raise UnreadableError(path, "it is damaged") from error
