"""Close sessions: write a handoff, working memory, notes and dead ends.

It opens the wizard. With --yes or --dry-run it takes the wizard's defaults without a screen.
A Draft that was left waiting by `strata-tui draft` is used in place of the offline one.
"""

from __future__ import annotations

import os
import threading
from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from strata_tui.claude.client import find_client
from strata_tui.cli.confirm import add_write_flags, allowed_rules, write
from strata_tui.cli.invocation import Invocation, read_input, warn
from strata_tui.cli.streams import has_terminal
from strata_tui.close import steps
from strata_tui.close.choices import Close, Request
from strata_tui.close.distilling import (
    as_far_as_read,
    background_of,
    chains_of,
    merge,
    texts_to_send,
)
from strata_tui.distill.calls import CallReport, Calls, reports_as_json
from strata_tui.distill.request import size_in_words
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError, StrataError
from strata_tui.model.draft import Part
from strata_tui.model.draft_json import draft_to_json, parse_draft
from strata_tui.scan import mask_secrets
from strata_tui.sessions.open_threads import threads_to_json
from strata_tui.sessions.suggestions import read_suggestions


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
    close = steps.begin(call.loader, _request(call))
    if worktree := close.other_worktree:
        warn(f"closing in {worktree}, where the work was done")
        close = steps.begin_in(worktree, close)
        call.workspace, call.loader = close.loader.workspace, close.loader
    known = {*close.chosen, *(session.id for session in close.named_sessions)}
    for name in (name for name in close.draft.sessions if name not in known):
        warn(f"the Draft names session {name}, which has no transcript in this project")
    if not options.yes and not options.dry_run:
        if not has_terminal():
            raise BadInputError(
                "no terminal for the wizard; pass --yes to write, or --dry-run to look"
            )
        return call.open_app(close)

    steps.gather(close)
    for warning in (*map(str, close.memory.problems), *close.warnings):
        warn(warning)
    asks = call.workspace.config.always_distill if options.distill is None else options.distill
    more = {"distilled": _distill(close)} if asks and not close.is_supplied else {}
    for doubt in _doubts(close):
        warn(doubt)
    if waiting := read_suggestions(call.workspace)[0]:
        warn(f"{count(len(waiting), 'proposal')} left waiting; the wizard and the app offer them")
    review = steps.review(close)
    outcome = write(call, review.proposal, review)
    if outcome.receipt:
        steps.finish(close, outcome.receipt)
        if more and not all(close.evidence[key].is_distilled for key in close.chosen):
            warn("to have Claude try again: undo this close, then close --distill")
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
        distills=options.distill,
    )


def _distill(close: Close) -> dict[str, object] | None:
    """A failure is one line, and leaves that session its offline Draft."""
    workspace, background = close.loader.workspace, background_of(close)
    found, model = as_far_as_read(close, background.together), workspace.config.distill_model
    try:
        if not found:
            raise BadInputError("no session is being closed, so Claude has nothing to read")
        if texts := texts_to_send(background, found):
            find_client(workspace.places.environ)
            sessions = count(sum(bool(each.unread) for each in found), "session")
            size = size_in_words(sum(map(len, texts)), len(texts))
            warn(f"sending a scanned digest of {sessions} to Claude ({model}): {size}")
    except StrataError as error:
        warn(f"{error}; the offline Draft is kept")
        return None
    materials = {each.session: each.material for each in found}
    reports = {key: CallReport(each.unclosed) for key, each in materials.items()}
    calls = Calls(background, lambda each: materials[each.id], threading.Event())
    calls.run([[reports[key] for key in chain] for chain in chains_of(close, found)], _tell)
    read = [
        each.distilled for each in reports.values() if each.distilled and each.distilled.answers
    ]
    merge(close, read)
    if any(answer.patterns or answer.skill_patch for each in read for answer in each.answers):
        warn("Claude also proposed patterns or a change to a skill, which only the wizard offers")
    spent = reports_as_json(list(reports.values()))
    return {"model": model, "doubts": _doubts(close), **spent} if read else None


def _tell(report: CallReport) -> None:
    warn(f"{report.summary}; the offline Draft is kept" if report.error else report.summary)


def _doubts(close: Close) -> list[str]:
    return [
        f"{mask_secrets(entry.text)}: {entry.doubt}" + "; left out" * (not entry.ticked)
        for entry in close.draft.entries
        if entry.doubt
    ]
