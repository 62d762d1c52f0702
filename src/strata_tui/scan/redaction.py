"""Take findings out of a text."""

from collections.abc import Iterable

from strata_tui.scan import credentials, invisible
from strata_tui.scan.hit import REDACTED, Hit, Span
from strata_tui.scan.overlaps import merge, settle
from strata_tui.scan.rewrite import Rewrite

_DIFF_SIGNS = ("+", "-", " ")


def redact(text: str, hits: Iterable[Hit]) -> str:
    """Replace ``hits``, which may be any of those that ``scan(text)`` gave, in any order."""
    return Rewrite(text, settle([Span(h.start, h.end, h.kind, h.rule) for h in hits])).text


def mask_secrets(text: str) -> str:
    """Replace secrets only, keeping the number of lines and the signs of a unified diff."""
    spans = credentials.find(text)
    if hidden := list(invisible.find(text)):
        shown = Rewrite(text, hidden)
        spans += map(shown.in_source, credentials.find(shown.text))
    pieces: list[str] = []
    position = 0
    for span in merge(spans):
        pieces += text[position : span.start], _mask(text, span)
        position = span.end
    return "".join(pieces) + text[position:]


def _mask(text: str, span: Span) -> str:
    _, *lines = text[span.start : span.end].split("\n")
    if not lines:
        return REDACTED
    line_start = text.rfind("\n", 0, span.start) + 1
    in_diff = text.startswith(_DIFF_SIGNS, line_start, span.start)
    newline = "\r\n" if "\r\n" in text[span.start : span.end] else "\n"
    return newline.join([REDACTED, *(_mask_line(line, in_diff) for line in lines)])


def _mask_line(line: str, in_diff: bool) -> str:
    sign = 1 if in_diff and line.startswith(_DIFF_SIGNS) else 0
    line = line.removesuffix("\r")
    content = line[sign:].lstrip(" \t")
    return line.removesuffix(content) + REDACTED if content else line
