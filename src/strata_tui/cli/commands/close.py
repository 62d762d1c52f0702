"""Close sessions: write a handoff, working memory, notes and dead ends.

It opens the wizard. With --yes or --dry-run it takes the wizard's defaults without a screen.
A Draft that was left waiting by `strata-tui draft` is used in place of the offline one.
"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from msgspec.structs import replace

from strata_tui.cli.confirm import add_write_flags, allowed_rules, write
from strata_tui.cli.invocation import Invocation, read_input, warn
from strata_tui.close import steps
from strata_tui.close.choices import Close, Request
from strata_tui.errors import BadInputError, StrataError
from strata_tui.model.draft import Part
from strata_tui.model.draft_json import draft_to_json, parse_draft
from strata_tui.sessions.open_threads import threads_to_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--session", action="append", default=[], metavar="ID", help="close this session"
    )
    parser.add_argument("--transcript", metavar="FILE", help="close the session in this file")
    parser.add_argument("--draft", metavar="FILE", help="use this Draft; - reads stdin")
    parser.add_argument("--next", action="append", default=[], metavar="TEXT", help="a next step")
    parser.add_argument("--share", action="store_true", help="let git publish new files")
    parser.add_argument(
        "--distill", action=BooleanOptionalAction, help="have `claude -p` write the Draft"
    )
    add_write_flags(parser)


def run(call: Invocation) -> int:
    options = call.options
    if not options.dry_run:
        call.workspace.refuse_if_read_only()
    if options.distill and options.draft:
        raise BadInputError("--distill writes the Draft, so it cannot go with --draft")
    if options.distill is not None:
        config = replace(call.workspace.config, always_distill=options.distill)
        call.workspace = replace(call.workspace, config=config)
    close = steps.begin(call.loader, _request(call))
    if worktree := close.other_worktree:
        warn(f"closing in {worktree}, where the work was done")
        close = steps.begin_in(worktree, close)
        call.workspace, call.loader = close.loader.workspace, close.loader
    known = {*close.chosen, *(session.id for session in close.named_sessions)}
    for name in (name for name in close.draft.sessions if name not in known):
        warn(f"the Draft names session {name}, which has no transcript in this project")
    if not options.yes and not options.dry_run:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise BadInputError(
                "no terminal for the wizard; pass --yes to write, or --dry-run to look"
            )
        return call.open_app(close)

    steps.gather(close)
    for warning in (*map(str, close.memory.problems), *close.warnings):
        warn(warning)
    wants_claude = call.workspace.config.always_distill and not close.is_supplied
    more = {"distilled": _distill(close)} if wants_claude else {}
    review = steps.review(close)
    outcome = write(call, review.proposal, review)
    if outcome.receipt:
        steps.finish(close, outcome.receipt)
    threads = threads_to_json(close.threads, close.planned.ticked(Part.NEXT_STEPS))
    call.answer(
        {"draft": draft_to_json(close.planned), "threads": threads, **outcome.as_json(), **more}, []
    )
    return outcome.exit_code


def _request(call: Invocation) -> Request:
    options = call.options
    draft_name = "stdin" if options.draft == "-" else options.draft
    return Request(
        parse_draft(read_input(options.draft).text, draft_name) if options.draft else None,
        options.session,
        Path(os.path.abspath(options.transcript)) if options.transcript else None,
        options.next,
        options.share,
        frozenset(allowed_rules(call)),
        takes_queued_draft=not options.distill,
        is_dry_run=options.dry_run,
    )


def _distill(close: Close) -> dict[str, object] | None:
    """Any failure is one line, and the close goes on with the offline Draft."""
    from strata_tui.close.distilling import merge, prepare
    from strata_tui.distill.answer import distill, doubt_of

    try:
        request = prepare(close)
        warn(f"sending {request.summary}")
        result = distill(request)
    except StrataError as error:
        warn(f"{error}; the offline Draft is kept")
        return None
    merge(close, result)
    warn(result.summary)
    doubts = [f"{e.text}: {doubt}" for e in close.draft.entries if (doubt := doubt_of(e))]
    for doubt in doubts:
        warn(doubt)
    if result.patterns or result.skill_patch:
        warn("Claude also proposed patterns or a change to a skill, which only the wizard offers")
    return {"model": request.model, "cost_usd": result.cost_usd, "doubts": doubts}
