"""The secrets guard: calls that would put an environment file or a private key before the model."""

import os

from strata_tui.documents.regex import regex
from strata_tui.documents.shell import SimpleCommand, is_assignment, unwrappings
from strata_tui.guard.chosen import path_from, quoted
from strata_tui.guard.runs import Options, ProgramRun, assignments_in, runs_of
from strata_tui.guard.searches import SEARCHERS, TextSearch
from strata_tui.guard.secret_files import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from strata_tui.guard.chosen import GuardedCall, Stop

# fmt: off
# Whatever file these are given, they print.
_PRINTERS = {
    "cat", "bat", "tac", "nl", "head", "tail", "less", "more", "sort", "uniq", "cut", "paste",
    "rev", "fold", "column", "strings", "xxd", "od", "hexdump", "base64", "diff", "sdiff", "comm",
    "dd",
}
# The first operand of these is a program, not a file.
_FILTERS = {"sed", "awk", "gawk", "jq", "yq"}
# These take a file's name, and print nothing of what it holds.
_DISCREET = {
    "ls", "stat", "file", "test", "[", "[[", "wc", "du", "touch", "chmod", "chown", "chgrp", "rm",
    "shred", "mkdir", "cd", "find", "fd", "echo", "printf", "basename", "dirname", "realpath",
    "readlink", "cmp", "md5sum", "shasum", "sha1sum", "sha256sum", "tee", "for", "ssh-add",
    "ssh-keygen", "ssh-copy-id", "direnv", "code", "open", "virtualenv", "export", "gh", "pbcopy",
}
# fmt: on
_COPIERS = ("cp", "mv", "ln", "install", "rsync", "scp")
_INTERPRETERS = ("python", "node", "ruby", "perl", "php", "deno", "bun", "uv")
_READ_IN_CODE = regex(
    r"""\b(?:open|read\w{0,12}|Path|file_get_contents|dotenv_values)[( ]\s?["'`]([^"'`\n]{1,300})"""
)
# `${#KEY}` and `${KEY:+set}` tell only whether it is there.
_VALUE = regex(r"\$\{?([A-Za-z_]\w*+)(?!:?\+)")
_SAFER = (
    "read a template such as `.env.example` or the public key, list the names with "
    "`cut -d= -f1 FILE`, or hand the file to the program that needs it"
)


def check(call: "GuardedCall") -> "Stop | None":
    if call.line:
        return _in_line(call.line, call.folder)
    if call.tool == "Grep":
        path = TextSearch(_as_ripgrep(call)).secret_shown()
        return _showing("a search", path) if path else None
    if not call.path or not is_secret(call.path):
        return None
    if call.tool == "Read":
        return _showing("a read", call.path)
    # A new file holds only what the model knows already.
    return _changing("an edit", call.path) if os.path.exists(call.path) else None


def _showing(what: str, path: str) -> "Stop":
    return f"{what}: it would show the secrets in {quoted(path)}", _SAFER


def _changing(what: str, path: str) -> "Stop":
    safer = "append with `echo NAME=value >> FILE`, or leave the change to the person"
    return f"{what}: it would show or overwrite the secrets in {quoted(path)}", safer


def _as_ripgrep(call: "GuardedCall") -> ProgramRun:
    words = ["rg", "--hidden", "-e", call.text("pattern"), *["-i"] * bool(call.given.get("-i"))]
    words += [f"--{key}={call.text(key)}" for key in ("glob", "type") if call.text(key)]
    return ProgramRun(SimpleCommand(), [*words, "--", call.text("path") or "."], call.folder)


def _in_line(line: str, folder: str) -> "Stop | None":
    loaded, plain = "", set(os.environ)
    for run in runs_of(line, folder):
        plain |= _plain_variables(run.command)
        if stop := _moved_or_overwritten(run):
            return stop
        if run.program in ("source", "."):
            loaded = _first_secret(run, run.arguments[:1]) or loaded
        elif path := _secret_read(run):
            if (fate := _fate_of_output(run)) == "shown":
                return _showing(run.shown, path)
            loaded = path if fate == "kept" else loaded
        elif loaded and _prints_variables(run, plain) and _fate_of_output(run) == "shown":
            safer = "`${NAME:+set}` tells whether a variable is set, without its value"
            return _showing(run.shown, loaded)[0], safer
    return None


def _first_secret(run: ProgramRun, words: list[str], are_paths: bool = True) -> str:
    paths = (path for word in words for path in run.files_named(word))
    return next((path for path in paths if is_secret(path, are_paths)), "")


def _moved_or_overwritten(run: ProgramRun) -> "Stop | None":
    targets = [to for operator, to in run.command.redirects if operator in (">", "1>", ">|", "&>")]
    if (path := _first_secret(run, targets)) and os.path.exists(path):
        return _changing(run.shown, path)
    if run.program not in _COPIERS:
        return None
    options = Options(run.arguments, "-t -i -e -m --exclude" if run.program != "cp" else "-t")
    if len(options.operands) != 2 or options.has("-t"):
        return None
    source, target = options.operands
    whole = path_from(run.folder, target)
    is_folder = target.endswith(("/", ":")) or os.path.isdir(whole)
    # Under another name, no later call would be known for what it is.
    if "$" in target or is_folder or is_secret(whole) or not (path := _first_secret(run, [source])):
        return None
    what = f"{run.shown}: it would put the secrets in {quoted(path)} under an unguarded name"
    return what, "keep a name such as `.env.bak`, or end a folder's name with `/`"


