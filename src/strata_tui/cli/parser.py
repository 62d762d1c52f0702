"""The arguments. Only the command that was asked for is imported."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple, NoReturn

from strata_tui.cli import commands
from strata_tui.errors import BadInputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInputError(f"{message}; see {self.prog} --help")


def command_names() -> list[str]:
    """Every command, in alphabetical order."""
    names = os.listdir(os.path.dirname(commands.__file__))
    return sorted(name[:-3] for name in names if name.endswith(".py") and name[0] != "_")


def build_parser(arguments: Sequence[str] = ("--help",)) -> argparse.ArgumentParser:
    """A parser that knows the flags of the commands that `arguments` could mean."""
    parser = _Parser(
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
    for name in command_names():
        if not wants_help and name not in arguments:
            subparsers.add_parser(name)
            continue
        module = import_module(f"{commands.__name__}.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        own = subparsers.add_parser(
            name, help=summary, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(own)
        _add_common(own)
        own.set_defaults(run=module.run)
    return parser


class Flag(NamedTuple):
    """A flag, by its longest spelling."""

    name: str
    help: str
    takes_value: bool
    choices: list[str]


class Outline(NamedTuple):
    """A command as completion scripts and the manual need it. The program's own has no name."""

    name: str
    summary: str
    flags: list[Flag]
    arguments: list[str]
    choices: list[str]


def outline() -> list[Outline]:
    """The program, then each command."""
    program = build_parser()
    # argparse has no public way to list what a parser takes.
    own = next(a for a in program._actions if isinstance(a, argparse._SubParsersAction))
    return [_outline(name, parser) for name, parser in {"": program, **own.choices}.items()]


def _outline(name: str, parser: argparse.ArgumentParser) -> Outline:
    shown = [action for action in parser._actions if action.help != argparse.SUPPRESS]
    flags = [
        Flag(spelling, a.help or "", a.nargs != 0, list(map(str, a.choices or ())))
        for a in shown
        for spelling in [s for s in a.option_strings if s[1] == "-"] or a.option_strings
    ]
    places = [action for action in shown if name and not action.option_strings]
    forms: dict[object, str] = {"?": "[{}]", "*": "[{}…]", "+": "{}…"}
    arguments = [forms.get(a.nargs, "{}").format(a.metavar or a.dest.upper()) for a in places]
    choices = [str(choice) for action in places for choice in action.choices or ()]
    return Outline(name, (parser.description or "").partition("\n")[0], flags, arguments, choices)


def _add_common(parser: argparse.ArgumentParser) -> None:
    # Suppressed defaults let these stand before or after the command.
    unset = argparse.SUPPRESS
    parser.add_argument(
        "-C", dest="folder", metavar="DIR", default=unset, help="act as if started in DIR"
    )
    parser.add_argument("--read-only", action="store_true", default=unset, help="never write")
    parser.add_argument("--json", action="store_true", default=unset, help="print one JSON value")
