"""List everything that memory holds for this project."""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.invocation import Invocation, columns, is_repositorys, item_json
from strata_tui.documents.text import clip
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.model.item import Kind


def add_arguments(parser: ArgumentParser) -> None:
    kinds = [kind.value for kind in Kind]
    parser.add_argument(
        "--kind", action="append", choices=kinds, metavar="K", help=", ".join(kinds)
    )
    parser.add_argument("--all", action="store_true", help="include other projects' items")


def run(call: Invocation) -> int:
    memory, kinds = call.memory(), call.options.kind or list(Kind)
    items = [
        i for i in (memory.everything if call.options.all else memory.items) if i.kind in kinds
    ]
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
