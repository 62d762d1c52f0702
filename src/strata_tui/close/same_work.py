"""Naming a close's work, and knowing it again: closing the same work twice adds nothing."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import fold, short_digest
from strata_tui.language.vocabulary import STOP_WORDS
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Item
from strata_tui.model.memory import Memory
from strata_tui.model.thread import EARLIER, SUPERSEDED, Thread
from strata_tui.notes.add import already_held
from strata_tui.scan import mask_secrets
from strata_tui.systems.markdown_files import file_stem

_ID_WORDS = 4
# Of a path in the goal, only the name of the file tells sessions apart.
_PATH = regex(r"(?<!\S)\S*/([\w-]+)\S*")


def name_of(work: Draft) -> str:
    """The Draft's own id made safe, else the telling words of its goal."""
    if work.id:
        return file_stem(work.id, "session", 64)
    # Of several sessions, the one with the most to show names the entry.
    weights = Counter(entry.session for entry in work.entries)
    goals = sorted(work.of(Part.GOAL), key=lambda goal: -weights[goal.session])
    line = next((entry.text for entry in (*goals, *work.of(Part.ACTIONS))), "")
    return telling_name(line, "session")


def name_of_several(threads: Sequence[Thread], ids: Sequence[str]) -> str:
    """After its threads, or else after what Claude called its sessions. The latest come first."""
    latest = sorted(threads, key=lambda each: (each.moment, each.name), reverse=True)
    given = [each.name for each in latest] if len(threads) > 1 else ids[::-1]
    names = list(dict.fromkeys(filter(None, (file_stem(name, "", 30) for name in given))))
    return "-and-".join(names if len(names) < 3 else (names[0], f"{len(names) - 1}-more"))


def telling_name(line: str, fallback: str) -> str:
    """The first few words of a line that say something, joined by hyphens."""
    words = fold(_PATH.sub(r"\1", mask_secrets(line[:500])).replace("'", "")).split()
    telling = [word for word in words if word not in STOP_WORDS and word != "redacted"]
    return file_stem(" ".join((telling or words)[:_ID_WORDS]), fallback)


def fingerprint(work: Draft, offsets: Mapping[str, int]) -> str:
    """Equal for the same entries about the same stretches of transcript."""
    said = sorted(
        (e.part, e.text, sorted(e.details.items())) for e in work.entries if not e.proposed
    )
    value = json.dumps([work.id, said, offsets], sort_keys=True)
    return short_digest(value.encode(), 24)


def is_in_memory(work: Draft, name: str, memory: Memory, sessions: Sequence[Item]) -> bool:
    """Whether one of the sessions says all of it. In doubt the answer is no: that loses nothing."""
    entries = [entry for entry in work.entries if not entry.proposed]
    named = [session for session in sessions if session.title in (name, name_of(work))]
    if not named:
        return False
    held = already_held(memory, entries)
    rest = [entry for entry in entries if entry not in held]
    return any(all(_says(session, entry) for entry in rest) for session in named)


def _says(session: Item, entry: Entry) -> bool:
    values = (v.removeprefix(EARLIER).removeprefix(SUPERSEDED) for v in session.values(entry.part))
    return wording(entry.sentence()) in map(wording, values)
