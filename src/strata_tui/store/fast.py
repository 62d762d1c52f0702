"""The hooks' door to the stores, and to answers that hold while their sources stay the same.

The guard reads one before every tool call, so this imports only `json` and `os`.
"""

import json
import os

from strata_tui.store.table import HOOK_ANSWERS, RECALL_INDEX, Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Mapping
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
    make_private(os.path.dirname(path))
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        json.dump({"version": store.version, **value}, file)


def make_private(folder: str) -> None:
    """Create a folder, and those above it, for the person's eyes only."""
    if not os.path.isdir(folder):
        make_private(os.path.dirname(folder))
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
    return path_in(HOOK_ANSWERS, environ, f"{short_name(folder)}-{name}.json")


def for_agent(name: str, agent: str) -> str:
    """The name of something that each agent has of its own."""
    return name if agent == "claude" else f"{agent}-{name}"


def short_name(folder: str) -> str:
    return f"{int.from_bytes(os.fsencode(folder)) % _LARGE_PRIME:x}"


def recall_path(environ: "Mapping[str, str]", folder: str, ending: str) -> str:
    """A file of the recall index of the worktree around a folder."""
    root = folder
    while not os.path.lexists(os.path.join(root, ".git")):
        if root == (root := os.path.dirname(root)):
            root = folder
            break
    return path_in(RECALL_INDEX, environ, short_name(root) + ending)


def is_named_in_memory(environ: "Mapping[str, str]", folder: str, path: str) -> bool:
    """Whether recall could know of a file. Most calls end here, before SQLite is loaded."""
    try:
        with open(recall_path(environ, folder, ".names"), "rb") as file:
            names = file.read()
        *folders, name = os.fsencode(path).split(b"/")
    except (OSError, ValueError):
        return False
    return any(b"\n%b\n" % part in names for part in (name, *(b"%b/" % each for each in folders)))


def quick_stamp(path: str) -> list[int]:
    """Changes whenever the file does, or the list of a folder's entries. Empty if it is missing."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return []
    return [status.st_ctime_ns, status.st_size, status.st_ino]


def stored_answer(
    environ: "Mapping[str, str]",
    folder: str,
    name: str,
    may_grow: "Growth | None" = None,
    may_change: "Container[str]" = (),
) -> "dict[str, Any] | None":
    """The stored answer, unless it is missing, damaged or out of date."""
    held = read_small(HOOK_ANSWERS, answer_path(environ, folder, name))
    try:
        is_current = (
            held["folder"] == folder
            and all(environ.get(key) == value for key, value in held["variables"].items())
            and all(
                (stamp and path in may_change) or _is_unchanged(path, stamp, may_grow)
                for path, stamp in held["stamps"].items()
            )
        )
        return held if is_current and isinstance(held["value"], dict) else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _is_unchanged(path: str, then: list[int], may_grow: "Growth | None") -> bool:
    now = quick_stamp(path)
    if now == then:
        return True
    return bool(may_grow and now and then and now[2] == then[2] and may_grow(path, then[1], now[1]))
