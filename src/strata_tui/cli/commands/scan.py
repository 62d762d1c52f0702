"""Scan files for secrets, sensitive terms, invisible characters and injected instructions."""

from __future__ import annotations

import os
from argparse import ArgumentParser

from strata_tui.cli.invocation import Invocation, read_input, warn
from strata_tui.errors import UnreadableError
from strata_tui.scan import scan
from strata_tui.scan.scanner import smuggled_in


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="- reads stdin")


def run(call: Invocation) -> int:
    found, code = [], 0
    for name in call.options.files:
        try:
            document = read_input(name)
        except UnreadableError as error:
            warn(str(error))
            code = error.exit_code
            continue
        hits = scan(document.text, call.loader.workspace.sensitive_terms)
        found += [(name, hit) for hit in (*hits, *smuggled_in(document))]
    value = [
        {
            "path": name if name == "-" else os.path.abspath(name),
            "line": h.line,
            "kind": h.kind,
            "rule": h.rule,
        }
        for name, h in found
    ]
    call.answer(value, (f"{name}:{hit.line}: {hit.kind} ({hit.rule})" for name, hit in found))
    return code or int(bool(found))
