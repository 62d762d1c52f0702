"""Connect Claude Code or Codex: install the hooks, the MCP server and the /strata skill.

Each new session is then told the handoff and the dead ends, recalls what bears on its work,
and asks before it repeats a dead end.
"""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.claude.hook_settings import any_agent_has_hooks
from strata_tui.cli.confirm import add_write_flags, write
from strata_tui.cli.invocation import Invocation, progress_line
from strata_tui.errors import BadInputError
from strata_tui.hook_answers import refresh_hooks
from strata_tui.search.turn_index import TurnIndex
from strata_tui.setup.codex import propose_codex_removal, propose_codex_setup
from strata_tui.setup.install import propose_removal, propose_setup
from strata_tui.writing.proposal import Proposal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--agent", choices=["claude", "codex"], default="claude", help="which one to connect"
    )
    parser.add_argument("--project", action="store_true", help="for this project only")
    parser.add_argument("--remove", action="store_true", help="take out what setup added")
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
    if options.agent == "claude":
        return (propose_removal if options.remove else propose_setup)(
            call.workspace, options.project
        )
    if options.project:
        raise BadInputError("Codex is set up for all projects; leave out --project")
    return (propose_codex_removal if options.remove else propose_codex_setup)(call.workspace)
