"""Finding what bears on a prompt, a failure or a file, in the index that `building.py` makes."""

from __future__ import annotations

import json
import os
from collections import Counter
from math import log

from strata_tui.documents.regex import regex
from strata_tui.recall.scoring import ENOUGH, Profile
from strata_tui.recall.terms import stems_in, words_in, worth_of
from strata_tui.store.fast import quick_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

    from strata_tui.store.reading import Ask

CORRECTION, DEAD_END = "Correction", "Dead end"

_LONGEST_READ = 6_000
_MOST_STEMS = 40
_MOST_CANDIDATES = 30
# A word that more items have finds none by itself, though it counts for those found.
_MOST_HOLDERS = 200
# A small memory cannot show which words are rare.
_IMAGINED_ITEMS = 20
_MOST_LINES, _LONGEST_LINE = 8, 300
_COMPLAINT = regex(r"(?i)err|fail|fatal|exception|panic|denied|cannot|unable|not found")
# The client wraps what it sends by itself in tags whose names hold a hyphen or an underscore.
_FROM_THE_CLIENT = regex(r"\s*<(?!pasted_|ide_)[a-z]+[-_][a-z_-]+[ >]")
# An error comes again in another file.
_PLACE = regex(r"(?<!\S)\S*(?:/\S|\.\w+:\d)\S*")
_COLUMNS = "id, key, label, title, gist, day, path, line, stamp, opening, standing"


class Recollection:
    """An item that is worth telling. `why` is made of its own words."""

    def __init__(self, row: Sequence[Any], score: float = 0, why: str = "") -> None:
        self.row, self.key, self.label, self.title, self.gist, self.day = row[:6]
        self.path, self.line, self.stamp = os.fsdecode(row[6]), row[7], json.loads(row[8])
        self.opening, self.standing = row[9:11]
        self.score, self.why = score, why


