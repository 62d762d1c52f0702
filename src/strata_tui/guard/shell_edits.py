"""What a command would make of a file, where that can be told without running it."""

import os
import re
from itertools import islice

from strata_tui.documents.regex import regex
from strata_tui.guard.patterns import compiled
from strata_tui.guard.runs import Options, ProgramRun, runs_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    # From a file's text to its next, which is `None` if we cannot tell.
    Rewrite = Callable[[str], str | None]

_MOST_FILES = 50
_LONGEST_ROW = 500
# One `d` or `s` command, with a range of lines or a pattern before it.
_SED_COMMAND = regex(
    r"[\s;]*(?:(?P<first>\d{1,9})(?:,(?P<last>\d{1,9}))?|/(?P<where>(?:\\.|[^\\/])+)/)?\s*"
    r"(?:d|s(?P<mark>[^\w\s\\])(?P<old>(?:\\.|(?!(?P=mark))[^\\])+)(?P=mark)"
    r"(?P<new>(?:\\.|(?!(?P=mark))[^\\])*)(?P=mark)(?P<all>g?))\s*(?:;|\n|$)"
)


def rewrites_in(line: str, folder: str) -> "Iterator[tuple[str, Rewrite]]":
    """The files that `rm`, `sed -i`, `echo` or a here-document changes."""
    for run in runs_of(line, folder):
        if run.program == "rm" or (run.program, run.arguments[:1]) == ("git", ["rm"]):
            options = Options(run.arguments[run.program == "git" :])
            if not options.has("--cached -n --dry-run"):
                yield from ((path, lambda _: "") for path in _files(run, options.operands))
        elif run.program == "sed":
            yield from _by_sed(run)
        elif run.program in ("cat", "tee") and run.command.here_documents:
            yield from _by_writing(run, run.command.here_documents[-1] + "\n")
        elif run.program in ("echo", "printf", ":", "true", ""):
            yield from _by_writing(run, " ".join(run.arguments).replace("\\n", "\n") + "\n")


def _files(run: ProgramRun, words: list[str]) -> list[str]:
    """The files that the words name, and the first of those in the folders that they name."""
    found: list[str] = []
    for path in (path for word in words for path in run.files_named(word)):
        found.append(path)
        for folder, _, names in islice(os.walk(path), _MOST_FILES):
            found += [os.path.join(folder, name) for name in names]
        if len(found) > _MOST_FILES:
            break
    return found[:_MOST_FILES]


def _by_writing(run: ProgramRun, text: str) -> "Iterator[tuple[str, Rewrite]]":
    options = Options(run.arguments)
    targets = [(to, op == ">>") for op, to in run.command.redirects if op in (">", ">>", ">|")]
    if run.program == "tee":
        targets += [(word, options.has("-a --append")) for word in options.operands]
    for word, appends in targets:
        yield run.files_named(word)[0], (lambda old: old + text) if appends else lambda _: text


def _by_sed(run: ProgramRun) -> "Iterator[tuple[str, Rewrite]]":
    # BSD's `-i ''` leaves an empty word, and GNU's `-i.bak` is no cluster of options.
    words = ["-i" if word.startswith("-i.") else word for word in run.arguments if word]
    options = Options(words, "-e -f --expression")
    scripts, files = options.values("-e --expression"), options.operands
    if not scripts:
        scripts, files = files[:1], files[1:]
    if options.has("-i --in-place") and not options.has("-n -f -z"):
        script, is_extended = "\n".join(scripts).strip(), options.has("-E -r")
        for path in _files(run, files):
            yield path, lambda old: _after_sed(script, is_extended, old)


def _after_sed(script: str, is_extended: bool, text: str) -> str | None:
    rows, at = dict(enumerate(text.split("\n"), 1)), 0
    while at < len(script):
        if len(script) > 2_000 or not (command := _SED_COMMAND.match(script, at)):
            return None
        at = command.end()
        where, old = (compiled(command[key] or "", is_extended, False) for key in ("where", "old"))
        if not where or not old:
            return None
        first = int(command["first"] or 1)
        last = int(command["last"] or command["first"] or len(text) + 1)
        new = re.sub(r"\\([^\w\\])|&", lambda f: f[1] or r"\g<0>", command["new"] or "")
        for number, row in list(rows.items()):
            if not (first <= number <= last and len(row) < _LONGEST_ROW and where.search(row)):
                continue
            if not command["old"]:
                del rows[number]
                continue
            try:
                rows[number] = old.sub(new, row, 0 if command["all"] else 1)
            except (re.error, IndexError):
                return None
    return "\n".join(rows.values())
