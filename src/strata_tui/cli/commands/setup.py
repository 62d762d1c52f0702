"""Connect to Claude Code: install the hooks and the /strata skill.

Each new session is then told the handoff and the dead ends, and asks before it repeats one.
"""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.claude.hook_settings import hooks_installed
from strata_tui.cli.confirm import add_write_flags, write_and_answer
from strata_tui.cli.invocation import Invocation, progress_line
from strata_tui.hook_answers import refresh_hooks
from strata_tui.search.turn_index import TurnIndex
from strata_tui.setup.install import propose_removal, propose_setup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="for this project only")
    parser.add_argument("--remove", action="store_true", help="take out what setup added")
    add_write_flags(parser)


def run(call: Invocation) -> int:
    propose = propose_removal if call.options.remove else propose_setup
    code = write_and_answer(call, propose(call.workspace, call.options.project))
    if not call.options.dry_run and not call.options.remove and hooks_installed(call.workspace):
        # The oldest sessions may be deleted as soon as the next one starts.
        with progress_line("Keeping the sessions") as progress:
            TurnIndex(call.loader).refresh(progress)
    if not call.options.dry_run:
        refresh_hooks(call.loader)
    return code
