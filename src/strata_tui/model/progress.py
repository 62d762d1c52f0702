"""How long work says how far it is."""

from collections.abc import Callable

# It is given the steps done, and the steps in all.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """For work that nobody watches."""
