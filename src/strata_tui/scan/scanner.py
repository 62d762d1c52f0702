"""Run every rule over a text and report disjoint hits."""

from collections.abc import Iterable

from strata_tui.scan import credentials, injection, invisible, terms
from strata_tui.scan.hit import Hit, Span
from strata_tui.scan.overlaps import settle
from strata_tui.scan.rewrite import Rewrite

RULES: frozenset[str] = credentials.RULES | injection.RULES | invisible.RULES | terms.RULES

# Bounded, so that findings nested on purpose cannot make a scan quadratic.
_MAX_RESCANS = 4


def scan(text: str, sensitive_terms: Iterable[str] = ()) -> list[Hit]:
    """Return every finding in ``text``, sorted by start and never overlapping."""
    wanted = terms.normalise(sensitive_terms)

    def find_visible(view: str) -> list[Span]:
        return [*credentials.find(view), *terms.find(view, wanted), *injection.find(view)]

    spans = find_visible(text)
    if hidden := list(invisible.find(text)):
        # A zero-width character must not hide the token or phrase that it splits.
        shown = Rewrite(text, hidden)
        spans = [*map(shown.in_source, find_visible(shown.text)), *spans, *hidden]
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


def _with_lines(text: str, spans: list[Span]) -> list[Hit]:
    hits = []
    line, position = 1, 0
    for span in spans:
        line += text.count("\n", position, span.start)
        position = span.start
        hits.append(Hit(span.kind, span.rule, span.start, span.end, line))
    return hits
