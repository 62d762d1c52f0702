"""Cheap matching: look for literals first, so that most patterns are never compiled."""

import re
from collections.abc import Iterable, Iterator


def lowercase(text: str) -> str:
    """Lower the case without moving any offset: only U+0130 would grow."""
    return text.replace("\u0130", "i").lower()


class Literals:
    """Which rows of a table are worth trying on a text: those with a literal that it holds."""

    def __init__(self, rows: Iterable[Iterable[str]]) -> None:
        self._pairs = [(literal, row) for row, literals in enumerate(rows) for literal in literals]

    def rows_in(self, text: str) -> list[int]:
        return sorted({row for literal, row in self._pairs if literal in text})


def matches_at(
    text: str, openings: Iterable[str], pattern: re.Pattern[str]
) -> Iterator[re.Match[str]]:
    """Try ``pattern`` only where one of the literal ``openings`` occurs."""
    for opening in openings:
        position = text.find(opening)
        while position >= 0:
            match = pattern.match(text, position)
            if match:
                yield match
            position = text.find(opening, max(position + 1, match.end() if match else 0))
