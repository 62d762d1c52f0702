"""One line of work: the sessions of a branch, or one piece of work on a main branch."""

from __future__ import annotations

from datetime import date

from msgspec import Struct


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

    @property
    def is_branch(self) -> bool:
        """Whether it has its branch to itself."""
        return bool(self.name) and self.name == self.branch
