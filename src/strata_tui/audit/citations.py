"""The project files that a text names as if they were there."""

from __future__ import annotations

import re

from strata_tui.documents.regex import regex

_PATH = regex(
    r"(?<![\w./\\~$*{}<>@:%+\[\]-])(?:\./)?("
    r"(?:~?/)?(?:[\w.@+\[\]-]{1,100}+/){0,20}+[\w@+\[\].-]{0,100}[\w\]]\.[A-Za-z]\w{0,9}"
    # Without an extension, only backticks tell `bin/deploy` or `Makefile` from prose.
    r"|(?:(?<=`)|(?<=`\./))"
    r"(?:(?:[\w.-]{1,100}+/){1,20}+[\w.-]{1,100}+|\.[a-z][\w-]{1,40}+|[A-Z]\w{1,20}file)(?=[`: ])"
    r")(?![\w/*{<-]|\.\w)"
)
_MAY_CITE = regex(r"\.[A-Za-z]|`")
# A line that tells of a file's removal, or warns against it, is not misled by its absence.
_KNOWS = regex(
    r"\b(?:deleted|removed|renamed|moved|replaced|replaces|dropped|retired|deprecated|obsolete"
    r"|(?:is|are|now) stale|stale (?:ref|path|link|mention)\w*|historical|rename|renaming"
    r"|formerly|former|previously|no longer|used to|is gone|are gone|superseded|split into"
    r"|merged into|extracted from|does ?n[o']t exist|(?:not|never|n't) (?:re-?)?create"
    r"|supprimée?s?|renommée?s?|déplacée?s?|remplacée?s?)\b|\(was\b|~~"
    r"|删除|移除|重命名|削除|廃止|삭제|제거",
    re.IGNORECASE,
)
_CODE = regex(r"`[^`]*`")


def cited_paths(text: str) -> tuple[tuple[int, str], ...]:
    """Each path with its first line. A bare file name counts only in backticks."""
    cited: dict[str, int] = {}
    known_gone: set[str] = set()
    heading_knows = False
    for number, line in enumerate(text.split("\n") if _MAY_CITE.search(text) else (), 1):
        if line.startswith("#"):
            heading_knows = bool(_KNOWS.search(line))
        if not _MAY_CITE.search(line):
            continue
        paths = [
            _unbracketed(match[1])
            for match in _PATH.finditer(line)
            if ("/" in match[0] or line.endswith("`", 0, match.start())) and ".." not in match[1]
        ]
        if paths and (heading_knows or _KNOWS.search(_PATH.sub("", _CODE.sub("", line)))):
            known_gone.update(paths)
        for path in paths:
            cited.setdefault(path, number)
    return tuple((line, path) for path, line in cited.items() if path not in known_gone)


def _unbracketed(path: str) -> str:
    """Routes have names like `[id].tsx`, but a link's opening bracket is no part of one."""
    return path.lstrip("[") if path.count("[") > path.count("]") else path


def with_path_replaced(text: str, old: str, new: str) -> str:
    """The text with one cited path changed, and longer paths that end in it left alone."""

    def replace(match: re.Match[str]) -> str:
        return match[0].removesuffix(old) + new if _unbracketed(match[1]) == old else match[0]

    return "\n".join(_PATH.sub(replace, line) if old in line else line for line in text.split("\n"))
