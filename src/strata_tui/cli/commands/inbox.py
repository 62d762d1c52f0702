"""List what changed in Claude's own notes; resolve, ignore or restore some.

A NOTE is a path or a file name, of a deleted note too.
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

from strata_tui.cli.confirm import add_write_flags, write_and_answer
from strata_tui.cli.invocation import Invocation, columns, warn
from strata_tui.documents.text import clip, count
from strata_tui.errors import BadInputError
from strata_tui.inbox.actions import propose_ignore, propose_resolve, propose_restore
from strata_tui.inbox.entries import Inbox, InboxEntry, read_inbox
from strata_tui.sessions.suggestions import read_suggestions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("ignore", "resolve", "restore"))
    parser.add_argument("notes", nargs="*", metavar="NOTE")
    parser.add_argument("--reason", default="", metavar="R", help="why; ignore needs one")
    parser.add_argument("--diff", action="store_true", help="show each change")
    parser.add_argument("--reviewed", action="store_true", help="also list reviewed notes")
    add_write_flags(parser)


def run(call: Invocation) -> int:
    options = call.options
    if options.action and not options.notes:
        raise BadInputError(f"inbox {options.action} needs a NOTE; see strata-tui inbox")
    inbox = read_inbox(call.loader, takes_snapshot=not options.dry_run)
    for warning in inbox.warnings:
        warn(warning)
    if options.action:
        return _act(call, inbox)
    if inbox.is_off:
        warn(f"the inbox is off: {inbox.is_off}")
    reviewed = [entry for entry in inbox.others if options.reviewed and not entry.state.is_open]
    entries = [*inbox.entries, *reviewed]
    call.answer([_as_json(entry, options.diff) for entry in entries], _lines(call, entries))
    return 0


def _act(call: Invocation, inbox: Inbox) -> int:
    options, loader, places = call.options, call.loader, call.workspace.places
    names = (str(places.expand(note)) for note in options.notes)
    found = (inbox.find(name, call.workspace.project.launch) for name in names)
    entries = list({entry.path: entry for entry in found}.values())
    if options.action == "restore":
        return write_and_answer(call, propose_restore(loader, entries))
    propose = propose_ignore if options.action == "ignore" else propose_resolve
    return write_and_answer(call, propose(loader, entries, options.reason))


def _as_json(entry: InboxEntry, with_diff: bool) -> dict[str, object]:
    return {
        "path": entry.path,
        "change": entry.change,
        "state": entry.state,
        "type": entry.type,
        "reason": entry.reason,
        "line": entry.line,
        "can_restore": entry.can_restore,
        **({"diff": entry.diff} if with_diff else {}),
    }


def _lines(call: Invocation, entries: Sequence[InboxEntry]) -> Iterator[str]:
    proposals = len(read_suggestions(call.workspace)[0])
    if not (entries or proposals):
        yield "Nothing to review."
    rows = [
        [e.change, e.state, _short_name(e, entries), clip(e.reason or e.line, 70)] for e in entries
    ]
    for entry, row in zip(entries, columns(rows), strict=True):
        yield from (row, entry.diff) if call.options.diff else (row,)
    if proposals:
        yield f"{count(proposals, 'proposal')} to review, in the app or at the next close"


def _short_name(entry: InboxEntry, entries: Sequence[InboxEntry]) -> str:
    """The file name, after its folder's where the list mixes folders."""
    is_mixed = entry.index != entries[0].index or entry.index != entries[-1].index
    return str(entry.path.relative_to(entry.index.parents[1 if is_mixed else 0]))
