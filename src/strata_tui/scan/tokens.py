"""Tokens of any issuer: random values whose shape and surroundings add up to a secret."""

from collections.abc import Iterable, Iterator
from itertools import islice

from strata_tui.documents.regex import regex
from strata_tui.scan import evidence, links
from strata_tui.scan.evidence import Strength
from strata_tui.scan.layout import sparse
from strata_tui.scan.shapes import Shape, shape_of
from strata_tui.scan.spans import Span
from strata_tui.scan.values import is_path

_BARE_RULE = "random-token"
_PREFIXED_RULE = "prefixed-key"
_URL_RULE = "secret-url"
RULES = frozenset({_BARE_RULE, _PREFIXED_RULE, _URL_RULE})

_SLUG = regex(r"[-_./~]*+(?:(?:[A-Z]?[a-z]{1,15}+|20\d\d|\d\d?+)(?:[-_./]++|$))++")
# Words, paths and most names have no digit, and do not change case this often.
_UNWORDLY = regex(r"\d|[A-Z][a-z]{0,2}[A-Z]|[a-z]{16}")
# An equals sign pads a value or assigns one; a value follows the letter of an escaped newline.
_VALUE = regex(
    r"(?:(?<=\\)[nrt]|(?<=%)[0-9A-F]{2})?+(?:(?<![^\n])\+)?+[-.~]{0,3}+([^=]{12,}+(?:={1,2}+(?![\w/]))?)"
)
_SEGMENT = regex(r"[^/]{12,}+")
_LINE_BREAK = regex(r"[\"' \\]{0,3}+\r?\n[-+>]?[ \t\"']{0,40}+")
_NEXT_ROW = regex(r"\r?\n[-+]?[ \t]{0,40}+[A-Za-z0-9+/]{60}")
_ROW_WIDTH = 60
_MOST_SEGMENTS = 8


def find(text: str, long_words: Iterable[tuple[int, int]]) -> Iterator[Span]:
    row_end, row_rule = 0, None
    for start, end in sparse(text, _values(text, long_words)):
        if row_end and _LINE_BREAK.fullmatch(text, row_end, start):
            # The rows of a wrapped value, or of a certificate, share the first one's verdict.
            spans = [Span(start, end, "secret", row_rule)] if row_rule else []
        else:
            spans = list(_judged(text, start, end))
        yield from spans
        is_row = end - start >= _ROW_WIDTH and _is_base64(text[start:end])
        row_end, row_rule = end if is_row else 0, spans[0].rule if spans else None


def _values(text: str, long_words: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for word in long_words:
        if not _SLUG.fullmatch(text, *word) and _UNWORDLY.search(text, *word):
            for match in _VALUE.finditer(text, *word):
                yield match.start(1), match.start(1) + len(match[1].rstrip(".~"))


def _is_base64(value: str) -> bool:
    return (
        value.replace("+", "").replace("/", "").isalnum()
        and not value.islower()
        and not is_path(value)
    )


def _judged(text: str, start: int, end: int) -> Iterator[Span]:
    value = text[start:end]
    if "/" in value and (is_path(value) or links.url_before(text, start + value.index("/") + 1)):
        for segment in islice(_SEGMENT.finditer(text, start, end), _MOST_SEGMENTS):
            if (shape := shape_of(segment[0])) and (url := links.url_before(text, segment.start())):
                yield from _in_url(text, *segment.span(), shape, url)
    elif shape := shape_of(value):
        if url := links.url_before(text, start):
            yield from _in_url(text, start, end, shape, url)
        elif _is_secret(text, start, end, shape):
            yield Span(start, end, "secret", _PREFIXED_RULE if shape.is_prefixed else _BARE_RULE)


def _in_url(text: str, start: int, end: int, shape: Shape, url: str) -> Iterator[Span]:
    needs = shape.needs if shape.is_prefixed else max(shape.needs, Strength.NONE)
    if links.weigh(text, start, end, url) >= needs:
        yield Span(start, end, "secret", _URL_RULE)


def _is_secret(text: str, start: int, end: int, shape: Shape) -> bool:
    # A pinned revision, a folder on Windows, or the content of a data URI.
    if text.endswith(("@", "\\", "base64,", "|1|"), 0, start):
        return False
    if text.startswith("@", end) and not text.endswith((":", "/"), 0, start):
        return False  # a mail address or a message ID
    needs = max(shape.needs, Strength.MENTION) if _NEXT_ROW.match(text, end) else shape.needs
    if evidence.weigh(text, start, end) < needs:
        return False
    return not (shape.may_be_a_commit and evidence.is_about_a_change(text, start))
