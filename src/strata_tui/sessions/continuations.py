"""One conversation in several transcripts: it goes on in a copy, and the original stands still."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from heapq import merge

from msgspec.structs import replace

from strata_tui.documents.text import short_digest
from strata_tui.errors import UnreadableError
from strata_tui.model.session import Conversation, Session, in_turns, seconds_of
from strata_tui.transcripts import thinning

RecordsHeld = Callable[[Session, frozenset[str]], frozenset[str]]
# A program can fork one session hundreds of times, and looking into a fork reads all of it.
_MOST_FORKS_READ = 20


def family_file(session: Session) -> str:
    """A file name that the forks and copies of a conversation share."""
    return f"{short_digest(ascii(session.first_uuid or session.id).encode(), 16)}.json"


def may_share_history(one: Session, other: Session) -> bool:
    """As far as their outlines show."""
    is_fork = one.first_uuid == other.first_uuid != ""
    return is_fork or _may_follow(one, other) or _may_follow(other, one)


def _may_follow(later: Session, earlier: Session) -> bool:
    """A copy of a compacted session starts in the middle of the original."""
    is_meanwhile = earlier.started <= later.started <= earlier.last_active
    return bool(later.follows) and (is_meanwhile or later.follows in earlier.last_uuids)


def continuations(
    sessions: Sequence[Session], unclosed: Container[str], records_held: RecordsHeld
) -> dict[str, str]:
    """For each unclosed session that went on in another, the last of the line.

    Of several copies, the first given takes the original. Those that diverged stay apart.
    """
    waiting = [session for session in sessions if session.id in unclosed and session.last_uuids]
    forks = defaultdict(list)
    for session in waiting:
        forks[session.first_uuid].append(session)
    went_on_in: dict[str, str] = {}
    read = Counter[str]()

    def last_of(key: str) -> str:
        while key in went_on_in:
            key = went_on_in[key]
        return key

    for later in sessions:
        if read[later.first_uuid] >= _MOST_FORKS_READ:
            continue
        # A close of a whole copy covered the original. One of a part may not have.
        is_part = later.follows and later.id in unclosed
        earlier = [
            each
            for each in (waiting if is_part else forks.get(later.first_uuid, ()))
            if may_share_history(later, each)
            if each.id not in went_on_in and each.id != last_of(later.id)
        ]
        held: frozenset[str] = frozenset()
        with suppress(UnreadableError):
            if wanted := frozenset(each.last_uuids[0] for each in earlier):
                read[later.first_uuid] += 1
                held = records_held(later, wanted)
        for each in earlier:
            if each.last_uuids[0] in held or later.follows in each.last_uuids:
                went_on_in[each.id] = later.id
    return {key: last_of(key) for key in went_on_in}


def joined(later: Conversation, earlier: Conversation) -> Conversation:
    """A conversation with what only an earlier transcript of it holds."""
    events = list(merge(earlier.events, later.events, key=seconds_of))
    kept = thinning.within_bounds(events)
    return replace(
        later,
        events=in_turns(kept),
        title=later.title or earlier.title,
        delegated=[*earlier.delegated, *later.delegated],
        left_out=earlier.left_out + later.left_out + len(events) - len(kept),
    )
