"""Run every rule over a text: report disjoint hits, or take them out."""

from collections.abc import Callable, Iterable

from strata_tui.documents.encoding import Document
from strata_tui.scan import (
    codes,
    injection,
    invisible,
    keywords,
    private_keys,
    structures,
    tables,
    terms,
    vendors,
)
from strata_tui.scan.matching import lowercase
from strata_tui.scan.spans import REDACTED, Hit, Rewrite, Span, merge, settle

# They find nothing, but a script may still pass them to `--allow`.
_RETIRED_RULES = frozenset({"random-token", "secret-url"})
RULES = _RETIRED_RULES.union(
    *(kind.RULES for kind in (private_keys, vendors, structures, keywords, codes)),
    *(kind.RULES for kind in (injection, invisible, terms)),
)
# No rule fits a name and its value into fewer characters than `pw=abc123`.
_SHORTEST_SECRET = 9
# Bounded, so that findings nested on purpose cannot make a scan quadratic.
_MAX_RESCANS = 4

# These hide or reorder text. The other invisible characters mostly come with pasted text.
SMUGGLING = ("bidi-control", "tag-character")

_DIFF_SIGNS = ("+", "-", " ")


def scan(text: str, sensitive_terms: Iterable[str] = ()) -> list[Hit]:
    """Return every finding in ``text``, sorted by start and never overlapping."""
    wanted = terms.normalise(sensitive_terms)

    def find_visible(view: str) -> list[Span]:
        return [*_secrets(view), *terms.find(view, wanted), *injection.find(view)]

    hidden = list(invisible.find(text))
    spans = [*_behind(hidden, text, find_visible), *find_visible(text), *hidden]
    if not spans:
        return []
    spans = settle(spans)

    # Redacting one finding can expose another, such as a token glued to a sensitive term.
    for _ in range(_MAX_RESCANS):
        redacted = Rewrite(text, spans)
        exposed = [*find_visible(redacted.text), *invisible.find(redacted.text)]
        if not exposed:
            break
        spans = settle([*spans, *map(redacted.in_source, exposed)])
    return _with_lines(text, spans)


def _secrets(text: str) -> list[Span]:
    """Spans that may overlap; the earlier one has the more specific rule."""
    if len(text) < _SHORTEST_SECRET:
        return []
    lowered = lowercase(text)
    return [
        *private_keys.find(text),
        *vendors.find(text),
        *structures.find(text, lowered),
        *keywords.find(text, lowered),
        *tables.find(text, lowered),
        *codes.find(lowered),
    ]


def _behind(hidden: list[Span], text: str, find: Callable[[str], list[Span]]) -> list[Span]:
    """A zero-width character must not hide the token or phrase that it splits."""
    if not hidden:
        return []
    shown = Rewrite(text, hidden)
    return [shown.in_source(span) for span in find(shown.text)]


def smuggled_in(document: Document) -> list[Hit]:
    """What hides in a file that is not UTF-8, and shows only when it is read as UTF-8."""
    if document.as_utf8 is document.text:
        return []
    return [hit for hit in scan(document.as_utf8) if hit.rule in SMUGGLING]


def _with_lines(text: str, spans: list[Span]) -> list[Hit]:
    hits = []
    line, position = 1, 0
    for span in spans:
        line += text.count("\n", position, span.start)
        position = span.start
        hits.append(Hit(span.kind, span.rule, span.start, span.end, line))
    return hits


def redact(text: str, hits: Iterable[Hit]) -> str:
    """Replace ``hits``, which may be any of those that ``scan(text)`` gave, in any order."""
    return Rewrite(text, settle([Span(h.start, h.end, h.kind, h.rule) for h in hits])).text


def mask_secrets(text: str) -> str:
    """Replace secrets only, keeping the number of lines and the signs of a unified diff."""
    spans = _secrets(text) + _behind(list(invisible.find(text)), text, _secrets)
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
