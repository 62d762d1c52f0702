"""The line of a text that best shows why it was found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from strata_tui.documents.text import one_line, visible
from strata_tui.documents.word_breaks import folded, placed_terms, words_starting
from strata_tui.search.spelling import Spelling

Span = tuple[int, int]

_WIDTH = 160
_LEAD = 30
_MOST_LINES_TRIED = 12
_MOST_CHARACTERS_TRIED = 2_000


def spans_in(text: str, spellings: Sequence[Spelling]) -> tuple[Span, ...]:
    """Where the spellings stand in a short text, in order and apart."""
    plain, spans = folded(text), list[Span]()
    spellings = [spelling for spelling in spellings if spelling.terms[-1] in plain]
    # Cutting all of it into words is most of a search's time, and few texts need that.
    if len(plain) == len(text):
        alone = {s for s in spellings if len(s.terms) == 1 and s.terms[0].isascii()}
        spellings = [spelling for spelling in spellings if spelling not in alone]
        for (term,), is_prefix in alone:
            found = words_starting(term, plain)
            spans += (span for span in found if is_prefix or span[1] - span[0] == len(term))
    words = list(placed_terms(text)) if spellings else []
    terms = tuple(term for _, _, term in words)
    for spelling in spellings:
        before, last = spelling.terms[:-1], spelling.terms[-1]
        for at in range(len(before), len(terms)):
            fits = terms[at].startswith(last) if spelling.is_prefix else terms[at] == last
            if fits and terms[at - len(before) : at] == before:
                spans.append((words[at - len(before)][0], words[at][1]))
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)


def snippet_of(
    text: str, title: str, spellings: Sequence[Spelling]
) -> tuple[int, str, tuple[Span, ...]]:
    """A line's number from 0, the part of it to show, and the matches in that part."""
    lines, plain = text.split("\n"), folded(text).split("\n")
    needles = {term for spelling in spellings for term in spelling.terms}
    held = Counter(n for needle in needles for n, line in enumerate(plain) if needle in line)
    # The title is shown anyway.
    candidates = [n for n, line in enumerate(lines) if line.strip("#-*= \t") not in ("", title)]
    holding = (number for number in candidates if number in held)
    for number in sorted(holding, key=held.__getitem__, reverse=True)[:_MOST_LINES_TRIED]:
        first = min(at for needle in needles if (at := plain[number].find(needle)) >= 0)
        start = max(first - _MOST_CHARACTERS_TRIED // 2, 0)
        line = visible(one_line(lines[number][start : start + _MOST_CHARACTERS_TRIED]))
        if spans := spans_in(line, spellings):
            return number, *_window(line, spans)
    opening = next((n for n in candidates if not lines[n].startswith("#")), None)
    if opening is None:
        return 0, *_window(title, spans_in(title, spellings))
    return opening, *_window(visible(one_line(lines[opening][:_MOST_CHARACTERS_TRIED])), ())


def _window(line: str, spans: Sequence[Span]) -> tuple[str, tuple[Span, ...]]:
    """The part of a line that has the most different matches."""

    def words_from(first: int) -> int:
        return len({line[a:b].lower() for a, b in spans if first <= a < first + _WIDTH - 2 * _LEAD})

    first = max((start for start, _ in spans[:_MOST_LINES_TRIED]), key=words_from, default=0)
    start = first - _LEAD if first > 2 * _LEAD else 0
    if start:
        start = line.find(" ", start, first) + 1 or start
    end, opening = start + _WIDTH, "…" if start else ""
    shift = len(opening) - start
    shown = opening + line[start:end] + ("…" if end < len(line) else "")
    return shown, tuple((a + shift, min(b, end) + shift) for a, b in spans if start <= a < end)
