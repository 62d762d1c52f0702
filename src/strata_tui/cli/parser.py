"""The arguments. Only the command that was asked for is imported."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from strata_tui.cli import commands
from strata_tui.errors import BadInputError


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInputError(f"{message}; see {self.prog} --help")


def at_least_one(given: str) -> int:
    """The `type` of a flag that counts."""
    if not given.isdecimal() or int(given) < 1:
        raise argparse.ArgumentTypeError("it must be a whole number, at least 1")
    return int(given)


def command_names() -> list[str]:
    """Every command, in alphabetical order."""
    names = os.listdir(os.path.dirname(commands.__file__))
    return sorted(name[:-3] for name in names if name.endswith(".py") and name[0] != "_")


def build_parser(arguments: Sequence[str] = ("--help",), only: str = "") -> argparse.ArgumentParser:
    """A parser that knows the flags of the commands that `arguments` could mean."""
    parser = _ArgumentParser(
        prog="strata-tui",
        description="Browse and audit what Claude Code remembers, and close the day's sessions.",
        epilog="With no command, it opens the app.",
        allow_abbrev=False,
    )
    _add_common(parser)
    parser.add_argument("--demo", action="store_true", help="use a throwaway sample project")
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.set_defaults(folder=".", read_only=False, json=False)
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    wants_help = not {"-h", "--help"}.isdisjoint(arguments)
    names: Sequence[str] = [only] if only else command_names()
    # The other commands are listed only for help, or for the error at a mistyped one.
    for name in arguments[:1] if not arguments or arguments[0] in names else names:
        if not wants_help and name not in arguments:
            subparsers.add_parser(name)
            continue
        module = import_module(f"{commands.__name__}.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        own = subparsers.add_parser(
            name, help=summary, description=module.__doc__, allow_abbrev=False
        )
        if hasattr(module, "add_arguments"):
            module.add_arguments(own)
        _add_common(own)
        own.set_defaults(run=module.run)
    return parser


def _add_common(parser: argparse.ArgumentParser) -> None:
    # Suppressed defaults let these stand before or after the command.
    unset = argparse.SUPPRESS
    parser.add_argument(
        "-C", dest="folder", metavar="DIR", default=unset, help="act as if started in DIR"
    )
    parser.add_argument("--read-only", action="store_true", default=unset, help="never write")
    parser.add_argument("--json", action="store_true", default=unset, help="print one JSON value")
