"""How much a session was told. The status line asks, so this needs only the standard library."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Pointers to history and a subagent's list of titles have no line, and are no items.
_ASKED = "SELECT count(DISTINCT key), title, max(id) FROM tellings WHERE session = ? AND line != ''"
# A hook writes for a millisecond.
_PATIENCE_SECONDS = 0.05


def told_to(log: str, sessions: "Sequence[str]") -> "dict[str, tuple[int, str]]":
    """For each that was told any, the number of items and the latest one's title."""
    if not (sessions and os.path.isfile(log)):
        return {}
    import sqlite3

    from strata_tui.store.reading import reading

    try:
        ask = reading(log, _PATIENCE_SECONDS)
        rows = {session: ask(_ASKED, [os.fsencode(session)])[0] for session in sessions}
    except (sqlite3.Error, ValueError):
        return {}
    return {session: (number, title) for session, (number, title, _) in rows.items() if number}
