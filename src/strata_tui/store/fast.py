"""The hooks' door to the stores, and to answers that hold while their sources stay the same.

The guard reads one before every tool call, so this imports only `json` and `os`.
"""

import json
import os

from strata_tui.store.table import HOOK_ANSWERS, Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    # Whether it is no matter that a file has grown from one size to another.
    Growth = Callable[[str, int, int], bool]

_LARGE_PRIME = 2**89 - 1


def path_in(store: Store, environ: "Mapping[str, str]", name: str) -> str:
    """A file in a store that all projects share."""
    return os.path.join(store.home(environ), store.name, name)


def session_file(store: Store, environ: "Mapping[str, str]", session: str) -> str:
    """A session's file in such a store."""
    return path_in(store, environ, f"session-{''.join(filter(str.isalnum, session))[:64]}.json")


def write_small(store: Store, path: str, value: "dict[str, Any]") -> None:
    """Save a file whose loss in a crash costs nothing, for the person's eyes only."""
    _make_private(os.path.dirname(path))
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        json.dump({"version": store.version, **value}, file)


def _make_private(folder: str) -> None:
    if not os.path.isdir(folder):
        _make_private(os.path.dirname(folder))
        os.makedirs(folder, 0o700, exist_ok=True)


def read_small(store: Store, path: str) -> "dict[str, Any]":
    """A file's keys; none if it is missing, damaged or of another version."""
    try:
        with open(path, "rb") as file:
            held: dict[str, Any] = json.load(file)
        return held if held["version"] == store.version else {}
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}


def forget_oldest_files(store: Store, environ: "Mapping[str, str]") -> None:
    """Keep a store within its bound."""
    held = list(os.scandir(path_in(store, environ, "")))
    if len(held) > store.most:
        for entry in sorted(held, key=lambda entry: entry.stat().st_mtime)[: -store.most]:
            os.unlink(entry)


def answer_path(environ: "Mapping[str, str]", folder: str, name: str) -> str:
    """Where an answer for sessions launched in a folder is kept."""
    digest = int.from_bytes(os.fsencode(folder)) % _LARGE_PRIME
    return path_in(HOOK_ANSWERS, environ, f"{digest:x}-{name}.json")


def quick_stamp(path: str) -> list[int]:
    """Changes whenever the file does, or the list of a folder's entries. Empty if it is missing."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return []
    return [status.st_ctime_ns, status.st_size, status.st_ino]


def stored_answer(
    environ: "Mapping[str, str]", folder: str, name: str, may_grow: "Growth | None" = None
) -> "dict[str, Any] | None":
    """The stored answer, unless it is missing, damaged or out of date."""
    held = read_small(HOOK_ANSWERS, answer_path(environ, folder, name))
    try:
        is_current = (
            held["folder"] == folder
            and all(environ.get(key) == value for key, value in held["variables"].items())
            and all(_is_unchanged(path, stamp, may_grow) for path, stamp in held["stamps"].items())
        )
        return held if is_current and isinstance(held["value"], dict) else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _is_unchanged(path: str, then: list[int], may_grow: "Growth | None") -> bool:
    now = quick_stamp(path)
    if now == then:
        return True
    return bool(may_grow and now and then and now[2] == then[2] and may_grow(path, then[1], now[1]))
