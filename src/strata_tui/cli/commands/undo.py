"""Take back a change; by default the newest that is not yet undone."""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.confirm import add_write_flags, write_and_answer
from strata_tui.cli.invocation import Invocation
from strata_tui.writing.undo import propose_undo


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", default="", metavar="ID", help="from strata-tui history")
    add_write_flags(parser, scans=False)


def run(call: Invocation) -> int:
    return write_and_answer(call, propose_undo(call.workspace, call.options.id))
