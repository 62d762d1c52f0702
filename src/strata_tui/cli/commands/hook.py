"""Answer one of an agent's hooks, whose event comes on stdin. It always exits 0.

`strata-tui setup` installs it, and `strata-tui status` shows its failures.
"""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.invocation import Invocation
from strata_tui.hooks.main import run_hook


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", choices=["claude", "codex"], default="claude", help="who calls")
    parser.add_argument("--plugin", action="store_true", help="yield to the hooks of setup")


def run(call: Invocation) -> int:
    return run_hook(call.workspace.read_only, call.options.agent, call.options.plugin)
