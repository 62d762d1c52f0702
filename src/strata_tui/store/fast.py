"""Answers that a hook works out once and reuses while their sources stay as they were.

The guard reads one before every tool call, so this imports only `json` and `os`.
"""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

VERSION = 1
_LARGE_PRIME = 2**89 - 1
_LONGEST_BOOKKEEPING = 1 << 20


def _own_folder(environ: "Mapping[str, str]", variable: str, default: str) -> str:
    """As `Places` finds our state or cache folder, without the cost of `pathlib`."""
    base = environ.get(variable, "")
    if not os.path.isabs(base):
        base = os.path.join(environ.get("HOME") or os.path.expanduser("~"), default)
    return os.path.join(base, "strata-tui")


def state_folder(environ: "Mapping[str, str]") -> str:
    """Our state for all projects."""
    return _own_folder(environ, "XDG_STATE_HOME", ".local/state")


def private_folder(environ: "Mapping[str, str]", *names: str) -> str:
    """A folder in our state, made for the person's eyes only if it is missing."""
    for depth in range(len(names) + 1):
        folder = os.path.join(state_folder(environ), *names[:depth])
        os.makedirs(folder, 0o700, exist_ok=True)
    return folder


def answer_path(environ: "Mapping[str, str]", folder: str, name: str) -> str:
    """Where an answer for sessions launched in a folder is kept."""
    digest = int.from_bytes(os.fsencode(folder)) % _LARGE_PRIME
    cache = _own_folder(environ, "XDG_CACHE_HOME", ".cache")
    return os.path.join(cache, "hooks", f"{digest:x}-{name}.json")


def stamp_of(path: str) -> list[int]:
    """Changes whenever the file does, or the list of a folder's entries. Empty if it is missing."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return []
    return [status.st_ctime_ns, status.st_size, status.st_ino]


def stored_answer(environ: "Mapping[str, str]", folder: str, name: str) -> "dict[str, Any] | None":
    """The stored answer, unless it is missing, damaged or out of date."""
    try:
        with open(answer_path(environ, folder, name), "rb") as file:
            held: dict[str, Any] = json.loads(file.read())
        is_current = (
            held["version"] == VERSION
            and held["folder"] == folder
            and all(environ.get(key) == value for key, value in held["variables"].items())
            and all(_is_unchanged(path, stamp) for path, stamp in held["stamps"].items())
        )
        return held if is_current and isinstance(held["value"], dict) else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _is_unchanged(path: str, then: list[int]) -> bool:
    now = stamp_of(path)
    if now == then:
        return True
    # The client adds bookkeeping to a transcript after the session's last hook has run.
    if not (path.endswith(".jsonl") and now and then and now[2] == then[2]):
        return False
    if not 0 < now[1] - then[1] < _LONGEST_BOOKKEEPING:
        return False
    with open(path, "rb") as file:
        file.seek(then[1])
        added = file.read()
    return b'"sessionId"' in added and b'"message"' not in added and b'Title"' not in added
