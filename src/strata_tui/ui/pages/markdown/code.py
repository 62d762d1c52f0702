"""A block of code, coloured by its language."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

from pygments.lexers import get_all_lexers, get_lexer_by_name
from rich.text import Text

from strata_tui.ui.pages.page import mark_unseen

# Some lexers take far more than linear time over one line.
_LONGEST_COLOURED_LINE = 400
# By the start of a token's name; the first that fits counts.
_STYLES = {
    "Comment": "comment",
    "Keyword.Constant": "warning",
    "Keyword.Type": "code",
    "Keyword": "keyword",
    "Operator.Word": "keyword",
    "Literal.Number": "warning",
    "Literal.String": "good",
    "Name.Function": "name",
    "Name.Class": "accent",
    "Name.Decorator": "accent",
    "Name.Builtin": "code",
    "Name.Variable": "code",
    "Name.Attribute": "name",
    "Name.Tag": "name",
    "Generic.Inserted": "good",
    "Generic.Deleted": "error",
    "Generic.Heading": "heading",
    "Generic.Subheading": "subheading",
    "Generic.Prompt": "muted",
}


def coloured(code: str, language: str) -> list[Text]:
    """Its lines. The lexer only says where colours go, so it cannot change the text."""
    text, at = Text(code, end=""), 0
    if language in _languages() and max(map(len, code.split("\n"))) <= _LONGEST_COLOURED_LINE:
        for kind, said in _lexer(language).get_tokens(code):
            text.stylize(_style_of(kind), at, at + len(said))
            at += len(said)
    mark_unseen(text)
    return list(text.split("\n", allow_blank=True))


@cache
def _languages() -> frozenset[str]:
    """Asked for any other, pygments would search every installed package."""
    return frozenset(name for _, names, *_ in get_all_lexers(plugins=False) for name in names)


@lru_cache(maxsize=32)
def _lexer(language: str) -> Any:
    return get_lexer_by_name(language, stripnl=False)


@cache
def _style_of(kind: tuple[str, ...]) -> str:
    return next((style for name, style in _STYLES.items() if ".".join(kind).startswith(name)), "")
