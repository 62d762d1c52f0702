"""Cheap matching: look for literals first, so that most patterns are never compiled."""

import re
from collections.abc import Iterable, Iterator

_COMMON = frozenset("abcdefghiklmnoprstuvwyz -.:")


def lowercase(text: str) -> str:
    """Lower the case without moving any offset: only U+0130 would grow."""
    return text.replace("\u0130", "i").lower()


class Literals:
    """Which rows of a table are worth trying on a text: those with a literal that it holds."""

    def __init__(self, rows: Iterable[Iterable[str]]) -> None:
        # A search for one character is many times faster, so a rare one stands guard.
        self._groups: dict[str, list[tuple[str, int]]] = {}
        for row, literals in enumerate(rows):
            for literal in literals:
                guard = next((letter for letter in literal if letter not in _COMMON), "")
                self._groups.setdefault(guard, []).append((literal, row))

    def rows_in(self, text: str) -> list[tuple[int, list[str]]]:
        """Each such row, in order, with those of its literals that are there."""
        rows: dict[int, list[str]] = {}
        for guard, pairs in self._groups.items():
            if guard in text:
                for literal, row in pairs:
                    if literal in text:
                        rows.setdefault(row, []).append(literal)
        return sorted(rows.items())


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
