"""Add, finish or drop an open step without a close.

For done and drop, TEXT is the step, or words that only one step has.
"""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.confirm import add_write_flags, write_and_answer
from strata_tui.cli.invocation import Invocation
from strata_tui.notes.steps import propose_new_step, propose_step_end


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "done", "drop"))
    parser.add_argument("text", nargs="+", metavar="TEXT")
    parser.add_argument("--thread", metavar="NAME", help="the step's thread; '' for none")
    parser.add_argument("--share", action="store_true", help="let git publish a new handoff")
    add_write_flags(parser)


def run(call: Invocation) -> int:
    options, text = call.options, " ".join(call.options.text)
    if options.action == "add":
        proposal = propose_new_step(call.loader, text, options.thread, options.share)
    else:
        proposal = propose_step_end(call.loader, text, options.action == "done", options.thread)
    return write_and_answer(call, proposal)
