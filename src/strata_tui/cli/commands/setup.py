"""Connect Claude Code or Codex: install the hooks, the MCP server and the /strata skill.

Each new session is then told the handoff and the dead ends, recalls what bears on its work,
and asks before it repeats a dead end. --rails and --adopt do only their own job.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser

from strata_tui.claude.hook_settings import any_agent_has_hooks
from strata_tui.cli.confirm import add_write_flags, ask, write
from strata_tui.cli.invocation import Invocation, progress_line
from strata_tui.errors import BadInputError
from strata_tui.hook_answers.refreshing import refresh_hooks
from strata_tui.search.turn_index import TurnIndex
from strata_tui.setup.adoption import propose_adoption, system_named
from strata_tui.setup.codex import propose_codex_removal, propose_codex_setup
from strata_tui.setup.install import propose_removal, propose_setup
from strata_tui.setup.rails import propose_rails, propose_rails_removal
from strata_tui.writing.proposal import Proposal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--agent", choices=["claude", "codex"], default="claude", help="which one to connect"
    )
    parser.add_argument("--project", action="store_true", help="for this project only")
    parser.add_argument("--remove", action="store_true", help="take out what setup added")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--rails", action="store_true", help="add permission rules to Claude Code's settings"
    )
    instead.add_argument("--adopt", metavar="SYSTEM", help="start a memory system's layout here")
    parser.add_argument(
        "--notes", choices=["system", "claude"], help="with --adopt: who keeps the notes"
    )
    parser.add_argument(
        "--share", action="store_true", help="with --adopt: let git publish the new files"
    )
    add_write_flags(parser)


def run(call: Invocation) -> int:
    outcome = write(call, _proposal(call))
    call.answer({"commands": [], **outcome.as_json()}, [])
    if not call.options.dry_run and not call.options.remove and any_agent_has_hooks(call.workspace):
        # The oldest sessions may be deleted as soon as the next one starts.
        with progress_line("Keeping the sessions") as progress:
            TurnIndex(call.loader).refresh(progress)
    if not call.options.dry_run:
        refresh_hooks(call.loader)
    return outcome.exit_code


def _proposal(call: Invocation) -> Proposal:
    options = call.options
    if options.adopt is not None:
        return _adoption(call)
    if options.notes or options.share:
        raise BadInputError("--notes and --share go with --adopt")
    if options.rails and options.agent != "claude":
        raise BadInputError("the rails are rules of Claude Code; leave out --agent")
    if options.rails:
        return (propose_rails_removal if options.remove else propose_rails)(
            call.workspace, options.project
        )
    if options.agent == "claude":
        return (propose_removal if options.remove else propose_setup)(
            call.workspace, options.project
        )
    if options.project:
        raise BadInputError("Codex is set up for all projects; leave out --project")
    return (propose_codex_removal if options.remove else propose_codex_setup)(call.workspace)


def _adoption(call: Invocation) -> Proposal:
    options, system = call.options, system_named(call.loader, call.options.adopt)
    if options.remove:
        raise BadInputError("memory is never removed; strata-tui undo takes an adoption back")
    if options.notes:
        by_claude = options.notes == "claude"
    elif sys.stdin.isatty():
        own = call.loader.systems.note_keeper_for(system)
        by_claude = not ask(f"Have {own.label} keep the notes, and Claude's auto memory off here?")
    else:
        raise BadInputError("say who keeps the notes: --notes system, or --notes claude")
    return propose_adoption(call.loader, system, by_claude, options.share)
