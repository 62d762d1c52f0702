"""List everything that memory holds for this project."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence

from strata_tui.cli.invocation import Invocation, columns, is_repositorys, item_json
from strata_tui.documents.text import clip
from strata_tui.documents.word_breaks import folded
from strata_tui.errors import BadInputError
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory


def add_arguments(parser: ArgumentParser) -> None:
    kinds = [kind.value for kind in Kind]
    parser.add_argument(
        "--kind", action="append", choices=kinds, metavar="K", help=", ".join(kinds)
    )
    parser.add_argument("--client", metavar="NAME", help="only what is in this client's folder")
    parser.add_argument("--all", action="store_true", help="include other projects' items")


def run(call: Invocation) -> int:
    memory, kinds = call.memory(), call.options.kind or list(Kind)
    listed: Sequence[Item] = memory.everything if call.options.all else memory.items
    if call.options.client is not None:
        listed = _of_client(memory, call.options.client)
    items = [item for item in listed if item.kind in kinds]
    rows = (
        [
            i.kind,
            str(i.date or ""),
            clip(i.title, 60),
            f"{call.workspace.label(i.path)}:{i.line}",
            FROM_REPOSITORY * is_repositorys(call, i),
        ]
        for i in items
    )
    call.answer(
        [item_json(call, item) for item in items], [] if call.options.json else columns(list(rows))
    )
    return 0


def _of_client(memory: Memory, name: str) -> list[Item]:
    if found := [i for i in memory.items if name and folded(i.origin.client) == folded(name)]:
        return found
    known = ", ".join(memory.clients) or "none; they are Memory Kit's projects/<client>/ folders"
    raise BadInputError(f"no client is called {name!r} (known: {known})")
