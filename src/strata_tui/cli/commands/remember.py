"""Keep one fact, dated today."""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.confirm import add_write_flags, write_and_answer
from strata_tui.cli.invocation import Invocation
from strata_tui.model.draft import Entry, Part
from strata_tui.notes.add import propose_entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")
    parser.add_argument("--share", action="store_true", help="let git publish a new hot cache")
    add_write_flags(parser)


def run(call: Invocation) -> int:
    fact = Entry(Part.FACTS, " ".join(call.options.text))
    return write_and_answer(call, propose_entry(call.loader, fact, call.options.share))
