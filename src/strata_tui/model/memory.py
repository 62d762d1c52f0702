"""Everything that was read, at one moment."""

from __future__ import annotations

from datetime import date
from functools import cached_property

from msgspec import Struct

from strata_tui.errors import UnreadableError
from strata_tui.model.item import Item, Kind, SessionInfo


class Memory(Struct, frozen=True, dict=True):
    """`items` are this project's and the global ones; `elsewhere` are other projects'."""

    items: tuple[Item, ...] = ()
    elsewhere: tuple[Item, ...] = ()
    problems: tuple[UnreadableError, ...] = ()
    complete: bool = False

    @cached_property
    def everything(self) -> tuple[Item, ...]:
        """The items of all projects that share a store with this one."""
        return self.items + self.elsewhere

    @cached_property
    def _by_kind(self) -> dict[Kind, list[Item]]:
        groups: dict[Kind, list[Item]] = {}
        for item in self.items:
            groups.setdefault(item.kind, []).append(item)
        return groups

    @cached_property
    def clients(self) -> dict[str, list[Item]]:
        """The items in each client's folder, by its name."""
        found: dict[str, list[Item]] = {}
        for item in self.items:
            if item.origin.client:
                found.setdefault(item.origin.client, []).append(item)
        return dict(sorted(found.items()))

    def of(self, *kinds: Kind) -> list[Item]:
        """This project's items of some kinds, in the order read."""
        return [item for kind in kinds for item in self._by_kind.get(kind, [])]

    def sessions(self) -> list[Item]:
        """The recorded sessions, newest first. In some systems the last one is the handoff."""
        recorded = self.newest(Kind.SESSION, Kind.HANDOFF)
        return [
            item
            for item in recorded
            if item.kind is Kind.SESSION or item.about(SessionInfo).is_session
        ]

    def newest(self, *kinds: Kind) -> list[Item]:
        """The same, newest first. Within a day, what was read last comes first."""
        return sorted(self.of(*kinds), key=lambda item: item.date or date.min)[::-1]
