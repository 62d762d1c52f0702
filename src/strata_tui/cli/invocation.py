"""What a command is given, and how it reads input and speaks."""

from __future__ import annotations

import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from strata_tui.cli.streams import harmless, has_terminal
from strata_tui.documents.encoding import Document
from strata_tui.documents.text import one_line
from strata_tui.errors import BadInputError, UnreadableError
from strata_tui.host.files import MAX_FILE_BYTES, as_document, read_document
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress
from strata_tui.scan import mask_secrets

if TYPE_CHECKING:
    from strata_tui.close.choices import Close
    from strata_tui.harvest.gathering import Harvest

_QUIET_SECONDS = 0.5


class Invocation(Struct, dict=True):
    """One run of a command."""

    workspace: Workspace
    options: Namespace

    @cached_property
    def loader(self) -> MemoryLoader:
        """The project's memory systems."""
        return MemoryLoader(self.workspace)

    def memory(self) -> Memory:
        """Everything that can be read, after one line for each file that cannot."""
        memory = self.loader.load()
        for problem in memory.problems:
            warn(str(problem))
        return memory

    def answer(self, value: object, lines: Iterable[str]) -> None:
        """Print `value` under `--json`, and else the lines."""
        if self.options.json:
            print(json.dumps(_masked(value), indent=2, default=str))
        else:
            say("\n".join(lines))

    def open_app(self, close: Close | None = None, harvest: Harvest | None = None) -> int:
        """Run the app, which opens on a close or a harvest if it is given one."""
        if not has_terminal():
            raise BadInputError("the app needs a terminal; see strata-tui --help for commands")
        # Textual draws only after a change; at its own 60, a key would wait up to 17 ms for that.
        os.environ.setdefault("TEXTUAL_FPS", "240")
        from strata_tui.ui.app import run_app

        return run_app(self.loader, close, harvest)


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(inner) for inner in value]
    return mask_secrets(value) if isinstance(value, str) else value


def printable(text: str) -> str:
    """Text without secrets, that cannot act on the terminal and that its encoding can carry."""
    return harmless(mask_secrets(text))


def say(text: str) -> None:
    """Print to the person."""
    if text:
        print(printable(text))


def warn(message: str) -> None:
    """One line on stderr."""
    print(printable(f"strata-tui: {one_line(message)}"), file=sys.stderr)


def id_width(ids: Iterable[str]) -> int:
    """How much of sessions' ids tells them apart. Codex's begin with the time."""
    distinct = set(ids)
    return next((n for n in (8, 13, 18) if len({key[:n] for key in distinct}) == len(distinct)), 99)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of cells as aligned lines."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 60) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def is_repositorys(call: Invocation, item: Item) -> bool:
    """Whether it is a dead end or a handoff that someone else committed."""
    is_told = item.kind in (Kind.DEAD_END, Kind.HANDOFF)
    return is_told and call.loader.authorship.is_repositorys(item)


def item_json(call: Invocation, item: Item) -> dict[str, object]:
    """An item as `list` and `search` print it."""
    return item.listed | {"from_repository": is_repositorys(call, item)}


def read_input(name: str) -> Document:
    """A file, or standard input for `-`."""
    if name == "-":
        return as_document(Path("stdin"), sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
    document = read_document(Path(name))
    if document is None:
        raise UnreadableError(name, "no such file")
    return document


@contextmanager
def progress_line(label: str) -> Iterator[Progress]:
    """A function that shows how far the work is. Quick work, and a pipe, show nothing."""
    quiet_until, shown = time.monotonic() + _QUIET_SECONDS, ""

    def show(done: int, total: int) -> None:
        nonlocal shown
        text = f"{label} {100 * done // max(total, 1)}%"
        if text != shown and time.monotonic() > quiet_until and sys.stderr.isatty():
            shown = text
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
