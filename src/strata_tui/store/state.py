"""Our own files: private, versioned JSON, replaced atomically."""

from __future__ import annotations

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from strata_tui.documents.regex import regex
from strata_tui.errors import UnreadableError, WriteError, cause_of
from strata_tui.host.files import names_in, read_bytes
from strata_tui.host.unix import is_running

FORMAT_VERSION = 1
# The record of a change to 10,000 files is the largest, at about 4 MiB.
_MAX_STATE_BYTES = 64 * 1024 * 1024
_TEMPORARY = regex(r"\.(\d{1,10})-\w+\.tmp")

T = TypeVar("T")


class NewerFormatError(UnreadableError):
    """A later release wrote this file, so this one leaves it untouched."""


def encode_state(value: dict[str, Any]) -> bytes:
    """The bytes of a state file."""
    return json.dumps({"version": FORMAT_VERSION, **value}, indent=1).encode() + b"\n"


def read_state(path: Path) -> dict[str, Any] | None:
    """A state file's keys, or `None` if there is no such file."""
    data = read_bytes(path, _MAX_STATE_BYTES)
    if data is None:
        return None
    try:
        value = json.loads(data)
        version = int(value["version"])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise UnreadableError(path, "it is damaged") from error
    if version > FORMAT_VERSION:
        raise NewerFormatError(path, f"it has format {version}; upgrade strata-tui to use it")
    return dict(value)


def refuse_if_newer(path: Path) -> None:
    """Raise a WriteError if this is a state file of a later release, which we must not replace."""
    try:
        if path.suffix == ".json":
            read_state(path)
    except NewerFormatError as error:
        raise WriteError(str(error)) from error
    except UnreadableError:
        return


def make_private_folder(folder: Path) -> None:
    """Create a folder, and those above it, for the person's eyes only."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.is_dir()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def write_private(path: Path, data: bytes) -> None:
    """Replace one of our files; after a crash it holds the old bytes or the new."""
    refuse_if_newer(path)
    try:
        make_private_folder(path.parent)
        descriptor, temporary = tempfile.mkstemp(".tmp", f".{os.getpid()}-", path.parent)
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            os.replace(temporary, path)
        except BaseException:
            Path(temporary).unlink(missing_ok=True)
            raise
    except OSError as error:
        raise WriteError(f"{path}: {cause_of(error)}") from error


def sweep_temporaries(folder: Path) -> None:
    """Remove the files that `write_private` had begun when its process was killed."""
    for name in names_in(folder):
        if (match := _TEMPORARY.fullmatch(name)) and not is_running(int(match[1])):
            with suppress(OSError):
                os.unlink(folder / name)


def write_state(path: Path, value: dict[str, Any]) -> None:
    """Save a state file."""
    write_private(path, encode_state(value))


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