def _secret_read(run: ProgramRun) -> str:
    """The secret file whose text would be in the program's output."""
    program, arguments = run.program, run.arguments
    if _is_quiet(run):
        return ""
    fed = [source for operator, source in run.command.redirects if operator in ("<", "0<")]
    passes_on = ("", "done", "tee", "tr", "xargs", *_PRINTERS, *_FILTERS, *SEARCHERS)
    if program in passes_on and (path := _first_secret(run, fed)):
        return path
    if program in SEARCHERS:
        return TextSearch(run).secret_shown()
    if program in _DISCREET or program in _COPIERS or is_assignment(program):
        return ""
    if program in _PRINTERS:
        return _first_secret(run, [word.removeprefix("if=") for word in arguments])
    if program in _FILTERS:
        options = Options(arguments, "-e -f -F -v" if program != "jq" else "")
        return _first_secret(run, options.operands[not options.has("-e -f") :])
    if program == "git":
        return _shown_by_git(run)
    if program == "openssl":
        is_public = not {"-noout", "-pubout", "-out"}.isdisjoint(arguments)
        dumps = arguments[:1] in (["rsa"], ["ec"], ["pkey"], ["pkcs8"], ["pkcs12"], ["base64"])
        return _first_secret(run, arguments) * (dumps and (not is_public or "-text" in arguments))
    if program.startswith(_INTERPRETERS):
        code = "\n".join([*arguments, *run.command.here_documents])
        if path := _first_secret(run, _READ_IN_CODE.findall(code)):
            return path
    # After an option, as in `ssh -i` or `--env-file`, a file is the program's own to use.
    pairs = zip(["", *arguments], arguments, strict=False)
    own = [word for before, word in pairs if "-" not in (before[:1], word[:1]) and " " not in word]
    return _first_secret(run, own, are_paths=False) if "venv" not in arguments else ""


def _is_quiet(run: ProgramRun) -> bool:
    """Whether it prints no value, whatever it reads."""
    if run.program in SEARCHERS:
        return TextSearch(run).is_quiet
    options = Options(run.arguments, "-d -f -e -F")
    if run.program == "cut":
        return options.values("-d") == ["="] and options.values("-f") == ["1"]
    if run.program == "sed":
        return options.has("-i --in-place")
    if run.program == "diff":
        return options.has("-q --brief")
    return run.program in ("wc", "pbcopy", "md5sum", "shasum", "sha1sum", "sha256sum")


def _shown_by_git(run: ProgramRun) -> str:
    options = Options(run.arguments, "-C -c -e")
    verb, *names = options.operands or [""]
    if verb == "log" and options.has("-p --patch"):
        verb = "show"
    if verb not in ("show", "diff", "cat-file", "blame", "grep") or options.has(
        "--stat --numstat --name-only --name-status --quiet -l"
    ):
        return ""
    names = names[verb == "grep" and not options.has("-e") :]
    wanted = [name for name in names if not name.startswith((":!", ":^", ":(exclude"))]
    return _first_secret(run, [name.rpartition(":")[2] for name in wanted])


def _fate_of_output(run: ProgramRun) -> str:
    """`shown` to the model, `kept` by the shell for another command, or `dropped`."""
    command = run.command
    # A longer pipeline is taken to show what it reads.
    for _ in range(20):
        for operator, target in command.redirects:
            is_hidden = target == "/dev/null" or is_secret(path_from(run.folder, target))
            if operator in (">", ">>", "1>", "1>>", "&>") and is_hidden:
                return "dropped"
        if not (following := command.piped_to or command.within):
            break
        words = unwrappings(following.words)[-1] if following.words else []
        taker = ProgramRun(following, words, run.folder)
        if _is_quiet(taker):
            return "dropped"
        prints = ("echo", "printf", *_PRINTERS, *_FILTERS, *SEARCHERS)
        if not command.piped_to and taker.program not in prints:
            return "kept"
        command = following
    return "shown"


def _plain_variables(command: SimpleCommand) -> set[str]:
    """Those that the line sets to something other than a command's output or a variable."""
    words = (command.words[at] for at in assignments_in(command.words))
    return {word.partition("=")[0] for word in words if "$" not in word}


def _prints_variables(run: ProgramRun, plain: set[str]) -> bool:
    if run.program in ("echo", "printf"):
        return not plain.issuperset(_VALUE.findall(" ".join(run.command.shapes)))
    if run.program == "printenv":
        return not run.arguments or not plain.issuperset(run.arguments)
    lists_all = run.arguments in ([], ["-p"], ["-x"], ["-0"])
    is_switch = run.program == "set" and bool(run.arguments)
    return run.program in ("env", "set", "export", "declare") and lists_all and not is_switch
