"""The flow of every command that writes: diff, scan, question, write, receipt."""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from strata_tui.cli.invocation import Invocation, printable, progress_line, say, warn
from strata_tui.cli.streams import has_colour, styled
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError, BlockedError, ConflictError
from strata_tui.model.plan import Change, Plan
from strata_tui.scan import RULES
from strata_tui.scan.spans import Kind
from strata_tui.writing.diff import unified_diff
from strata_tui.writing.proposal import Checked, Objection, Proposal, check
from strata_tui.writing.server_steps import command_line
from strata_tui.writing.writer import Receipt, commit

_COLOURS = {"+": "32", "-": "31", "@": "36"}


class Outcome(Struct):
    """What was written, or would be."""

    changes: Sequence[Change] = ()
    findings: Sequence[Objection] = ()
    receipt: Receipt | None = None
    commands: Sequence[str] = ()

    @property
    def exit_code(self) -> int:
        """Blocked by the scan, or done."""
        return BlockedError.exit_code if self.findings else 0

    def as_json(self) -> dict[str, object]:
        """The keys that all writing commands share."""
        changes = [
            {"path": c.path, "action": c.action, "diff": unified_diff(c)} for c in self.changes
        ]
        written = self.receipt.id if self.receipt and self.receipt.id else None
        findings = [
            {"path": f.path, "line": f.line, "kind": f.kind, "rule": f.rule, "where": _place_of(f)}
            for f in self.findings
        ]
        commands = {"commands": list(self.commands)} if self.commands else {}
        return {"changes": changes, "findings": findings, "id": written, **commands}


def add_write_flags(parser: ArgumentParser, scans: bool = True) -> None:
    """`--yes`, `--dry-run` and their companions."""
    parser.add_argument("-y", "--yes", action="store_true", help="write without asking")
    parser.add_argument("--dry-run", action="store_true", help="only show the diff")
    parser.add_argument(
        "--follow-symlinks", action="store_true", help="write through links that leave the project"
    )
    parser.set_defaults(allow=[])
    if scans:
        parser.add_argument(
            "--allow", action="append", metavar="RULE", help="let a rule or kind of the scan pass"
        )


def allowed_rules(call: Invocation) -> set[str]:
    """The values of `--allow`."""
    for rule in call.options.allow:
        if rule not in (*RULES, *get_args(Kind)):
            raise BadInputError(
                f"--allow {rule}: the scan has no such rule or kind; a finding names both"
            )
    return set(call.options.allow)


def write(call: Invocation, proposal: Proposal, checked: Checked | None = None) -> Outcome:
    """Take a Proposal, which may be planned already, as far as the flags and the person allow."""
    options = call.options
    proposal.allowed.rules |= allowed_rules(call)
    proposal.follow_symlinks = options.follow_symlinks
    if not options.dry_run:
        call.workspace.refuse_if_read_only()
    while True:
        checked = checked or check(call.loader.workspace, proposal)
        plan, outcome = checked.plan, Outcome(checked.plan.shown, checked.distinct)
        outcome.commands = list(map(command_line, plan.server_steps))
        for notice in plan.notices:
            warn(notice)
        if options.dry_run or not (options.yes or outcome.findings):
            _show(call, plan)
        for finding in outcome.findings:
            warn(f"blocked: {finding.kind} ({finding.rule}) in {_place_of(finding)}")
        if outcome.findings:
            warn("nothing was written; change the text, or pass --allow RULE")
        if outcome.findings or options.dry_run:
            return outcome
        if not plan.is_empty and not options.yes and not ask("Write this?"):
            return Outcome()
        try:
            receipt = commit(call.loader.workspace, proposal, None if options.yes else plan)
        except ConflictError as error:
            if options.yes:
                raise
            warn(f"{error}; here is the new diff")
            checked = None
        else:
            _report(call, receipt)
            _tell_the_hooks(call)
            return Outcome(receipt.changes, receipt=receipt, commands=outcome.commands)


def _tell_the_hooks(call: Invocation) -> None:
    # A command that only shows its diff need not load all this.
    from strata_tui.hook_answers.refreshing import refresh_recall

    with progress_line("Indexing") as progress:
        refresh_recall(call.loader, progress)


def write_and_answer(call: Invocation, proposal: Proposal) -> int:
    """For a command that has nothing to add to the common JSON."""
    outcome = write(call, proposal)
    call.answer(outcome.as_json(), [])
    return outcome.exit_code


def _place_of(objection: Objection) -> str:
    return (
        f"text for {objection.path}" if objection.path else f"the Draft's {objection.where.lower()}"
    )


def _show(call: Invocation, plan: Plan) -> None:
    if call.options.json and call.options.dry_run:
        return
    stream = sys.stderr if call.options.json else sys.stdout
    for change in plan.shown:
        for line in printable(unified_diff(change)).removesuffix("\n").split("\n"):
            colour = "1" if line.startswith(("--- ", "+++ ")) else _COLOURS.get(line[:1], "")
            print(styled(line, colour if has_colour(stream) else ""), file=stream)
    for step in plan.server_steps:
        print(printable(f"Then runs: {command_line(step)}"), file=stream)
    if call.options.dry_run and not plan.shown:
        say("Nothing to write.")


def ask(question: str) -> bool:
    """A yes from the person at the terminal."""
    if not sys.stdin.isatty():
        raise BadInputError("no terminal to ask on; pass --yes to write, or --dry-run to look")
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.buffer.readline().strip().lower() in (b"y", b"yes")


def _report(call: Invocation, receipt: Receipt) -> None:
    for warning in receipt.warnings:
        warn(warning)
    if call.options.json:
        return
    if not receipt.id:
        say("Nothing to write.")
        return
    rows = [
        f"  {change.action:<6}  {call.workspace.label(change.path)}" for change in receipt.changes
    ]
    files = count(len(receipt.changes), "file")
    say(
        "\n".join(
            [f"{receipt.title}: {files}", *rows, f"To take it back: strata-tui undo {receipt.id}"]
        )
    )
