"""The programs that a line runs: behind wrappers, in inner shells, and with its own variables."""

import re

from strata_tui.documents.regex import regex
from strata_tui.documents.shell import (
    KEYWORDS,
    SimpleCommand,
    is_assignment,
    parse_commands,
    program_of,
    runs_its_input,
    script_of,
    unwrappings,
)
from strata_tui.guard.chosen import TooLongError, path_from, quoted

DECLARING = ("export", "local", "declare", "typeset", "readonly")
VARIABLE = regex(r"\$(?:(\w+)|\{(\w+)\})")
DEEPEST = 4
_LONGEST_LINE = 300_000
_MOST_WORDS = 10_000
# Each command and each pattern may cost a look at the disk.
_MOST_LOOKS = 400
_LONGEST_VALUE = 2_000
_MOST_MATCHES = 500
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")


class ProgramRun:
    """One program with its arguments, in the folder that the line has reached by then."""

    def __init__(self, command: SimpleCommand, words: list[str], folder: str) -> None:
        self.command, self.folder = command, folder
        self.program, self.arguments = program_of(words[0]) if words else "", words[1:]

    @property
    def shown(self) -> str:
        return quoted(" ".join([self.program, *self.arguments]))

    def files_named(self, word: str) -> list[str]:
        """The path in a word, or those that it matches as a pattern."""
        path = path_from(self.folder, word)
        if not any(mark in word for mark in "*?["):
            return [path]
        from glob import iglob
        from itertools import islice

        # Each further starred folder multiplies the walk.
        is_shallow = sum("*" in part for part in word.split("/")) <= 3
        return (list(islice(iglob(path), _MOST_MATCHES)) if is_shallow else []) or [path]


class Options:
    """A program's arguments, read as getopt would: in any order, in clusters, up to `--`."""

    def __init__(self, arguments: list[str], valued: str = "") -> None:
        """`valued` lists the options that take a value, such as `-e --exclude`."""
        self.given: list[tuple[str, str]] = []
        self.operands: list[str] = []
        takes_value, rest = valued.split(), iter(arguments)
        for word in rest:
            if word == "--":
                self.operands += rest
            elif word.startswith("--"):
                name, sign, value = word.partition("=")
                is_next = not sign and name in takes_value
                self.given.append((name, next(rest, "") if is_next else value))
            elif word.startswith("-") and word != "-":
                for after, letter in enumerate(word[1:], 2):
                    if f"-{letter}" in takes_value:
                        self.given.append((f"-{letter}", word[after:] or next(rest, "")))
                        break
                    self.given.append((f"-{letter}", ""))
            else:
                self.operands.append(word)

    def values(self, names: str) -> list[str]:
        wanted = names.split()
        return [value for name, value in self.given if name in wanted]

    def has(self, names: str) -> bool:
        return bool(self.values(names))


def commands_in(line: str) -> list[SimpleCommand]:
    if len(line) > _LONGEST_LINE:
        raise TooLongError
    commands = parse_commands(line)
    words = [word for command in commands for word in command.words]
    if len(words) > _MOST_WORDS or len(commands) + sum("*" in w for w in words) > _MOST_LOOKS:
        raise TooLongError
    return commands


def runs_of(line: str, folder: str, depth: int = 0) -> list[ProgramRun]:
    """In the order in which they start."""
    runs: list[ProgramRun] = []
    variables: dict[str, list[str]] = {}
    for command in commands_in(line):
        words = _expanded(command, variables)
        _note_variables(words, variables)
        command.redirects = [(op, _filled(to, variables)) for op, to in command.redirects]
        runs += _runs_in(command, words, folder, depth)
        if runs[-1].program in ("cd", "pushd") and runs[-1].command is command:
            folder = path_from(folder, [*Options(runs[-1].arguments).operands, "~"][0])
    return runs


def _runs_in(command: SimpleCommand, words: list[str], folder: str, depth: int) -> list[ProgramRun]:
    words = unwrappings(words)[-1] if words else []
    runs = [run := ProgramRun(command, words, folder)]
    if depth >= DEEPEST or not words:
        return runs
    scripts = [script_of(words)]
    if runs_its_input(words[:20]):
        scripts += [text for operator, text in command.redirects if operator == "<<<"]
    if command.piped_to and runs_its_input(command.piped_to.words[:20]):
        said = run.arguments if run.program in ("echo", "printf") else []
        scripts += [" ".join(w for w in said if w not in ("-e", "-n")).replace("\\n", "\n")]
        scripts += command.here_documents
    for script in filter(None, scripts):
        runs += runs_of(script, folder, depth + 1)
    for action in _find_actions(run.arguments) if run.program == "find" else ():
        runs += _runs_in(command, action, folder, depth + 1)
    return runs


def _find_actions(arguments: list[str]) -> list[list[str]]:
    """What `find` runs, with the names that it looks for in place of `{}`."""
    names: list[str] = []
    actions, rest, before = list[list[str]](), iter(arguments), ""
    for word in rest:
        if word in ("-name", "-iname") and before not in ("!", "-not") and len(names) < 20:
            names.append(next(rest, ""))
        elif word in _FIND_ACTIONS:
            actions.append([])
            while (part := next(rest, ";")) not in (";", "+"):
                actions[-1] += names if part == "{}" and names else [part]
        before = word
    return actions


def without_keywords(words: list[str]) -> list[str]:
    return words[next((at for at, w in enumerate(words) if w not in KEYWORDS), len(words)) :]


def assignments_in(words: list[str]) -> range:
    """The places of the words that set a variable for the rest of the line. `X=1 cmd` does not."""
    start = len(words) - len(without_keywords(words))
    if words[start : start + 1] and words[start] in DECLARING:
        return range(start + 1, len(words))
    return range(start, len(words)) if all(map(is_assignment, words[start:])) else range(0)


def _note_variables(words: list[str], variables: dict[str, list[str]]) -> None:
    """A loop's variable has each of its items."""
    loop = without_keywords(words)
    if loop[:1] == ["for"] and loop[2:3] == ["in"]:
        variables[loop[1]] = [item[:_LONGEST_VALUE] for item in loop[3:23]]
    for at in assignments_in(words):
        name, sign, value = words[at].partition("=")
        if sign:
            variables[name] = [value[:_LONGEST_VALUE]]


def _expanded(command: SimpleCommand, variables: dict[str, list[str]]) -> list[str]:
    words = []
    for word, shape in zip(command.words, command.shapes, strict=True):
        whole = VARIABLE.fullmatch(shape.strip('"')) if variables and "$" in shape else None
        if whole and (values := variables.get(whole[1] or whole[2])):
            words += values if shape[0] == '"' else " ".join(values).split()[:50]
        else:
            words.append(_filled(word, variables) if "$" in shape else word)
    return words


def _filled(word: str, variables: dict[str, list[str]]) -> str:
    def value(found: re.Match[str]) -> str:
        return (variables.get(found[1] or found[2]) or [found[0]])[0]

    return VARIABLE.sub(value, word, 8) if variables and "$" in word else word
