"""Failures that reach the person as one line, each with its exit code."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path


class StrataError(Exception):
    """A failure whose message names its cause."""

    exit_code = 2


class BadInputError(StrataError):
    """The command line, a Draft or a settings file cannot be used."""


class UnreadableError(BadInputError):
    """One file cannot be read."""

    def __init__(self, path: str | PathLike[str], cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path = Path(path)
        self.cause = cause


class BlockedError(StrataError):
    """The security scan refused text that was about to be written."""

    exit_code = 3


class WriteError(StrataError):
    """Nothing was written."""

    exit_code = 4


class LockedError(WriteError):
    """Another program holds a lock."""


class ConflictError(WriteError):
    """A file changed between the preview and the write."""


def cause_of(error: OSError) -> str:
    """The system's reason, without the number and path that Python adds."""
    return (error.strerror or str(error)).lower()


@contextmanager
def as_write_error(path: str | PathLike[str]) -> Iterator[None]:
    """A failure of the system becomes one line that names this path."""
    try:
        yield
    except OSError as error:
        raise WriteError(f"{path}: {cause_of(error)}") from error
