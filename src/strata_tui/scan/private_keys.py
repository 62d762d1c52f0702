"""Armoured private keys: whole or cut off, bare or inside a diff, a string or a quote."""

from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.scan.spans import Span

_RULE = "private-key"
RULES = frozenset({_RULE})

_LABEL = r"(?:[A-Z0-9]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_BEGIN = regex(rf"----[- ]BEGIN {_LABEL}")
_END_LINE = rf"----[- ]END {_LABEL}"
_END = regex(_END_LINE)
_BASE64 = "[A-Za-z0-9+/=]"
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}+"
# Between two rows: newlines, real or escaped, with diff signs, quotes or line numbers.
_GAP = rf"(?:\\[nrt]|{_HEADER}|[^A-Za-z0-9/@\[]|[0-9]{{1,6}}+(?=[\t:→ ])){{0,120}}"
_ROW = regex(rf"{_GAP}+(?=[^A-Z\n]{{0,64}}[A-Z]){_BASE64}{{20,}}+")
_CLOSING = regex(rf"(?:{_GAP}+(?P<short>{_BASE64}{{1,19}}+)){{0,2}}?{_GAP}?{_END_LINE}")
_CUT_ROW = regex(rf"\r?\n[-+]?[ \t]{{0,40}}+(?![A-Z]?[a-z]+\b){_BASE64}{{1,19}}+(?![^\r\n.…])")
_PUTTY = regex(
    rf"Private-Lines: \d+\r?\n[-+ ]?({_BASE64}{{20,}}+(?:\r?\n[-+ ]?{_BASE64}++(?!-))*+)"
)
_WHOLE_LINE = regex(rf"[-+]?[ \t]*+({_BASE64}++)\r?")


def may_be_in(text: str) -> bool:
    return "PRIVATE KEY" in text or "Private-Lines: " in text


def find(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" in text:
        yield from _from_beginnings(text)
        yield from _from_endings(text)
    if "Private-Lines: " in text:
        for match in _PUTTY.finditer(text):
            yield Span(*match.span(1), "secret", _RULE)


def _from_beginnings(text: str) -> Iterator[Span]:
    for begin in _BEGIN.finditer(text):
        end = begin.end()
        while row := _ROW.match(text, end):
            end = row.end()
        has_rows = end > begin.end()
        if closing := _CLOSING.match(text, end):
            end = closing.end()
            has_rows = has_rows or len(closing["short"] or "") >= 8
        elif cut := _CUT_ROW.match(text, end):
            end = cut.end()
        if has_rows:
            yield Span(begin.start(), end, "secret", _RULE)


def _from_endings(text: str) -> Iterator[Span]:
    """Rows above an END line: a diff hunk or ``tail`` can leave the BEGIN line out."""
    floor = 0
    for ending in _END.finditer(text):
        start = ending.start()
        line_start = text.rfind("\n", floor, start) + 1
        while line_start > floor:
            line_end = line_start - 1
            line_start = max(text.rfind("\n", floor, line_end) + 1, floor)
            row = _WHOLE_LINE.fullmatch(text, line_start, line_end)
            if not row:
                break
            start = row.start(1)
        if ending.start() - start > 20:
            yield Span(start, ending.end(), "secret", _RULE)
        floor = ending.end()
