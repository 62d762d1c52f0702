"""Which words differ between two versions of some lines."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from strata_tui.documents.regex import regex

# A lone space is no token: there are so many that they would be matched in place of words.
_TOKEN = regex(r"\w+|\S|\s{2,}|\s$")
# Beyond this it is a rewrite, and comparing would hold up a key.
_MOST_CHARACTERS = 20_000
# A line that keeps less than this share is a new one, and marks would only be noise.
_LEAST_KEPT, _LEAST_KEPT_IN_AN_EDIT = 0.4, 0.1

Spans = list[tuple[int, int]]
# A token's line, start and end.
_Place = tuple[int, int, int]


def changed_words(old: Sequence[str], new: Sequence[str]) -> tuple[list[Spans], list[Spans]]:
    """For each line of each side. Words are followed across lines, which may be wrapped anew."""
    if not (old and new) or max(sum(map(len, old)), sum(map(len, new))) > _MOST_CHARACTERS:
        return [[] for _ in old], [[] for _ in new]
    from rapidfuzz.distance import Indel

    (old_words, old_places), (new_words, new_places) = _tokens(old), _tokens(new)
    edits = Indel.editops(old_words, new_words)
    gone = {edit.src_pos for edit in edits if edit.tag == "delete"}
    come = {edit.dest_pos for edit in edits if edit.tag == "insert"}
    ours, theirs = _spans(old, old_places, gone), _spans(new, new_places, come)
    # If one side lives on in the other, the other has only grown.
    lives_on = any(all(map(_is_edit, *side)) for side in ((old, ours), (new, theirs)))
    least = _LEAST_KEPT_IN_AN_EDIT if lives_on else _LEAST_KEPT
    return _of_edits(old, ours, least), _of_edits(new, theirs, least)


def _tokens(lines: Sequence[str]) -> tuple[list[str], list[_Place]]:
    found = [(at, token) for at, line in enumerate(lines) for token in _TOKEN.finditer(line)]
    return [token[0] for _, token in found], [(at, *token.span()) for at, token in found]


def _spans(lines: Sequence[str], places: Sequence[_Place], changed: set[int]) -> list[Spans]:
    spans: list[Spans] = [[] for _ in lines]
    runs = groupby(enumerate(places), lambda pair: (pair[1][0], pair[0] in changed))
    for (at, is_changed), pairs in runs:
        if is_changed:
            run = [place for _, place in pairs]
            spans[at].append((run[0][1], run[-1][2]))
    return spans


def _is_edit(line: str, spans: Spans, least: float = _LEAST_KEPT) -> bool:
    return len(line) - sum(end - start for start, end in spans) >= len(line) * least


def _of_edits(lines: Sequence[str], spans: Sequence[Spans], least: float) -> list[Spans]:
    return [own * _is_edit(line, own, least) for line, own in zip(lines, spans, strict=True)]
