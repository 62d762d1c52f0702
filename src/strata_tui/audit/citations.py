"""The project's paths, scripts, targets, commands and symbols that a text names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from strata_tui.documents.regex import regex

NameKind = Literal["script", "target", "command", "symbol"]


class CitedName(NamedTuple):
    """Something that the project defines in a file's text."""

    kind: NameKind
    name: str


# Chinese, Japanese and Korean prose runs up to a path with no space between.
_LETTERS = r"0-9A-Z_a-zÀ-ɏЀ-ӿ"
_PART = rf"(?:[{_LETTERS}.@+-]|\[[\w.]{{1,40}}\]|(?<=/)\([a-z-]{{1,40}}\)(?=/))"
_PATH = regex(
    r"(?<=`)[\w.@+-]{1,100}+(?:/[\w.@+-]{0,100}+){0,20}+(?=`)"
    rf"|(?:(?<=\*\*)(?!/)|(?<![{_LETTERS}./\\~$*{{}}<>@%+-]))"
    rf"(?:[A-Z]:(?=[/\\])|~(?=/))?(?:{_PART}|[/\\]){{2,300}}+"
)
_MAY_CITE = regex(r"[/\\`]|\.[A-Za-z]")
_EXTENSION = regex(r"[\w\]]\.[A-Za-z]\w{0,9}$")
_BARE_FILE = regex(r"\.[a-z][\w-]+|[A-Z]\w+file")
_URL = regex(r"\b[a-z]{2,10}://\S+")
_BRACES = regex(
    r"(?<![\w./@-])([\w./@-]{0,200}+)\{([\w./-]++(?:, ?[\w./-]++){1,30}+)\}([\w./-]{0,200}+)"
)
_RUN = regex(
    r"\b(?:(?:npm run(?:-script)?|(?:pnpm|yarn|bun)(?: run)?) (?P<script>\w[\w:.-]*\w)"
    r"|(?:(?<=`)|(?<=^)|(?<=\$ )|(?<=&& ))(?:make|just) (?P<target>\w[\w./-]*\w))"
    r"|(?<=`)(?P<command>/?[a-z][\w:-]+)(?=[ `])",
    re.ASCII,
)
# One plain word could be prose, so a symbol has two parts, is called, or is in backticks.
_SYMBOL = regex(
    r"\b(?!\d)(?:[A-Z]*+[a-z0-9]++[A-Z]\w*+|[A-Z]{2,}+[a-z]{3}\w*+|_*+[A-Za-z0-9]++_\w++|\w{4,}+(?=\(\)))"
    r"(?![/-]|\.[a-z]{1,5}\b(?!\())",
    re.ASCII,
)
# With two parts, `Cart.total` is how prose names a member, and `cart.py` is a file.
DOTTED = regex(r"(?<![\w./@-])[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+){2,}+(?![/-])", re.ASCII)
_QUOTED_WORD = regex(r"`([A-Za-z][\w-]{3,}+)`", re.ASCII)


def paths_in(text: str) -> Iterator[str]:
    """Files and folders, as they are written. A folder may end in a slash."""
    for line in filter(_MAY_CITE.search, text.split("\n")):
        line = _URL.sub("", line) if "://" in line else line
        line = _BRACES.sub(_spelled_out, line) if "{" in line else line
        yield from filter(None, map(_path_of, _PATH.finditer(line)))


def _spelled_out(braces: re.Match[str]) -> str:
    before, choices, after = braces.groups()
    paths = (before + choice.strip() + after for choice in choices.split(","))
    return " ".join(paths) if before or after else braces[0]


def _path_of(match: re.Match[str]) -> str:
    path, before = match[0].rstrip("."), match.string[match.start() - 1 : match.start()]
    if match.string.startswith(("*", "{", "<"), match.end()):
        # Of a pattern, only the folder is certain. Two stars after a name close its bold type.
        is_bold = match.string.startswith("**", match.end()) and not path.endswith("/")
        path = path if is_bold else path[: path.rfind("/") + 1]
    if ".." in path.replace("[...", "") or not path.strip("./\\"):
        return ""
    if _EXTENSION.search(path) or path.endswith("/"):
        return path
    # Without an extension, only backticks tell `bin/deploy` or `Makefile` from prose.
    is_path = path.count("/") > 1 or (before == "`" and ("/" in path or _BARE_FILE.fullmatch(path)))
    return path if is_path else ""


def names_in(text: str) -> Iterator[CitedName]:
    """The scripts, targets and commands that it says to run, and its symbols."""
    for line in text.split("\n"):
        if "`" in line or any(tool in line for tool in ("npm ", "yarn ", "bun ", "make ", "just ")):
            for match in _RUN.finditer(line.strip()):
                kind: NameKind = (
                    "script" if match["script"] else "target" if match["target"] else "command"
                )
                yield CitedName(kind, match[kind])
            chains = DOTTED.findall(" ".join(line.split("`")[1::2]))
            yield from (CitedName("symbol", n) for n in (*_QUOTED_WORD.findall(line), *chains))
    # Most words are plain, and are dropped far faster than the pattern would pass them.
    odd = " ".join(w for w in text.split() if "_" in w or "()" in w or not w[1:].islower())
    yield from (CitedName("symbol", symbol) for symbol in _SYMBOL.findall(odd))


def mention_of(cited: str) -> re.Pattern[str]:
    """Finds a path or a name, but not as part of a longer one."""
    before = rf"(?<![{_LETTERS}/\\-])" + (r"(?<!\.)" if _MAY_CITE.search(cited) else "")
    return re.compile(rf"{before}{re.escape(cited)}(?![{_LETTERS}-])")
