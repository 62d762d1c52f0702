"""Check a Draft and leave it waiting for the wizard. Memory is not changed."""

from __future__ import annotations

import json
from argparse import ArgumentParser

from strata_tui.cli.invocation import Invocation, read_input, warn
from strata_tui.errors import BadInputError
from strata_tui.model.draft_json import draft_schema, parse_draft
from strata_tui.sessions.captures import captured_sessions
from strata_tui.sessions.draft_queue import app_is_open, hand_in
from strata_tui.sessions.ids import spelled_out
from strata_tui.transcripts.readers import list_sessions
from strata_tui.writing.proposal import Allowance, objections_in


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="the Draft; - reads stdin")
    parser.add_argument("--schema", action="store_true", help="print the Draft's JSON Schema")
    parser.add_argument("--dry-run", action="store_true", help="only check it")
    parser.add_argument("-y", "--yes", action="store_true", help="accepted; it never asks")


def run(call: Invocation) -> int:
    options, workspace = call.options, call.loader.workspace
    if options.schema:
        print(json.dumps(draft_schema(), indent=2))
        return 0
    if not options.file:
        raise BadInputError("name a file, or - for stdin; draft --schema prints the format")
    draft = parse_draft(
        read_input(options.file).text, "stdin" if options.file == "-" else options.file
    )
    known = [*(s.id for s in list_sessions(workspace)[0]), *captured_sessions(workspace)[0]]
    draft.sessions = spelled_out(draft.sessions, known)
    for session in (session for session in draft.sessions if session not in known):
        warn(f"no session {session} in this project so far")
    findings = objections_in(workspace, draft.entries, Allowance())
    for each in findings:
        warn(f"the scan will stop at {each.kind} ({each.rule}) in the {each.where.lower()}")
    is_open = app_is_open(workspace)
    if options.dry_run:
        said = "The Draft is well formed."
    else:
        hand_in(workspace, draft)
        said = "The Draft is waiting. " + (
            "The app is open: press c there to review it."
            if is_open
            else "No app is open: strata-tui close reviews it, and close --dry-run shows the diff."
        )
    value = {
        "waiting": not options.dry_run,
        "app_open": is_open,
        "sessions": draft.sessions,
        "findings": [{"kind": f.kind, "rule": f.rule, "where": f.where} for f in findings],
    }
    call.answer(value, [said])
    return 0
