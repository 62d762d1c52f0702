"""One line about an earlier session that said nearly the same, where memory has nothing."""

from __future__ import annotations

import os
import sqlite3
import time

from strata_tui.recall.terms import stems_in, words_in, worth_of
from strata_tui.store.reading import reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_FEWEST_WORDS, _MOST_WORDS = 4, 25
# What many sessions have said is no lead.
_MOST_SESSIONS = 2


def pointer_to(facts: Mapping[str, Any], text: str, session: str) -> tuple[str, str, str] | None:
    """A session's id, title and day, if one of its passages has every word of the text."""
    words = set(words_in(text[:2_000]))
    telling = {stem for stem in stems_in(text[:2_000]) if worth_of(stem) == 1}
    if (
        len(telling) < _FEWEST_WORDS
        or len(words) > _MOST_WORDS
        or not os.path.isfile(facts["turns"])
    ):
        return None
    asked = (
        "SELECT id, title, goal, ended FROM sessions WHERE id != ? AND number IN "
        "(SELECT rowid >> ? FROM words WHERE words MATCH ? LIMIT 200) ORDER BY ended DESC"
    )
    match = " AND ".join(f'"{word}"' for word in words)
    try:
        found = reading(facts["turns"])(asked, [os.fsencode(session), facts["shift"], match])
    except sqlite3.Error:
        return None
    if not 0 < len(found) <= _MOST_SESSIONS:
        return None
    key, title, goal, ended = found[0]
    return os.fsdecode(key), title or goal, time.strftime("%Y-%m-%d", time.localtime(ended))
