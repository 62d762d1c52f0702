"""Undoing hard wraps, so that a paragraph or a list item is one line."""

from __future__ import annotations

from strata_tui.documents.fields import split_label
from strata_tui.documents.markdown import BULLET, HEADING, Markdown, is_filler


def unwrapped(text: str, body_start: int = 0) -> str:
    """Each wrapped line is joined to the first of its block. Every line keeps its number."""
    page, blocks = Markdown(text, body_start), dict[int, list[str]]()
    first = last = -2
    for number, line in page.prose():
        if is_filler(line) or HEADING.match(line) or line.lstrip()[0] == "|":
            continue
        if number == last + 1 and not _opens_block(line, blocks[first][0]):
            blocks[first].append(line.strip().removeprefix("> "))
            page.lines[number] = ""
        else:
            blocks[first := number] = [line.rstrip()]
        last = number
    for number, parts in blocks.items():
        page.lines[number] = " ".join(parts)
    return "\n".join(page.lines)


def _opens_block(line: str, above: str) -> bool:
    if BULLET.match(line) or line.startswith(">") != above.startswith(">"):
        return True
    label = split_label(line.removeprefix("> "))
    # A wrapped sentence can have a colon in it too.
    return bool(label and (label[2] or (label[0][0].isupper() and len(label[0].split()) < 4)))
