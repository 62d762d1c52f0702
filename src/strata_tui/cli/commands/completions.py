"""Print a completion script for bash, zsh or fish."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser
from collections.abc import Iterator

from strata_tui.cli.invocation import Invocation
from strata_tui.cli.parser import Outline, outline


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), metavar="SHELL")


def run(call: Invocation) -> int:
    program, *commands = outline()
    if call.options.shell == "fish":
        print("\n".join(_fish(program, commands)))
        return 0
    if call.options.shell == "zsh":
        print("autoload -U +X bashcompinit && bashcompinit")
    print("\n".join(_bash(program, commands)))
    return 0


def _bash(program: Outline, commands: list[Outline]) -> Iterator[str]:
    names = [command.name for command in commands]
    yield "_strata_tui() {"
    yield '  local current="${COMP_WORDS[COMP_CWORD]}" command= flags= values= word'
    yield '  for word in "${COMP_WORDS[@]:1:$((COMP_CWORD-1))}"; do'
    yield f'    case "$word" in {"|".join(names)}) command="$word"; break;; esac'
    yield "  done"
    yield '  case "$command" in'
    for command in (program, *commands):
        flags = " ".join(flag.name for flag in command.flags)
        values = " ".join(command.choices or names * (command is program))
        yield f'    "{command.name}") flags="{flags}"; values="{values}";;'
    yield "  esac"
    yield '  case "$command ${COMP_WORDS[COMP_CWORD-1]}" in'
    for command in (program, *commands):
        for flag in (flag for flag in command.flags if flag.takes_value):
            yield f'    "{command.name} {flag.name}") values="{" ".join(flag.choices)}";;'
    yield "  esac"
    yield '  case "$current" in -*) values="$flags";; esac'
    yield '  COMPREPLY=($(compgen -W "$values" -- "$current"))'
    yield "}"
    yield "complete -o default -F _strata_tui strata-tui"


def _fish(program: Outline, commands: list[Outline]) -> Iterator[str]:
    no_command = f"not __fish_seen_subcommand_from {' '.join(c.name for c in commands)}"
    for command in commands:
        summary = shlex.quote(command.summary)
        yield f"complete -c strata-tui -n '{no_command}' -f -a {command.name} -d {summary}"
    for command in (program, *commands):
        when = f"__fish_seen_subcommand_from {command.name}" if command.name else no_command
        start = f"complete -c strata-tui -n '{when}'"
        if command.choices:
            yield f"{start} -f -a '{' '.join(command.choices)}'"
        for flag in command.flags:
            name = f"-l {flag.name[2:]}" if flag.name.startswith("--") else f"-s {flag.name[1:]}"
            value = (
                f" -x -a '{' '.join(flag.choices)}'" if flag.choices else " -r" * flag.takes_value
            )
            yield f"{start} {name}{value} -d {shlex.quote(flag.help)}"
