"""What a line of a project's file defines: a script, a target, a command or a symbol."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, splitext

from strata_tui.audit.citations import DOTTED, CitedName, NameKind
from strata_tui.documents.regex import regex

_SOURCES = (
    ".py .js .jsx .mjs .cjs .ts .tsx .vue .svelte .astro .go .rs .rb .php .java .kt .scala .swift"
    " .dart .cs .c .h .cc .cpp .hpp .lua .ex .sh"
)
_SYMBOL = regex(
    r"\b(?:class|def|defp|function|func|fun|fn|interface|struct|enum|trait|record|define)"
    r" (?:\([^()]*\) )?(\w+)"
    # A variable inside a function is nobody's to cite.
    r"|^(?:export |pub )?(?:const|let|var|type|static) (\w+)|^([A-Z_][A-Z0-9_]+)(?:: [^=]+)? = "
    r"|^\s+const (\w+) = (?:async )?(?:\([^()]*\) =>|useCallback)"
    r"|^\s+(?:readonly |private |public )*(\w+)\??: [^=(){}]+;$"
    r"|^\s*(?:static |async |get )*(\w+)\([^()]*\)(?:: [^=;]+)? \{$"
    # In the C family a type stands before the name.
    r"|^\s*(?!return|new|await|throw|else|yield|case|if|import|from|raise|assert|not|go|defer)"
    r"(?:[A-Za-z][\w:<>,\[\]?*&]* ){1,5}[*&]?(?:\w+::)?(?:(\w+)\(|([A-Z]\w+)(?: =|;| \{))",
    re.ASCII,
)
_TARGET = regex(r"^(\w[\w./-]*)(?: [\w =\"'*+]*)?:(?!=)")
_MANIFESTS: dict[str, tuple[NameKind, re.Pattern[str]]] = {
    "package.json": ("script", regex(r'"([\w:.-]+)"\s*:\s*"(?![\^~]?\d)')),
    "pyproject.toml": ("command", regex(r'^"?([\w-]+)"? *= *"[\w.]+:[\w.]+"')),
    **dict.fromkeys(("Makefile", "makefile", "justfile", "Justfile", ".mk"), ("target", _TARGET)),
}
_READERS: dict[str, tuple[NameKind, re.Pattern[str]]] = {
    **_MANIFESTS,
    **dict.fromkeys(_SOURCES.split(), ("symbol", _SYMBOL)),
}
# A longer line was written by a program.
_LONGEST_LINE = 300
# What stands before a line's first `=` or `:`, or opens a function at the margin.
_BINDING = regex(
    r"""\s*+(?:["']([\w-]++)["'] ?|(?:self\.|this\.)?([\w\s,<>{}\[\]*&$?-]++))"""
    r"(?:(?<= )::|=(?![=>])|:(?![:/]))|(\w++)\(",
    re.ASCII,
)
_WORD = regex(r"\w[\w-]*", re.ASCII)
_COMMENT = regex(r"\s*(?://|/\*|<!--|(?:#+|\*|--|%+|;+)\s)")

# For git: the files that can define something.
DEFINING = tuple(f"*{ending}" for ending in _READERS)
MANIFESTS = tuple(_MANIFESTS)


def defined_in(path: str, lines: list[str]) -> Iterator[tuple[int, CitedName]]:
    """Each name with the place of its line among the lines."""
    if reader := _READERS.get(basename(path)) or _READERS.get(splitext(path)[1]):
        kind, pattern = reader
        for place, line in enumerate(lines):
            if kind != "symbol" or (len(line) <= _LONGEST_LINE and not is_comment(line)):
                for match in pattern.finditer(line.rstrip()):
                    yield place, CitedName(kind, match[match.lastindex or 0])


def bound_in(lines: list[str]) -> set[str]:
    """The names that they give a value or a type, in any language, and their chains of members."""
    code = [line for line in lines if len(line) <= _LONGEST_LINE and not is_comment(line)]
    heads = (match[match.lastindex or 0] for match in map(_BINDING.match, code) if match)
    return {*_WORD.findall(" ".join(heads)), *DOTTED.findall("\n".join(code))}


def is_comment(line: str) -> bool:
    """Whether the whole line is one, in any common language."""
    return bool(_COMMENT.match(line))
