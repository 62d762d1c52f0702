"""Sessions' ids, which the person and a Draft may shorten."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from strata_tui.errors import BadInputError
from strata_tui.model.session import Session

# In a Draft, where nobody can be asked, a shorter start could fit a session by chance.
_SHORTEST = 6


def _meant_by(given: str, known: Iterable[str]) -> set[str]:
    found = {key for key in known if given and key.startswith(given)}
    return {given} if given in found else found


def session_named(sessions: Sequence[Session], given: str) -> Session:
    """The session with this id, or with the only id that starts so."""
    found = _meant_by(given, (session.id for session in sessions))
    if not found:
        raise BadInputError(f"no session {given} in this project; see strata-tui sessions")
    if len(found) > 1:
        raise BadInputError(f"{len(found)} sessions start with {given}; give more of the id")
    return next(session for session in sessions if session.id in found)


def spelled_out(named: Iterable[str], known: Sequence[str]) -> list[str]:
    """A Draft's ids, each in full where it fits just one that is known."""

    def in_full(given: str) -> str:
        found = _meant_by(given, known)
        return found.pop() if len(found) == 1 and len(given) >= _SHORTEST else given

    return list(dict.fromkeys(map(in_full, named)))
