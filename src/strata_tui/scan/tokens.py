"""Tokens of any issuer: random values whose shape and surroundings add up to a secret."""

from collections.abc import Iterable, Iterator
from itertools import islice

from strata_tui.documents.regex import regex
from strata_tui.scan import evidence
from strata_tui.scan.evidence import Strength, read
from strata_tui.scan.layout import introduction, line_before, sentence_before, sparse, words_of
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

_URL = regex(
    r"(?:(?:(?<![a-z])[a-z+]{2,20}+)?://|(?<![\w./-])(?:[a-z0-9-]{1,40}+\.){1,5}[a-z]{2,6}+(?=/))[^\s\"'`<>()|]*+$"
)
_PARAMETER = regex(r"[?&#;]([\w.\[\]-]{1,40}+)=$")
_SHORT_NAMES = frozenset(
    {"k", "t", "tk", "tok", "pass", "auth", "jwt", "ticket", "access", "invite"}
)
_GRANTING = (
    r"(?:web)?hooks?|webhookb|ping|heartbeat|triggers?|reset|magic|invites?|invitation|rpc|mainnet"
    r"|sepolia|testnet|private|secret|ingest|push|unsubscribe|activate|confirm|dsn|bot(?=/)|réinitialisation"
)
_GRANTING_PART = regex(
    rf"(?i)(?:[/._-](?:{_GRANTING})(?![a-z])|/(?:token|key|apikey|auth|login)/$)"
)
_GRANTING_WORD = regex(_GRANTING)
_READING = regex(
    r"(?i)[/.](?:docs?|blog|wiki|commits?|blob|tree|compare|issues|pull|gist|runs|watch|dashboard"
    r"|settings|deliveries|console|notion)[/.?]"
)
_USER_ONLY = regex(r":?@(?![\w.-]{0,60}sentry)")
_WORDS_OF_A_LABEL = 5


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
    if "/" in value and (is_path(value) or _url_before(text, start + value.index("/") + 1)):
        for segment in islice(_SEGMENT.finditer(text, start, end), _MOST_SEGMENTS):
            if (shape := shape_of(segment[0])) and (url := _url_before(text, segment.start())):
                yield from _in_url(text, *segment.span(), shape, url)
    elif shape := shape_of(value):
        if url := _url_before(text, start):
            yield from _in_url(text, start, end, shape, url)
        elif _is_secret(text, start, end, shape):
            yield Span(start, end, "secret", _PREFIXED_RULE if shape.is_prefixed else _BARE_RULE)


def _in_url(text: str, start: int, end: int, shape: Shape, url: str) -> Iterator[Span]:
    needs = shape.needs if shape.is_prefixed else max(shape.needs, Strength.NONE)
    if _weigh_in_link(text, start, end, url) >= needs:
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


def _url_before(text: str, position: int) -> str:
    """The part of a URL that leads up to ``position``, or nothing."""
    word = line_before(text, position).rpartition(" ")[2]
    if "/" not in word:
        return ""
    return match[0] if (match := _URL.search(word)) else ""


def _weigh_in_link(text: str, start: int, end: int, url: str) -> Strength:
    # Sentry's are meant for public pages, so only calling one a DSN makes it a secret.
    if url.endswith("://") and _USER_ONLY.match(text, end):
        return Strength.NAMED
    if parameter := _PARAMETER.search(url):
        if parameter[1].lower() in _SHORT_NAMES:
            return Strength.MENTION
        if said := read(words_of(parameter[0])):
            return said
    if _READING.search(url):
        return Strength.LABELLED
    label = sentence_before(text, start - len(url))[-_WORDS_OF_A_LABEL - 1 :]
    label = label or words_of(introduction(text, start - len(url)))[-_WORDS_OF_A_LABEL:]
    if _GRANTING_PART.search(url) or any(_GRANTING_WORD.fullmatch(word.text) for word in label):
        return Strength.NAMED
    return Strength.THING
