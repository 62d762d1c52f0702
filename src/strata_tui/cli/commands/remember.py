"""Keep one fact, dated today."""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.call import Call
from strata_tui.cli.confirm import add_write_flags, write_and_answer
from strata_tui.model.draft import Entry, Part
from strata_tui.ritual.jots import propose_entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")
    add_write_flags(parser)


def run(call: Call) -> int:
    fact = Entry(Part.FACTS, " ".join(call.options.text))
    return write_and_answer(call, propose_entry(call.library, fact))
