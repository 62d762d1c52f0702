"""Forget, rename, tag, move, merge or supersede notes.

forget NOTE…; rename NOTE TITLE; tag NOTE TAG…; move NOTE… --to PLACE; merge NOTE… INTO;
supersede OLD… NEW. A NOTE is a path, a file name or a title. Indexes and links follow.
"""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.confirm import add_write_flags, write_and_answer
from strata_tui.cli.invocation import Invocation
from strata_tui.errors import BadInputError
from strata_tui.inbox.versions import snapshot
from strata_tui.notes import curate
from strata_tui.notes.lookup import notes_named, place_named
from strata_tui.notes.moving import propose_moving
from strata_tui.writing.proposal import Proposal

_FORMS = {
    "forget": "NOTE…",
    "rename": "NOTE TITLE",
    "tag": "NOTE TAG…",
    "move": "NOTE… --to PLACE",
    "merge": "NOTE… INTO",
    "supersede": "OLD… NEW",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=tuple(_FORMS))
    parser.add_argument("words", nargs="+", metavar="NOTE")
    parser.add_argument(
        "--to", metavar="PLACE", help="a category, a project, all, rule or global-rule"
    )
    parser.add_argument("--remove", action="store_true", help="take the tags off")
    parser.add_argument("--share", action="store_true", help="let git publish a private note")
    add_write_flags(parser)


def run(call: Invocation) -> int:
    options, action = call.options, call.options.action
    lacks_words = action not in ("forget", "move") and not options.words[1:]
    has_stray_flag = options.remove and action != "tag"
    if lacks_words or has_stray_flag or bool(options.to) != (action == "move"):
        raise BadInputError(f"the form is: note {action} {_FORMS[action]}")
    proposal = _proposal(call)
    if not options.dry_run:
        # The inbox knows a note that we moved by the last version that it saw.
        snapshot(call.loader)
    return write_and_answer(call, proposal)


def _proposal(call: Invocation) -> Proposal:
    options, loader, memory = call.options, call.loader, call.memory()
    action, (first, *rest) = options.action, options.words
    names = [first] if action in ("rename", "tag") else options.words
    notes = notes_named(loader.workspace, memory, names)
    if action == "forget":
        return curate.propose_forgetting(loader, notes)
    if action == "rename":
        return curate.propose_renaming(loader, notes[0], " ".join(rest))
    if action == "tag":
        return curate.propose_tagging(
            loader, notes, *(((), rest) if options.remove else (rest, ()))
        )
    if action == "move":
        place = place_named(loader, memory, notes, options.to)
        return propose_moving(loader, notes, place, options.share)
    if action == "merge":
        return curate.propose_merging(loader, notes[:-1], notes[-1], options.share)
    return curate.propose_superseding(loader, notes[:-1], notes[-1])
