"""Slow work on threads, with results handed back to the UI thread."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from weakref import WeakSet

from textual.message_pump import MessagePump

from strata_tui.errors import StrataError, cause_of

T = TypeVar("T")


class Jobs:
    """A newer job of the same name makes an older one's result void: threads cannot be stopped."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._latest: dict[tuple[int, str], object] = {}
        # Tests and the screenshot script wait until none runs and no more are started.
        self.running = self.started = 0
        # While a job's result is being handled, which no key has set off just now.
        self.is_delivering = False
        self._stops: WeakSet[threading.Event] = WeakSet()

    def stop_signal(self) -> threading.Event:
        """For a job that can be stopped. Quitting sets it."""
        self._stops.add(signal := threading.Event())
        return signal

    def stop_all(self) -> None:
        """Set every such signal."""
        for signal in self._stops:
            signal.set()

    def start(
        self,
        owner: MessagePump,
        name: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[StrataError], object] | None = None,
        must_finish: bool = False,
    ) -> None:
        """Run `work`. Quitting waits only for a job that `must_finish`."""
        key, ticket, loop = (id(owner), name), object(), asyncio.get_running_loop()
        self._latest[key] = ticket
        self.running += 1
        self.started += 1

        def deliver(outcome: Callable[[], object]) -> None:
            self.running -= 1
            if self._latest.get(key) is ticket:
                del self._latest[key]
                owner.call_later(self._hand_over, outcome)

        def run() -> None:
            outcome = self._outcome_of(work, done, failed)
            # The loop is closed if the app has quit meanwhile.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(deliver, outcome)

        threading.Thread(target=run, name=name, daemon=not must_finish).start()

    def _hand_over(self, outcome: Callable[[], object]) -> None:
        # Textual awaits what a callback returns, and awaiting a pushed screen there would block.
        self.is_delivering = True
        try:
            outcome()
        finally:
            self.is_delivering = False

    def cancel(self, owner: MessagePump, name: str) -> None:
        """Ignore what a running job will return."""
        self._latest.pop((id(owner), name), None)

    def _outcome_of(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[StrataError], object] | None,
    ) -> Callable[[], object]:
        try:
            result = work()
        except StrataError as error:
            known = error
        except OSError as error:
            known = StrataError(f"{error.filename}: {cause_of(error)}")
        except Exception as error:
            return _raising(error)
        else:
            return lambda: done(result)
        return (lambda: failed(known)) if failed else lambda: self._report(str(known))


def _raising(error: Exception) -> Callable[[], None]:
    def raise_it() -> None:
        raise error

    return raise_it
