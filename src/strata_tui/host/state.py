"""Our own files: private, versioned JSON, replaced atomically."""

from __future__ import annotations

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from strata_tui.errors import UnreadableError, WriteError, cause_of
from strata_tui.host.files import read_bytes

FORMAT_VERSION = 1


class NewerFormatError(UnreadableError):
    """A later release wrote this file, so this one leaves it untouched."""


def encode_state(value: dict[str, Any]) -> bytes:
    """The bytes of a state file."""
    return json.dumps({"version": FORMAT_VERSION, **value}, indent=1).encode() + b"\n"


def read_state(path: Path) -> dict[str, Any] | None:
    """A state file's keys, or `None` if there is no such file."""
    data = read_bytes(path)
    if data is None:
        return None
    try:
        value = json.loads(data)
        version = int(value["version"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UnreadableError(path, "it is damaged") from error
    if version > FORMAT_VERSION:
        raise NewerFormatError(path, f"it has format {version}; upgrade strata-tui to use it")
    return dict(value)


def make_private_folder(folder: Path) -> None:
    """Create a folder, and those above it, for the person's eyes only."""
    for missing in reversed([path for path in (folder, *folder.parents) if not path.is_dir()]):
        missing.mkdir(mode=0o700, exist_ok=True)


def write_private(path: Path, data: bytes) -> None:
    """Replace one of our files; after a crash it holds the old bytes or the new."""
    try:
        make_private_folder(path.parent)
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".tmp")
        try:
            with open(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            os.replace(temporary, path)
        except OSError:
            os.unlink(temporary)
            raise
    except OSError as error:
        raise WriteError(f"{path}: {cause_of(error)}") from error


def write_state(path: Path, value: dict[str, Any]) -> None:
    """Save a state file."""
    write_private(path, encode_state(value))
