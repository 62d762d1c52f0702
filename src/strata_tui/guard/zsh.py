"""The zsh guard: variables that are written for bash, and do something else in zsh."""

import os

from strata_tui.documents.regex import regex
from strata_tui.documents.shell import SimpleCommand, program_of, unwrappings
from strata_tui.guard.chosen import path_from, quoted
from strata_tui.guard.runs import VARIABLE, assignments_in, commands_in, without_keywords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from strata_tui.guard.chosen import GuardedCall, Stop

_WAIVER = "# zsh-split-ok"
# A letter after the modifier shows that a word was meant: `$file:t` alone is zsh's own idiom.
_MODIFIER = regex(r"\$([A-Za-z_]\w*|\d):([gfw]*[acehlqrstuAPQ])[A-Za-z_]")
# These do the same with one word as with several, or take exactly one.
_INDIFFERENT = ("echo", "print", "printf", "eval", "test", "[", "[[", "cd", "pushd", "case")
_BEFORE_TEXT = ("-m", "-am", "-c", "--message", "--title", "--body", "--grep")
_ROOTED = ("/", "~", "./", "../", "$")
# Stands for a command's output, in words and in shapes.
_OUTPUT = "$()"


def check(call: "GuardedCall") -> "Stop | None":
    if _WAIVER in call.line or not runs_zsh(os.environ):
        return None
    values: dict[str, str] = {}
    splits = False
    for command in (each for each in commands_in(call.line) if not each.is_fed):
        splits |= _asks_for_splitting(command.words)
        if stop := _modifier(command) or (not splits and _unsplit(command, values, call.folder)):
            return stop[0], f"{stop[1]}. If it is meant, end the command with `{_WAIVER}`"
        _note_values(command, values)
    return None


def runs_zsh(environ: "Mapping[str, str]") -> bool:
    """Whether Claude Code would pick zsh for its commands."""
    for shell in (environ.get("CLAUDE_CODE_SHELL", ""), environ.get("SHELL", "")):
        name = program_of(shell)
        if ("zsh" in name or "bash" in name) and os.access(shell, os.X_OK):
            return "zsh" in name
    folders = environ.get("PATH", "").split(os.pathsep)
    return any(os.access(os.path.join(folder, "zsh"), os.X_OK) for folder in folders if folder)


def _asks_for_splitting(words: list[str]) -> bool:
    if words[:1] == ["emulate"]:
        return "sh" in words or "ksh" in words
    options = (word.lower().replace("_", "") for word in words)
    return words[:1] in (["setopt"], ["set"]) and "shwordsplit" in options


def _modifier(command: SimpleCommand) -> "Stop | None":
    for word, shape in zip(command.words, command.shapes, strict=True):
        if ":" in shape and "$" in shape and (found := _MODIFIER.search(shape)):
            what = f"{quoted(word)}: zsh takes `:{found[2][:9]}` for a modifier of the variable"
            return what, f"write {quoted(f'${{{found[1]}}}:')}"
    return None


def _unsplit(command: SimpleCommand, values: dict[str, str], folder: str) -> "Stop | None":
    if not values or not command.words or assignments_in(command.words):
        return None
    words = unwrappings(command.words)[-1]
    if words[0] in _INDIFFERENT:
        return None
    is_list = words[0] in ("for", "select", "set")
    for at, shape in enumerate(command.shapes[-len(words) :]):
        found = VARIABLE.fullmatch(shape) if shape.startswith("$") else None
        if not found or not (value := values.get(name := found[1] or found[2])):
            continue
        if is_list:
            is_several = _OUTPUT in value or len(value.split()) > 1
        else:
            is_text = at > 0 and words[at - 1] in _BEFORE_TEXT and not value.startswith("-")
            is_several = len(value.split()) > 1 and not is_text and not _is_path(value, folder)
        if is_several:
            what = f"{quoted(shape)}: zsh does not split a variable, so it would be one word"
            forms = map(quoted, (f"{name}=(a b)", f"${{={name}}}", f'"${name}"'))
            return what, "an array, as in {}; {} to split it; or {} for one word".format(*forms)
    return None


def _is_path(value: str, folder: str) -> bool:
    """Whether the spaces are part of one file's name."""
    first, *rest = value.split()
    path = path_from(folder, value)
    if os.path.lexists(path) or ("/" in rest[-1] and os.path.isdir(os.path.dirname(path))):
        return True
    if os.path.isfile(path_from(folder, first)):
        return False
    return first.startswith(_ROOTED) and not any(w.startswith(("-", *_ROOTED)) for w in rest)


def _note_values(command: SimpleCommand, values: dict[str, str]) -> None:
    """Keep what each variable holds, as far as the line tells. An array needs no splitting."""

    def filled(word: str, shape: str) -> str:
        if "$" not in shape:
            return word
        return VARIABLE.sub(lambda found: values.get(found[1] or found[2], found[0]), word, 8)[:999]

    words = without_keywords(command.words)
    if words[:1] == ["for"] and words[2:3] == ["in"]:
        items = zip(words[3:], command.shapes[len(command.words) - len(words) + 3 :], strict=True)
        # Only quotes keep spaces in an item; a bare substitution is split.
        spaced = (filled(word, shape) for word, shape in items if "'" in shape or '"' in shape)
        values[words[1]] = next((item for item in spaced if len(item.split()) > 1), "")
    elif words[:1] in (["read"], ["unset"]):
        values.update(dict.fromkeys(words[1:], ""))
    for at in assignments_in(command.words):
        name, _, value = command.words[at].partition("=")
        shape = command.shapes[at].partition("=")[2]
        held = values.get(name[:-1], "")[:999] if name.endswith("+") else ""
        # Spaces inside `${…}` are not the value's.
        is_unknown = shape.startswith("()") or "${" in VARIABLE.sub("", shape)
        values[name.removesuffix("+")] = "" if is_unknown else held + filled(value, shape)
