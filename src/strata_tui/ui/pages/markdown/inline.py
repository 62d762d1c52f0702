"""Emphasis, code and links within a paragraph."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from rich.text import Text

from strata_tui.documents.links import Link, links_in_line
from strata_tui.documents.regex import regex
from strata_tui.ui.pages.page import LinkStyle, mark_unseen
from strata_tui.ui.styles import spelled_out

if TYPE_CHECKING:
    from markdown_it.token import Token

Resolver = Callable[[Link], object]

# Stands for a line's end, which the parser would drop in code. No text on show holds it.
_BREAK = "\v"
_HAS_MARKS = regex(r"[*`\[\\]|~~|(?<!\w)_")
_NOT_SAID = regex(r"[^\w\\]+|_")
_EMPHASES = {"em": "italic", "strong": "bold", "s": "gone"}
# Around and within a pair of marks: `a*b*c`, `src/*/x/*`, `*.py,*.js`, `**/x/**`.
_GLOB = regex(r"(?as)[\w/]\0.*|.*\0(?:[\w/].?|\.\w)|.?\0/.*/\0.*")
_STYLES = {r"https?://[^\s<>()]+": "name", r"(?s)<!--.*?-->": "comment"}


class _Piece(Struct):
    text: str
    styles: list[str] = []
    # A link's address that is also its label.
    is_repeat: bool = False


def inline(text: str, style: str = "") -> Text:
    """One line of anyone's text."""
    [line] = inline_lines([spelled_out(text).replace("\n", " ").replace("\t", " ")], None, style)
    return line


def inline_lines(lines: Sequence[str], resolve: Resolver | None, style: str = "") -> list[Text]:
    """As many as were given, which are spelled out already. A mark may span them."""
    source = _BREAK.join(lines)
    pieces = _pieces(source, resolve) if _HAS_MARKS.search(source) else [_Piece(source)]
    # The parser decodes some addresses, and gives up on deep nesting.
    if _NOT_SAID.sub("", "".join(p.text for p in pieces)) != _NOT_SAID.sub("", source):
        pieces = [_Piece(source)]
    whole = Text("", style, end="")
    for piece in pieces:
        if not piece.is_repeat:
            start = len(whole)
            whole.append(piece.text.replace(_BREAK, "\n"))
            for name in reversed(piece.styles):
                whole.stylize(name, start)
    for pattern, name in _STYLES.items():
        whole.highlight_regex(pattern, name)
    mark_unseen(whole)
    return list(whole.split("\n", allow_blank=True)) if len(lines) > 1 else [whole]


def _pieces(source: str, resolve: Resolver | None) -> list[_Piece]:
    from strata_tui.ui.pages.markdown.parser import inline_tokens

    tokens = inline_tokens(source)
    pieces: list[_Piece] = []
    opened: list[tuple[int, Token]] = []
    for at, token in enumerate(tokens):
        if token.nesting > 0:
            opened.append((len(pieces), token))
            pieces.append(_Piece(""))
        elif token.nesting < 0:
            start, opener = opened.pop()
            if token.type == "link_close":
                pieces += _address(opener, pieces[start:], resolve)
            else:
                after = next((t.content[:2] for t in tokens[at + 1 : at + 3] if t.content), "")
                pieces += _emphasised(token, pieces, start, after)
        elif token.type == "code_inline":
            # An index may open its rows with a file's name.
            row = None if pieces else next(links_in_line(f"- `{token.content}`", rows=True), None)
            is_link = row and resolve and resolve(row)
            pieces.append(
                _Piece(token.content, [_link_style(row, resolve) if is_link else "literal"])
            )
        elif token.type == "text_special":
            # In a path or a pattern, the backslash is meant.
            pieces += [_Piece(token.markup[:1], ["muted"]), _Piece(token.markup[1:])]
        else:
            pieces += _with_own_links(token.content, resolve)
    return pieces


def _emphasised(closer: Token, pieces: list[_Piece], start: int, after: str) -> list[_Piece]:
    """The marks go, unless they are part of a name or a pattern."""
    before = pieces[start - 1].text[-1:] if start else ""
    within = "".join(piece.text for piece in pieces[start:])
    is_name = closer.markup == "__" and " " not in within
    if is_name or _GLOB.fullmatch(f"{before}\0{within}\0{after}"):
        pieces[start].text = closer.markup
        return [_Piece(closer.markup)]
    for piece in pieces[start:]:
        piece.styles.append(_EMPHASES[closer.tag])
    return []


def _address(opener: Token, label: list[_Piece], resolve: Resolver | None) -> list[_Piece]:
    address, title = str(opener.attrs["href"]), opener.attrs.get("title")
    style = _link_style(next(links_in_line(f"[](<{address}>)"), None), resolve)
    for piece in label:
        piece.styles.append(style)
    said = f'{address} "{title}"' if title else address
    return [_Piece(f" ({said})", ["muted"], said == "".join(piece.text for piece in label))]


def _with_own_links(text: str, resolve: Resolver | None) -> Iterator[_Piece]:
    """Those that Markdown does not know: `[[name]]`, and an address with a space in it."""
    at = 0
    for link in links_in_line(text):
        written, edge = text[link.start : link.end], 2 if link.style == "wiki" else 1
        yield _Piece(text[at : link.start])
        yield _Piece(written[:edge], ["muted"])
        yield _Piece(written[edge:-edge], [_link_style(link, resolve)])
        yield _Piece(written[-edge:], ["muted"])
        at = link.end
    if text[at:]:
        yield _Piece(text[at:])


def _link_style(link: Link | None, resolve: Resolver | None) -> str:
    target = resolve(link) if link and resolve else None
    return LinkStyle(target) if target else "link"
