"""The user's own list of words that must stay out of notes."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from strata_tui.scan.spans import REDACTED, REMOVED, Span

_RULE = "sensitive-term"
RULES = frozenset({_RULE})


def normalise(terms: Iterable[str]) -> list[str]:
    """Trim and fold each term, with its accents both composed and decomposed."""
    trimmed = {term.strip() for term in terms} - {""}
    composed = {unicodedata.normalize("NFC", term) for term in trimmed}
    decomposed = {unicodedata.normalize("NFD", term) for term in trimmed}
    return sorted({term.casefold() for term in trimmed | composed | decomposed})


def find(text: str, terms: Sequence[str]) -> Iterator[Span]:
    if not terms:
        return
    # A term such as "red" must not be found in the markers that redaction leaves.
    for marker in (REDACTED, REMOVED):
        text = text.replace(marker, "\ufffc" * len(marker))
    folded = text.casefold()
    present = [term for term in terms if term in folded]
    if not present:
        return
    origins = range(len(text)) if len(folded) == len(text) else _origins(text)
    for term in present:
        start = folded.find(term)
        while start >= 0:
            end = start + len(term)
            yield Span(origins[start], origins[end - 1] + 1, "sensitive", _RULE)
            start = folded.find(term, end)


def _origins(text: str) -> Sequence[int]:
    """The source offset of each folded character, for letters that grow, as ß does to ss."""
    return [offset for offset, letter in enumerate(text) for _ in letter.casefold()]
