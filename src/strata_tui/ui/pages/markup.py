"""Markdown, styled line by line. Only marks of emphasis go: comments and targets all stay."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from rich.text import Text

from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.links import Link, links_in_line
from strata_tui.documents.markdown import BULLET, HEADING, Markdown
from strata_tui.documents.regex import regex
from strata_tui.ui.pages.page import Line, pieces_of
from strata_tui.ui.styles import joined

_INLINE = regex(
    r"(?P<code>`[^`]{1,400}`)|\*\*(?P<bold>[^*\s][^*]{0,300})\*\*"
    r"|(?P<link>\[\[[^\[\]]{1,200}\]\]|\[[^\[\]]{0,300}\](?=\())(?P<address>\([^()]{1,400}\))?"
)


def inline(text: str, style: str = "") -> Text:
    """One line with its code, bold and links styled."""
    parts: list[tuple[str, str]] = []
    at = 0
    for match in _INLINE.finditer(text):
        parts.append((text[at : match.start()], style))
        if match["link"]:
            parts += [(match["link"], "link"), (match["address"] or "", "muted")]
        else:
            parts.append((match["code"], "code") if match["code"] else (match["bold"], "bold"))
        at = match.end()
    return joined(*parts, (text[at:], style))


def markdown_lines(
    text: str,
    first: int = 1,
    resolve: Callable[[Link], object] = lambda _: None,
    lost: Callable[[int], bool] = lambda _: False,
) -> Iterator[Line]:
    """A file's lines from number `first` on. Those that are `lost` to the model are dimmed."""
    header = read_frontmatter(text.split("\n", 200))
    page = Markdown(text.removesuffix("\n"))
    for index, whole in enumerate(page.lines):
        for line in pieces_of(whole.expandtabs(4)):
            number = first + index
            if lost(number) or (first == 1 and header.start <= index < header.end):
                yield Line(joined((line, "muted")), number=number)
            elif not page.is_prose[index]:
                yield Line(joined((line, "code")), number=number)
            else:
                styled, hang = _styled(line)
                targets = (resolve(link) for link in links_in_line(line, rows=True))
                yield Line(styled, hang, next(filter(None, targets), None), number)


def _styled(line: str) -> tuple[Text, int]:
    if heading := HEADING.match(line):
        return joined((f"{heading[1]} ", "muted"), inline(heading[2], "heading")), len(
            heading[1]
        ) + 1
    if row := BULLET.match(line):
        mark = line[: row.start(3)]
        return joined((re.sub(r"[-*+]", "•", mark, count=1), "muted"), inline(row[3])), len(mark)
    is_quiet = line.startswith((">", "---"))
    return inline(line, "muted" if is_quiet else ""), 2 * line.startswith("> ")
