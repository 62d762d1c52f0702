"""A text cut into stretches that are each drawn alone, so that a huge one costs only its window."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from strata_tui.documents.regex import regex
from strata_tui.ui.pages.page import Line, Look, Stretch

if TYPE_CHECKING:
    from strata_tui.ui.pages.markdown.inline import Resolver

_LEAST_CHARACTERS, _MOST_CHARACTERS, _MOST_LINES = 2_000, 6_000, 120
_NEW_BLOCK, _NEW_ROW = regex(r"\n\n(?=\S)"), regex(r"(?s).*\n(?=\S)")
_FIRST_LINES = regex(rf"(?:.*\n){{{_MOST_LINES}}}")
_FENCE = regex(r"\n([ \t>]*+(?:[-*+] +|\d+[.)] +)?)(`{3,}+(?!.*`)|~{3,}+)(.*)")
_TABLE_HEAD = regex(r"(?m)^\|.*\n\|[ |:-]+\n")


def markdown_lines(
    text: str,
    first: int = 1,
    resolve: Resolver | None = None,
    is_dimmed: bool = False,
    lead: str = "",
    before_properties: Iterable[Line] = (),
) -> Iterator[Line]:
    """A file's text from line `first` on, then its properties. `resolve` follows a link."""

    def draw(piece: str, number: int, lead: str, look: Look) -> Iterator[Line]:
        # The parser takes longer to import than the first screen has to spare.
        from strata_tui.ui.pages.markdown.blocks import drawn
        from strata_tui.ui.pages.markdown.source import numbered

        lines = (
            numbered(piece, number) if look.as_source else drawn(piece, number, lead, look, resolve)
        )
        for line in lines:
            line.text.stylize("muted" if is_dimmed else "")
            yield line

    def draw_end(look: Look) -> list[Line]:
        from strata_tui.ui.pages.markdown.blocks import after_the_text

        return [] if look.as_source else after_the_text(text[: _end_of_stretch(text, 0)], look)

    start, is_from_top = 0, first == 1
    while start < len(text):
        end = _end_of_stretch(text, start)
        piece = text[start:end]
        yield Stretch(Text(), number=first, lines=partial(draw, piece, first, lead))
        lead = lead_after(lead + piece, text[end : end + 1])
        start, first = end, first + piece.count("\n")
    yield from before_properties
    if is_from_top:
        yield Stretch(Text(), lines=draw_end)


def _end_of_stretch(text: str, start: int) -> int:
    """Between two blocks if that is near, else between rows, lines or words."""
    most = start + _MOST_CHARACTERS
    block = _NEW_BLOCK.search(text, start + _LEAST_CHARACTERS, most)
    end = block.end() if block else most
    if text.count("\n", start, end) > _MOST_LINES and (lines := _FIRST_LINES.match(text, start)):
        end = lines.end()
    elif block or end >= len(text):
        return end
    if (gap := text.rfind("\n\n", start, end)) > start and not text[gap + 2 : gap + 3].isspace():
        return gap + 2
    if row := _NEW_ROW.match(text, start, end):
        return row.end()
    return text.rfind("\n", start, end) + 1 or text.rfind(" ", start, end) + 1 or end


def lead_after(text: str, following: str) -> str:
    """The lines that reopen the fence or the table in which a text ends."""
    opened = None
    for fence in _FENCE.finditer(f"\n{text}") if "```" in text or "~~~" in text else ():
        if not opened:
            opened = fence
        elif fence[2].startswith(opened[2]) and not fence[3].strip():
            opened = None
    # One in a list or a quote ends with that.
    if opened and (not opened[1] or following.isspace()):
        return f"{opened[2]}{opened[3][:40]}\n"
    head = _TABLE_HEAD.search(text.rpartition("\n\n")[2]) if following == "|" else None
    return head[0] if head else ""
