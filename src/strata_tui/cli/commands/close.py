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
from strata_tui.close.choices import Close
from strata_tui.close.planning import final_draft, propose_close
from strata_tui.close.review import withhold_personal
from strata_tui.close.security import findings_in
from strata_tui.errors import BadInputError, StrataError
from strata_tui.host.project import find_project
from strata_tui.inbox.versions import snapshot
from strata_tui.model.draft import Draft
from strata_tui.model.draft_json import draft_to_json, parse_draft
from strata_tui.sessions.closed import note_first_run
from strata_tui.sessions.draft_queue import read_queue
from strata_tui.sessions.unclosed import Unclosed, session_named
from strata_tui.transcripts.claude.sessions import read_session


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
    draft_name = "stdin" if options.draft == "-" else options.draft
    supplied = parse_draft(read_input(options.draft), draft_name) if options.draft else None
    close = _begin(call, supplied)
    # A waiting Draft is in this worktree's queue, and only a close here takes it out.
    if (supplied or not close.is_supplied) and (worktree := close.other_worktree):
        warn(f"closing in {worktree}, where the work was done")
        call = Invocation(replace(call.workspace, project=find_project(worktree)), options)
        close = _begin(call, supplied)
    known = {*close.chosen, *(session.id for session in close.named_sessions)}
    for name in (name for name in close.draft.sessions if name not in known):
        warn(f"the Draft names session {name}, which has no transcript in this project")
    if not options.yes and not options.dry_run:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise BadInputError(
                "no terminal for the wizard; pass --yes to write, or --dry-run to look"
            )
        return call.open_app(close)
    close.gather()
    if not options.dry_run:
        # As the wizard does: without hooks, this may be the only copy that a restore will have.
        snapshot(call.loader)
    for warning in (*map(str, close.memory.problems), *close.warnings):
        warn(warning)
    wants_claude = call.workspace.config.always_distill and not close.is_supplied
    distilled = _distill(close) if wants_claude else None
    withhold_personal(close)
    draft = draft_to_json(final_draft(close))
    findings: list[dict[str, object]] = [
        {
            "path": None,
            "line": None,
            "kind": f.kind,
            "rule": f.rule,
            "where": f"the Draft's {f.where.lower()}",
        }
        for f in findings_in(close.loader.workspace, close.written_entries(), close.allowed)
    ]
    outcome = write(call, propose_close(close), findings)
    if outcome.receipt and outcome.receipt.id:
        from strata_tui.hook_answers import refresh_hooks

        note_first_run(call.workspace, close.backlog.latest_day or call.workspace.today)
        refresh_hooks(call.loader)
    more = {"distilled": distilled} if wants_claude else {}
    call.answer({"draft": draft, **outcome.as_json(), **more}, [])
    return outcome.exit_code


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


def _waiting_draft(call: Invocation) -> Draft | None:
    """The one for the sessions named, or else the oldest."""
    options = call.options
    waiting, errors = read_queue(call.workspace)
    for error in errors:
        warn(str(error))
    for each in () if options.transcript or options.distill else waiting:
        named = each.draft.sessions
        if all(any(key.startswith(given) for key in named) for given in options.session):
            return each.draft
    return None


def _begin(call: Invocation, draft: Draft | None) -> Close:
    options = call.options
    waiting = None if draft else _waiting_draft(call)
    close = Close.begin(call.loader)
    if supplied := draft or waiting:
        close.supply(supplied)
    if not waiting and (options.session or options.transcript):
        named = _named_sessions(call, close)
        close.choose([*named, *(close.chosen.values() if draft else ())])
        close.is_named = True
    close.set_intentions(options.next)
    close.allowed.rules |= allowed_rules(call)
    close.share |= options.share
    return close


def _named_sessions(call: Invocation, close: Close) -> list[Unclosed]:
    sessions = [session_named(close.backlog.all, given) for given in call.options.session]
    if call.options.transcript:
        session = read_session(Path(os.path.abspath(call.options.transcript)))
        if session.size and not session.first_uuid and not session.has_reply and not session.cwd:
            raise BadInputError(f"{call.options.transcript}: it holds no record of a session")
        sessions.append(session)
    waiting = {each.session.path: each for each in close.backlog.unclosed}
    named = []
    for session in sessions:
        start = close.marks.closed_up_to.get(session.id, 0)
        if session.path in waiting or start < session.size:
            named.append(waiting.get(session.path) or Unclosed(session, start))
    return named
