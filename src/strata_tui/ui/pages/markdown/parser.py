"""markdown-it, without the rules that take text out of sight."""

from __future__ import annotations

from markdown_it import MarkdownIt
from markdown_it.token import Token

_HIDING = ["reference", "entity", "html_inline", "autolink", "image"]


class _Parser(MarkdownIt):
    """An address is only ever shown, so it stays as it is written."""

    def normalizeLink(self, url: str) -> str:
        return url

    def validateLink(self, url: str) -> bool:
        return True


# Three dashes under a line are more often a rule than an underline.
_PARSER = _Parser().enable(["table", "strikethrough"]).disable([*_HIDING, "lheading"])


def block_tokens(text: str) -> list[Token]:
    """Their paragraphs are not parsed yet."""
    return _PARSER.block.parse(text, _PARSER, {}, []) or []


def inline_tokens(text: str) -> list[Token]:
    return _PARSER.inline.parse(text, _PARSER, {}, [])
