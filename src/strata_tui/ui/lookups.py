"""What a row says of its session, read on a thread once the row is on screen."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Generic, Protocol, TypeVar

from textual.message_pump import MessagePump

from strata_tui.errors import StrataError
from strata_tui.ui.shell import shell_of

_AT_ONCE = 20


class _HasId(Protocol):
    @property
    def id(self) -> Hashable: ...


S = TypeVar("S", bound=_HasId)
T = TypeVar("T")


class Lookups(Generic[S, T]):
    """`meanwhile` stands in for an answer. `on_ready` is called whenever more are known."""

    def __init__(
        self,
        owner: MessagePump,
        read: Callable[[S], T],
        meanwhile: T,
        on_ready: Callable[[], object],
    ) -> None:
        self._owner, self._read, self._meanwhile, self._on_ready = owner, read, meanwhile, on_ready
        self._known: dict[Hashable, T] = {}
        self._asked: set[Hashable] = set()
        self._wanted: list[S] = []
        self._is_reading = False

    def of(self, session: S) -> T:
        if session.id not in self._asked:
            self._asked.add(session.id)
            self._wanted.append(session)
            self._go_on()
        return self._known.get(session.id, self._meanwhile)

    def outdate(self) -> None:
        """Each is read again when it is next asked for. Until then the old answer stands."""
        self._asked.clear()

    def _go_on(self) -> None:
        if self._is_reading or not self._wanted:
            return
        # The latest are those on screen now.
        wanted, self._wanted = self._wanted[-_AT_ONCE:], self._wanted[:-_AT_ONCE]
        self._is_reading = True

        def read() -> dict[Hashable, T]:
            return {each.id: self._read(each) for each in wanted}

        shell_of(self._owner).jobs.start(self._owner, "lookups", read, self._keep, self._failed)

    def _failed(self, error: StrataError) -> None:
        shell_of(self._owner).complain_once(str(error))
        self._keep({})

    def _keep(self, answers: dict[Hashable, T]) -> None:
        self._known |= answers
        self._is_reading = False
        self._on_ready()
        self._go_on()
