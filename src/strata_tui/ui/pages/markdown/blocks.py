"""Headings, lists, quotes and the other blocks of one stretch, as lines that know their number."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence

from markdown_it.token import Token
from msgspec import Struct
from rich.text import Text

from strata_tui.documents.fields import Labels
from strata_tui.documents.frontmatter import Frontmatter, read_frontmatter
from strata_tui.documents.markdown import with_hash_headings
from strata_tui.documents.regex import regex
from strata_tui.documents.wrapping import Unwrapped
from strata_tui.ui.pages.markdown.code import coloured
from strata_tui.ui.pages.markdown.inline import Resolver, inline_lines
from strata_tui.ui.pages.markdown.parser import block_tokens
from strata_tui.ui.pages.markdown.properties import property_lines
from strata_tui.ui.pages.markdown.tables import TableRow, table_lines
from strata_tui.ui.pages.page import Line, Look, as_written, blank, ruled, shaded
from strata_tui.ui.styles import joined, spelled_out

_MARKS = regex(r"[\s#>*+=_|:`~.)\\-]+")
_TASK = regex(r"\[([ xX])\] +(?=\S)")
_LABEL = regex(r"\*\*([\w ]{1,30}:)\*\*")
_BULLETS = "•◦"
# A line that had room for the next word within this was ended on purpose.
_NARROWEST_EDITOR = 50
# The parser fills up every row of a table, however many columns it claims.
_TOO_WIDE = regex(r"(?:\|[ :-]+){30}")


def drawn(text: str, first: int, lead: str, look: Look, resolve: Resolver | None) -> Iterator[Line]:
    """`lead` stands before line `first`, and reopens the block that the text begins in."""
    text = spelled_out(text).expandtabs(4)
    lines = text.split("\n")
    if first == 1 and (header := read_frontmatter(lines)).end:
        yield from _Drawing("\n".join(lines[: header.start]), 1, look, resolve).lines()
        above = _properties(lines, header, look) if _is_pointed_into(header, look) else []
        text, first = "\n".join(lines[header.end :]), header.end + 1
        yield from [*above, *[blank()] * bool(above and text.strip())]
    lead = spelled_out(lead).expandtabs(4)
    yield from _Drawing(lead + text, first - lead.count("\n"), look, resolve, bool(lead)).lines()


def after_the_text(opening: str, look: Look) -> list[Line]:
    """The properties of the text that opens so, unless one of them is pointed at."""
    lines = spelled_out(opening).expandtabs(4).split("\n")
    header = read_frontmatter(lines)
    is_put_off = header.end and not _is_pointed_into(header, look)
    below = _properties(lines, header, look) if is_put_off else []
    for line in below:
        line.number = 0
    return [blank(), *below] if below else []


def _is_pointed_into(header: Frontmatter, look: Look) -> bool:
    return header.start + 1 < look.marked <= header.end


def _properties(lines: Sequence[str], header: Frontmatter, look: Look) -> list[Line]:
    inside = lines[header.start + 1 : header.end - header.closed]
    return [*property_lines(inside, header.start + 2, look.width, _is_pointed_into(header, look))]


class _Margin(Struct):
    """What a list item or a quote puts before its first row, and before the others."""

    first: Text
    rest: Text
    style: str = ""
    is_item: bool = False


class _Drawing:
    def __init__(
        self, text: str, first: int, look: Look, resolve: Resolver | None, goes_on: bool = False
    ) -> None:
        self._text, self._first, self._look, self._resolve = text, first, look, resolve
        self._goes_on, self._source = goes_on, text.split("\n")
        self._margins: list[_Margin] = []
        self._drawn: list[Line] = []
        self._takes_gap = False

    def lines(self) -> list[Line]:
        if _TOO_WIDE.search(self._text):
            self._as_written(0, len(self._source) - (not self._source[-1]))
            return self._drawn
        tokens, start = block_tokens(with_hash_headings(self._text)), 0
        for end, token in enumerate(tokens, 1):
            if token.level == 0 and token.nesting <= 0:
                self._outer_block(tokens[start:end])
                start = end
        # In a fence that is still open, a last empty line has been drawn as code.
        is_open = tokens and tokens[-1].content.endswith("\n\n")
        if self._text.endswith("\n\n") and not is_open:
            self._gap()
        return self._drawn

    def _outer_block(self, tokens: Sequence[Token]) -> None:
        start, end = _span(tokens[0])
        parsed = "".join(token.info + token.content for token in tokens)
        if _MARKS.sub("", parsed) == _MARKS.sub("", "".join(self._source[start:end])):
            for at, token in enumerate(tokens):
                self._token(token, tokens, at)
            return
        # The parser has dropped something, such as the cells of a row that outruns its header.
        self._gap_before(tokens[0])
        self._as_written(start, end)

    def _as_written(self, start: int, end: int) -> None:
        for at in range(start, end):
            self._add(Line(as_written(self._source[at]), number=self._first + at))

    def _token(self, token: Token, tokens: Sequence[Token], at: int) -> None:
        if token.type.startswith(("inline", "th", "td", "tr", "tbody")):
            return
        if token.map:
            self._gap_before(token)
        number = self._first + _span(token)[0]
        match token.type:
            case "heading_open":
                self._heading(int(token.tag[1]), tokens[at + 1].content, number)
            case "paragraph_open":
                self._paragraph(tokens[at + 1].content, number)
            case "list_item_open":
                self._margins.append(self._item(token, tokens[at + 1 : at + 3]))
            case "blockquote_open":
                bar = joined(("▎ ", "keyword"))
                self._margins.append(_Margin(bar, bar.copy(), "italic"))
            case "list_item_close" | "blockquote_close":
                if self._margins[-1].first is not self._margins[-1].rest:
                    self._add(blank())
                self._margins.pop()
            case "fence" | "code_block":
                self._code(token, number)
            case "html_block":
                style = "comment" if token.content.lstrip().startswith("<!--") else ""
                for row, line in enumerate(token.content.removesuffix("\n").split("\n"), number):
                    text = as_written(line, style)
                    text.highlight_regex(r"</?[a-zA-Z][^<>]*>", "muted")
                    self._add(Line(text, number=row))
            case "table_open":
                self._table(tokens[at:])
            case "hr":
                self._add(Line(joined(("╌" * self._room(), "rule")), number=number))

    def _room(self) -> int:
        return max(self._look.width - sum(len(margin.rest) for margin in self._margins), 8)

    def _add(self, line: Line) -> None:
        if self._margins:
            rest = joined(*(margin.rest for margin in self._margins))
            line.text = joined(*(margin.first for margin in self._margins), line.text)
            line.rest = joined(rest, line.rest or " " * line.hang)
            line.hang += len(rest)
        for margin in self._margins:
            margin.first = margin.rest
        self._drawn.append(line)
        self._takes_gap = True

    def _gap(self) -> None:
        if self._takes_gap:
            self._drawn.append(Line(joined(*(margin.rest for margin in self._margins))))
        self._takes_gap = False

    def _gap_before(self, token: Token) -> None:
        start = _span(token)[0]
        if start and not self._source[start - 1].strip(" >"):
            self._gap()

    def _heading(self, level: int, said: str, number: int) -> None:
        self._gap()
        style = "heading" if level <= 2 else "subheading" if level == 3 else "caption"
        [text] = inline_lines([said], self._resolve, style)
        if level <= 2:
            text = ruled(text, self._room(), "━" if level == 1 else "─")
        self._add(Line(text, number=number))
        self._takes_gap = level == 1

    def _item(self, item: Token, inside: Sequence[Token]) -> _Margin:
        depth = sum(margin.is_item for margin in self._margins)
        mark = item.info + item.markup if item.info else _BULLETS[depth % len(_BULLETS)]
        first, style = joined((f"{mark} ", "accent")), ""
        if inside[0].type == "paragraph_open" and (task := _TASK.match(inside[1].content)):
            inside[1].content = inside[1].content[task.end() :]
            box, style = (("☐ ", "accent"), "") if task[1] == " " else (("✓ ", "good"), "muted")
            first = joined(first if item.info else "", box)
        return _Margin(first, joined(" " * len(first)), style, is_item=True)

    def _paragraph(self, said: str, number: int) -> None:
        """Lines that were wrapped by hand flow again, but the one pointed at keeps its edges."""
        written = [line.strip() for line in said.split("\n")]
        wrapped = (
            Unwrapped(said, Labels({})).joined if self._look.reflows and written[1:] else set()
        )
        lines: dict[int, str] = {}
        for at, line in enumerate(written):
            flows = (
                at in wrapped and len(written[at - 1] + line.partition(" ")[0]) >= _NARROWEST_EDITOR
            )
            # Claude uses an emoji for a bullet.
            flows = flows and unicodedata.category(line[:1] or " ") != "So"
            if flows and self._look.marked - number not in (at - 1, at):
                lines[next(reversed(lines))] += f" {line}"
            else:
                lines[number + at] = line
        style = self._margins[-1].style if self._margins else ""
        texts = inline_lines(list(lines.values()), self._resolve, style)
        for row, text in zip(lines, texts, strict=True):
            # Records and handoffs are lists of labelled values. Each should show where it begins.
            if label := _LABEL.match(lines[row]):
                text.stylize("name", 0, len(label[1]))
            # Right under a list, Markdown would make it a part of the last item.
            if label and self._margins and self._source[row - self._first].startswith("**"):
                self._drawn.append(Line(text, 2, number=row))
            else:
                self._add(Line(text, 2 * bool(label and not self._margins), number=row))

    def _code(self, token: Token, number: int) -> None:
        info, room = token.info.strip(), self._room()
        texts = coloured(token.content.removesuffix("\n"), info.partition(" ")[0].lower())
        lines = [
            Line(joined(" ", text), 1, number=row, rest=joined(("↪", "muted")))
            for row, text in enumerate(texts, number + (token.type == "fence"))
        ]
        if info and not (self._goes_on and number == self._first):
            label = joined((f" {info} ", "comment"))
            if lines[0].text.cell_len + label.cell_len >= room or number == self._look.marked:
                lines.insert(0, Line(Text(), number=number))
            top = lines[0].text
            lines[0].text = joined(top, " " * (room - top.cell_len - label.cell_len), label)
        for line in lines:
            self._add(shaded(line, "panel"))

    def _table(self, tokens: Sequence[Token]) -> None:
        rows: list[TableRow] = []
        aligns: list[str] = []
        for token in tokens:
            if token.type == "table_close":
                break
            if token.type == "tr_open":
                rows.append(TableRow(self._first + _span(token)[0]))
            elif token.type == "th_open":
                aligns.append(str(token.attrs.get("style", "")))
            elif token.type == "inline":
                rows[-1].cells += inline_lines([token.content], self._resolve)
        for line in table_lines(rows, aligns, self._room()):
            self._add(line)


def _span(token: Token) -> tuple[int, int]:
    start, end = token.map or (0, 0)
    return start, end
