"""Have Claude draw decisions, causes, dead ends and corrections from old sessions.

It says what would be sent and opens the review. With --yes it reads, and writes what is ticked.
--dry-run alone sends nothing. If it is stopped, the next run goes on from there.
"""

from __future__ import annotations

import threading
from argparse import ArgumentParser
from datetime import date

from strata_tui.claude.client import CancelledError
from strata_tui.cli.confirm import add_write_flags, allowed_rules, write
from strata_tui.cli.invocation import Invocation, progress_line, warn
from strata_tui.cli.parser import at_least_one
from strata_tui.cli.streams import has_terminal
from strata_tui.distill.calls import CallReport, reports_as_json
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError
from strata_tui.harvest.gathering import Harvest, begin_harvest, read_sessions
from strata_tui.harvest.planning import propose_harvest
from strata_tui.harvest.sifting import sift
from strata_tui.hook_answers.refreshing import refresh_hooks
from strata_tui.model.draft_json import draft_to_json
from strata_tui.scan import mask_secrets
from strata_tui.search.query import day_meant


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--since", metavar="WHEN", help="a date, or an age such as 30d, 2w or 6m")
    parser.add_argument(
        "--limit", type=at_least_one, metavar="N", help="only the newest N sessions"
    )
    parser.add_argument("--share", action="store_true", help="let git publish new files")
    add_write_flags(parser)


def run(call: Invocation) -> int:
    options = call.options
    if not options.dry_run:
        call.workspace.refuse_if_read_only()
    today = call.workspace.today
    since = day_meant("--since ", options.since, today) if options.since else date.min
    with progress_line("Measuring") as progress:
        harvest = begin_harvest(call.loader, since, options.limit, progress)
    harvest.share |= options.share
    harvest.allowed.rules |= allowed_rules(call)
    warn(harvest.offer)
    if harvest.crops and not options.yes and not options.dry_run:
        if options.json or not has_terminal():
            raise BadInputError("no terminal to ask on; pass --yes to send and write")
        return call.open_app(harvest=harvest)

    cancel = threading.Event()
    if options.yes and harvest.unread:
        read_sessions(harvest, cancel, lambda report: _tell(harvest, report))
    cost = sift(harvest, cancel if options.yes else None)
    doubts = [f"{mask_secrets(e.text)}: {e.doubt}" for e in harvest.draft.entries if e.doubt]
    for warning in (*harvest.warnings, *doubts):
        warn(warning)
    failed = [report.error for report in harvest.reports if report.error]
    if failed and not harvest.ripe:
        raise failed[0]
    if failed:
        warn(f"{count(len(failed), 'session')} could not be read; run harvest again for those")
    outcome = write(call, propose_harvest(harvest))
    if outcome.receipt and outcome.receipt.id:
        refresh_hooks(call.loader)
    spent = reports_as_json(harvest.reports, cost)
    counts = {"sessions": len(harvest.crops), "unread": len(harvest.unread)}
    counts["unread_characters"] = sum(crop.unread_characters for crop in harvest.unread)
    told = {"draft": draft_to_json(harvest.draft), "doubts": doubts, **counts, **spent}
    call.answer(told | outcome.as_json(), [])
    return outcome.exit_code


def _tell(harvest: Harvest, report: CallReport) -> None:
    if not isinstance(report.error, CancelledError):
        done = sum(each.is_over for each in harvest.reports)
        warn(f"{done} of {len(harvest.reports)}, {report.summary}")
