"""Print a completion script for bash, zsh or fish."""

from __future__ import annotations

from argparse import ArgumentParser

import shtab

from strata_tui.cli.invocation import Invocation
from strata_tui.cli.parser import build_parser

_PATHS = {"FILE": shtab.FILE, "NOTE": shtab.FILE, "DIR": shtab.DIRECTORY}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), metavar="SHELL")


def run(call: Invocation) -> int:
    print(shtab.complete(_with_paths(build_parser()), call.options.shell))
    return 0


def _with_paths(parser: ArgumentParser) -> ArgumentParser:
    """Marked here, so that no other command has to load shtab."""
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _with_paths(command)
        elif action.metavar in _PATHS:
            action.complete = _PATHS[str(action.metavar)]  # type: ignore[attr-defined]
    return parser
