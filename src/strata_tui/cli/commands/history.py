"""List this project's past changes, newest first."""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.confirm import ask
from strata_tui.cli.invocation import Invocation, columns, warn
from strata_tui.documents.text import count
from strata_tui.writing.history import read_history
from strata_tui.writing.writer import purge


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--purge", action="store_true", help="forget them, and all text kept of the project"
    )
    parser.add_argument("-y", "--yes", action="store_true", help="purge without asking")
    parser.add_argument("--dry-run", action="store_true", help="only list what would be purged")


def run(call: Invocation) -> int:
    options = call.options
    history, errors = read_history(call.workspace)
    if options.purge and not options.dry_run:
        changes = count(len(history), "change")
        call.workspace.refuse_if_read_only()
        question = f"Forget {changes}, unfinished drafts and kept copies? This cannot be undone."
        if is_agreed := options.yes or ask(question):
            purge(call.loader.workspace, [p for s in call.loader.systems for p in s.watched()])
        call.answer([], [f"Forgot {changes}."] * is_agreed)
        return 0
    for error in errors:
        warn(str(error))
    value, rows = [], []
    for stored in history:
        record = stored.record
        paths = [step.path for step in record.steps if not step.internal]
        value.append(
            {
                "id": stored.id,
                "at": record.at.isoformat(timespec="seconds"),
                "title": record.title,
                "paths": paths,
                "undone": stored.undone,
            }
        )
        state = "undone" if stored.undone else count(len(paths), "file")
        rows.append([stored.id, f"{record.at.astimezone():%Y-%m-%d %H:%M}", record.title, state])
    call.answer(value, columns(rows) or ["No changes yet."])
    return 0
