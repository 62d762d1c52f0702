"""The part of a CLAUDE.md, a rule or a memory index that Claude Code passes on to the model."""

from __future__ import annotations

from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.markdown import Markdown


def sent_lines(text: str) -> list[tuple[int, str]]:
    """The lines, numbered from 1, without frontmatter, comment blocks and blank ends."""
    lines = text.split("\n")
    header = read_frontmatter(lines)
    number = header.end if header.start == 0 and header.closed else 0
    page = Markdown(text, number)
    sent: list[tuple[int, str]] = []
    fence = ""
    while number < len(lines):
        line = lines[number]
        if not fence and not page.is_prose[number] and line.startswith("<!--"):
            last = next(n for n in range(number, len(lines)) if "-->" in lines[n])
            number, rest = last + 1, lines[last].partition("-->")[2]
            if rest.strip():
                sent.append((number, rest))
            # The blank lines under a comment go with it.
            while not rest.strip() and number < len(lines) and not lines[number].strip():
                number += 1
            continue
        mark = line.strip()[:3]
        if page.is_prose[number] or mark == fence:
            fence = ""
        elif not fence and mark in ("```", "~~~"):
            fence = mark
        number += 1
        if sent or line.strip():
            sent.append((number, line))
    while sent and not sent[-1][1].strip():
        sent.pop()
    return sent
