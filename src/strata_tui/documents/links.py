"""Links between memory files, and edits that touch one link and spare its neighbours."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote

from msgspec import Struct

from strata_tui.documents.markdown import BULLET, Markdown
from strata_tui.documents.regex import regex

_LINK = regex(
    r"(?P<code>`[^`\n]*`|<!--[^<>\n]{0,400}-->)"
    r"|\[\[(?P<wiki>[^\[\]|#\n]{1,200})(?:#[^\[\]|]{0,200})?(?:\|(?P<alias>[^\[\]]{0,200}))?\]\]"
    r"|(?<![!\\])\[(?P<label>(?:[^\[\]\\]|\\.|\[[^\[\]]{0,80}\]){0,300})\]"
    r"\((?:<(?P<angled>[^<>\n]{1,400})>|(?P<target>(?:[^()\"\n]|\([^()]{0,80}\)){1,400})"
    r"(?:\"[^\"]{0,200}\")?)\)"
)
_ROW = regex(r"\s*[-*+]\s+`([^`\n]+\.md)`", re.IGNORECASE)
_SCHEME = regex(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


class Link(Struct, frozen=True):
    """A `[label](path)`, a `[[name]]`, or an index row that opens with a file name."""

    style: Literal["path", "wiki", "row"]
    target: str
    label: str
    line: int
    start: int
    end: int


def links_in_line(line: str, number: int = 0, rows: bool = False) -> Iterator[Link]:
    """The links to Markdown files on one line. Web addresses and code are left out."""
    if rows and (row := _ROW.match(line)):
        yield Link("row", row[1], row[1], number, row.start(1) - 1, row.end(1) + 1)
    if "](" not in line and "[[" not in line:
        return
    for match in _LINK.finditer(line):
        if name := match["wiki"]:
            # `[[ -f x ]]` is shell, and `[[1, 2]]` is data.
            if name == name.strip() and re.match(r"[^\W\d]|\d+-", name) and "," not in name:
                yield Link("wiki", name, match["alias"] or name, number, *match.span())
        elif written := match["angled"] or match["target"]:
            target = unquote(written.strip().partition("#")[0])
            if target.lower().endswith(".md") and not _SCHEME.match(target):
                yield Link("path", target, match["label"], number, *match.span())


def read_links(page: Markdown, rows: bool = False) -> tuple[Link, ...]:
    """Every link in a page's prose. `rows` also takes file names that open a list row."""
    return tuple(
        link
        for number, line in page.prose()
        if "[" in line or (rows and "`" in line)
        for link in links_in_line(line, number, rows)
    )


def link_to(label: str, target: str) -> str:
    """A Markdown link whose label cannot close it early."""
    escaped = re.sub(r"([\[\]\\])", r"\\\1", label)
    return f"[{escaped}]({_written(target)})"


def relative(target: Path, source: Path) -> str:
    """How a link in `source` writes `target`."""
    return os.path.relpath(target, source.parent)


def _written(target: str) -> str:
    return re.sub(r"[ ()%#<>\"]", lambda match: quote(match[0]), target)


def retargeted(text: str, old: Link, target: str) -> str:
    """The text with every link like `old` pointing at `target`."""
    page = Markdown(text)
    for link in _links_like(page, old):
        line = page.lines[link.line]
        written = line[link.start : link.end]
        if link.style == "path":
            anchor = re.search(r"#[^#()>]*(?=>?\)$)", written[len(link.label) + 2 :])
            written = f"[{link.label}]({_written(target)}{anchor[0] if anchor else ''})"
        else:
            written = written.replace(link.target, target, 1)
        page.lines[link.line] = line[: link.start] + written + line[link.end :]
    return "\n".join(page.lines)


def unlinked(text: str, old: Link, drop_rows: bool) -> str:
    """The text with links like `old` made plain words, or their own list rows dropped."""
    page = Markdown(text)
    for link in _links_like(page, old):
        line = page.lines[link.line]
        if drop_rows and is_whole_row(line, link):
            del page.lines[link.line]
        else:
            page.lines[link.line] = line[: link.start] + link.label + line[link.end :]
    return "\n".join(page.lines)


def is_whole_row(line: str, link: Link) -> bool:
    """Whether a line is a list row that opens with this link and holds no other."""
    bullet = BULLET.match(line)
    opens_row = bullet and not any(map(str.isalnum, line[bullet.start(3) : link.start]))
    return bool(opens_row) and len(list(links_in_line(line, rows=link.style == "row"))) == 1


def _links_like(page: Markdown, old: Link) -> list[Link]:
    """Last first, so that editing one does not move the others."""
    links = read_links(page, rows=old.style == "row")
    return [
        link for link in reversed(links) if (link.style, link.target) == (old.style, old.target)
    ]


def names_file(text: str, name: str) -> bool:
    """Whether a text holds a file's name, and not just as the end of a longer one."""
    return name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}", text))
