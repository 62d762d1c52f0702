"""Emphasis, code and links within a paragraph."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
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
_IN_A_WORD = regex(r"[a-zA-Z0-9]")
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


@lru_cache(maxsize=256)
def without_marks(line: str) -> str:
    """What one line says, without the marks of its heading, list, quote, emphasis or code."""
    from strata_tui.ui.pages.markdown.parser import block_tokens

    said = (token.content for token in block_tokens(line.strip()) if token.type == "inline")
    return inline(next(said, line)).plain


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
        after = next((t.content[:2] for t in tokens[at + 1 : at + 3] if t.content), "")
        if token.nesting > 0:
            opened.append((len(pieces), token))
            pieces.append(_Piece(""))
        elif token.nesting < 0:
            start, opener = opened.pop()
            before = _last_character(pieces, start)
            if token.type != "link_close":
                pieces += _emphasised(token, pieces[start:], before, after)
            elif _IN_A_WORD.search(before + after[:1]):
                # `handlers[name](event)` is code.
                pieces[start].text = "["
                pieces.append(_Piece(f"]({_address_of(opener)})"))
            else:
                pieces += _linked(opener, pieces[start:], resolve)
        elif token.type == "code_inline":
            touches = _IN_A_WORD.search(_last_character(pieces, len(pieces)) + after[:1])
            is_told_apart = not (touches or _has_code_beside(tokens, at))
            ticks = [] if is_told_apart else [_Piece(token.markup, ["muted"])]
            pieces += [*ticks, _code(token.content, None if pieces else resolve), *ticks]
        elif token.type == "text_special":
            # In a path or a pattern, the backslash is meant.
            pieces += [_Piece(token.markup[:1], ["muted"]), _Piece(token.markup[1:])]
        else:
            pieces += _with_own_links(token.content, resolve)
    return pieces


def _has_code_beside(tokens: Sequence[Token], at: int) -> bool:
    """With only a space between them, two commands would read as one."""
    sides = (tokens[at + 1 : at + 3], tokens[max(at - 2, 0) : at][::-1])
    return any(
        [token.type for token in side] == ["text", "code_inline"] and side[0].content == " "
        for side in sides
    )


def _last_character(pieces: Sequence[_Piece], end: int) -> str:
    return next((pieces[at].text[-1] for at in reversed(range(end)) if pieces[at].text), "")


def _code(code: str, resolve: Resolver | None) -> _Piece:
    """An index may open its rows with a file's name."""
    row = next(links_in_line(f"- `{code}`", rows=True), None)
    target = resolve(row) if row and resolve else None
    return _Piece(code, [LinkStyle(target) if target else "literal"])


def _emphasised(closer: Token, within: list[_Piece], before: str, after: str) -> list[_Piece]:
    """The marks go, unless they are part of a name or a pattern."""
    said = "".join(piece.text for piece in within)
    is_name = closer.markup == "__" and " " not in said
    if is_name or _GLOB.fullmatch(f"{before}\0{said}\0{after}"):
        within[0].text = closer.markup
        return [_Piece(closer.markup)]
    for piece in within:
        piece.styles.append(_EMPHASES[closer.tag])
    return []


def _address_of(opener: Token) -> str:
    address, title = opener.attrs["href"], opener.attrs.get("title")
    return f'{address} "{title}"' if title else str(address)


def _linked(opener: Token, label: list[_Piece], resolve: Resolver | None) -> list[_Piece]:
    style = _link_style(next(links_in_line(f"[](<{opener.attrs['href']}>)"), None), resolve)
    for piece in label:
        piece.styles.append(style)
    address = _address_of(opener)
    return [_Piece(f" ({address})", ["muted"], address == "".join(piece.text for piece in label))]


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