class RecallIndex:
    """Each method gives the best first, and only items whose files are as they were indexed."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self.facts: dict[str, Any] = json.loads(ask("SELECT facts FROM state", ())[0][0])
        self._holders: dict[str, tuple[int, list[int]]] = {}
        self.has_met_a_change = False

    def at_prompt(self, prompt: str) -> list[Recollection]:
        """An error that is pasted into it counts as well."""
        if is_notification(prompt):
            return []
        text, found = prompt[:_LONGEST_READ], []
        if len(set(stems := stems_in(text))) <= _MOST_STEMS:
            for row, profile in self._candidates([stems]):
                score, shared = profile.score(stems, self._weight)
                found += [Recollection(row, score, _spelled(shared, text))] * (score >= ENOUGH)
        pasted = [line for line in text.splitlines() if _COMPLAINT.search(line)] * ("\n" in text)
        return self._in_force([*found, *self._quoting(pasted)])

    def at_failure(self, error: str) -> list[Recollection]:
        return self._in_force(self._quoting(telling_lines(error)))

    def _quoting(self, lines: Sequence[str]) -> Iterator[Recollection]:
        texts = [_PLACE.sub(" ", line[:_LONGEST_LINE]) for line in lines[:_MOST_LINES]]
        runs = [stems_in(text)[: _MOST_STEMS // 2] for text in texts]
        for row, profile in self._candidates(runs):
            quotes = (profile.quoted(stems, self._weight) for stems in runs)
            (score, shared), text = max(zip(quotes, texts, strict=True))
            if score >= ENOUGH:
                yield Recollection(row, score, _spelled(shared, text))

    def at_file(self, path: str) -> list[Recollection]:
        *folders, name = path.split("/")
        root = self.facts["root"]
        if not path.startswith(f"{root}/"):
            folders = []
        asked = (
            f"SELECT cited, {_COLUMNS} FROM files JOIN points ON id = point WHERE name IN "
            "(SELECT value FROM json_each(?)) ORDER BY weight DESC, day DESC LIMIT 200"
        )
        within = path.removeprefix(root)
        return self._in_force(
            Recollection(row, ENOUGH, cited)
            for cited, *row in self._ask(asked, [json.dumps([name, *(f"{f}/" for f in folders)])])
            if _is_meant(cited, path, within)
        )

    def standing(self, label: str, most: int) -> list[Recollection]:
        """The newest of one kind."""
        asked = f"SELECT {_COLUMNS} FROM points WHERE label = ? ORDER BY day DESC, id DESC LIMIT ?"
        return self._in_force(map(Recollection, self._ask(asked, [label, most])), most)

    def in_file(self, path: str) -> list[str]:
        """The keys of the items that a file of memory holds."""
        return [
            key
            for (key,) in self._ask("SELECT key FROM points WHERE path = ?", [os.fsencode(path)])
        ]

    def _candidates(self, requests: Iterable[Sequence[str]]) -> list[tuple[Any, Profile]]:
        best: Counter[int] = Counter()
        for stems in requests:
            sums: Counter[int] = Counter()
            for stem in set(stems):
                sums.update(dict.fromkeys(self._held(stem)[1], self._weight(stem)))
            best |= sums
        asked = (
            f"SELECT leading, body, cues, {_COLUMNS} FROM points "
            "WHERE id IN (SELECT value FROM json_each(?))"
        )
        rows = [row for row, _ in best.most_common(_MOST_CANDIDATES)]
        return [(row[3:], Profile(*row[:3])) for row in self._ask(asked, [json.dumps(rows)])]

    def _held(self, stem: str) -> tuple[int, list[int]]:
        """How many items have it, and which if they are few."""
        if stem not in self._holders:
            matching, term = "FROM words WHERE words MATCH ?", [f'"{stem}"']
            ((number,),) = self._ask(f"SELECT count(*) {matching}", term)
            is_few = 0 < number <= _MOST_HOLDERS
            rows = self._ask(f"SELECT rowid {matching}", term) if is_few else ()
            self._holders[stem] = number, [row for (row,) in rows]
        return self._holders[stem]

    def _weight(self, stem: str) -> float:
        among = self.facts["points"] + _IMAGINED_ITEMS
        rarity = log(among / (max(self._held(stem)[0], 1) + 0.5)) / log(among / 1.5)
        return float(max(rarity, 0) ** 0.75 * worth_of(stem))

    def _in_force(self, found: Iterable[Recollection], most: int = 12) -> list[Recollection]:
        """Where a note keeps a line of a record, the note speaks for both, also once retired."""
        kept: dict[str, Recollection] = {}
        for each in sorted(found, key=lambda each: -each.score):
            if len(kept) == most:
                break
            # Two notes of one title may well disagree, and two lines only repeat each other.
            name = each.key if each.standing else each.opening
            if each.standing < 0 or name in kept or self._is_outranked(each):
                continue
            if each.path in self.facts["stale"]:
                continue
            if quick_stamp(each.path) == each.stamp:
                kept[name] = each
            else:
                self.has_met_a_change = True
        return list(kept.values())

    def _is_outranked(self, each: Recollection) -> bool:
        words = each.opening.split()
        starts = json.dumps([" ".join(words[:n]) for n in range(2, len(words) + 1)])
        asked = (
            "SELECT 1 FROM points, json_each(?) WHERE (opening = value OR named = value) "
            "AND standing"
        )
        return each.standing == 0 and bool(self._ask(asked, [starts]))


def is_notification(prompt: str) -> bool:
    return bool(_FROM_THE_CLIENT.match(prompt))


def telling_lines(error: str) -> list[str]:
    """Those that complain first, and the last of them before the others."""
    ends = (
        error
        if len(error) < 2 * _LONGEST_READ
        else f"{error[:_LONGEST_READ]}\n{error[-_LONGEST_READ:]}"
    )
    lines = [line for line in reversed(ends.splitlines()) if not line.startswith("Exit code")]
    distinct = dict.fromkeys(filter(None, map(str.strip, lines)))
    return sorted(distinct, key=lambda line: not _COMPLAINT.search(line))[:_MOST_LINES]


def _is_meant(cited: str, path: str, within: str) -> bool:
    """`within` is the path from the worktree's root, or all of it for a file outside."""
    if cited.startswith("~/"):
        return path.endswith(cited[1:])
    if within == path or cited.startswith("/"):
        return path == cited
    return f"/{cited}" in within if cited.endswith("/") else within.endswith(f"/{cited}")


def _spelled(stems: Sequence[str], text: str) -> str:
    """The first few stems as the text has them."""
    words = dict(zip(stems_in(text), words_in(text), strict=True))
    return ", ".join(words.get(stem, stem) for stem in stems[:5])
