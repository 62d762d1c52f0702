"""Which events still stand, after rollbacks and edited prompts."""

from __future__ import annotations

from msgspec import Struct

# Nobody goes back further than this many events.
_MOST_EVENTS = 20_000


class _Placed(Struct, array_like=True, gc=False):
    uuid: str
    ordinal: int
    opens_turn: bool
    # A reading gave it, so its turn has a number.
    is_given: bool


class Standing(Struct):
    """The latest events in order, and the ids of those that were taken back."""

    events: list[_Placed] = []
    abandoned: set[str] = set()
    turns: int = 0

    def add(self, uuid: str, ordinal: int, opens_turn: bool, is_given: bool) -> None:
        self.events.append(_Placed(uuid, ordinal, opens_turn, is_given))
        self.turns += opens_turn and is_given

    def roll_back(self, turns: int) -> None:
        """The legacy format counts turns."""
        while self.events and turns > 0:
            turns -= self._abandon_last().opens_turn

    def cut_at(self, ordinal: int) -> None:
        """The paginated one names the first record that goes."""
        while self.events and self.events[-1].ordinal >= ordinal:
            self._abandon_last()

    def _abandon_last(self) -> _Placed:
        last = self.events.pop()
        self.abandoned.add(last.uuid)
        self.turns -= last.opens_turn and last.is_given
        return last

    def stay_in_bounds(self) -> None:
        del self.events[:-_MOST_EVENTS]
