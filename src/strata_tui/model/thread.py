"""One line of work: the sessions of a branch, or one piece of work on a main branch."""

from __future__ import annotations

from datetime import date

from msgspec import Struct

from strata_tui.documents.regex import regex

_PREFIX = regex(r"\[(?:thread: ?(\S+)|no thread)\] +(?=\S)")
_DATED = regex(r"^As of [^,]+, before later work: ")
# These open an outcome after which its thread had more work, and one that this work replaced.
EARLIER, SUPERSEDED = PAST = ("Earlier: ", "Superseded: ")


class Thread(Struct, frozen=True):
    """Its name has no spaces. It is the branch's, or on a main branch that of the work."""

    name: str
    branch: str = ""
    # Agents' ids, oldest first.
    sessions: tuple[str, ...] = ()
    # When it was last worked on.
    day: date | None = None
    goal: str = ""
    state: str = ""
    # The hour and minute on that day, by which two records of one day are ranked.
    time: str = ""
    # The person said so.
    is_ended: bool = False

    @property
    def is_branch(self) -> bool:
        """Whether it has its branch to itself."""
        return bool(self.name) and self.name == self.branch

    @property
    def moment(self) -> tuple[date, str]:
        """Sorts threads by when they were last worked on."""
        return self.day or date.min, self.time


def dated(state: str, day: date | None) -> str:
    """A state after which there was more work, of which nothing is known."""
    is_plain = state and state == undated(state)
    return f"As of {day or 'an earlier day'}, before later work: {state}" if is_plain else state


def undated(state: str) -> str:
    return _DATED.sub("", state)


def tagged(thread: str, text: str, implied: str = "") -> str:
    """A line with its thread before it, unless that is the one that goes without saying."""
    if thread == implied and not _PREFIX.match(text):
        return text
    return f"[thread: {thread}] {text}" if thread else f"[no thread] {text}"


def without_prefixes(text: str) -> str:
    """A file's text as it would be without threads."""
    return _PREFIX.sub("", text)


def untagged(line: str, implied: str = "") -> tuple[str, str]:
    """The reverse: a line's thread and its text."""
    match = _PREFIX.match(line) if line[:1] == "[" else None
    return (match[1] or "", line[match.end() :]) if match else (implied, line)
