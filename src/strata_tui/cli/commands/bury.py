"""Add one dead end to the graveyard."""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.confirm import add_write_flags, write_and_answer
from strata_tui.cli.invocation import Invocation
from strata_tui.documents.text import one_line
from strata_tui.errors import BadInputError
from strata_tui.model.draft import Entry, Part
from strata_tui.notes.add import propose_entry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="what was tried")
    parser.add_argument("--why", required=True, metavar="W", help="why it failed")
    parser.add_argument("--instead", default="", metavar="I", help="what to do instead")
    parser.add_argument("--context", default="", metavar="C", help="what it was tried for")
    parser.add_argument("--retry-when", default="", metavar="R", help="when to try it again")
    parser.add_argument(
        "--trigger",
        action="append",
        default=[],
        metavar="T",
        help="a command, path or text to stop at",
    )
    parser.add_argument("--share", action="store_true", help="let git publish a new graveyard")
    add_write_flags(parser)


def run(call: Invocation) -> int:
    options = call.options
    if not options.why.strip():
        raise BadInputError("--why is empty; a dead end is only useful with its reason")
    details = {
        n: one_line(getattr(options, n)) for n in ("why", "instead", "context", "retry_when")
    }
    details["triggers"] = "\n".join(map(one_line, options.trigger))
    entry = Entry(Part.DEAD_ENDS, " ".join(options.text), {n: v for n, v in details.items() if v})
    return write_and_answer(call, propose_entry(call.loader, entry, options.share))
