"""Other processes copy sessions while this one indexes them. Scanning is most of a first pass."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from msgspec.structs import replace

from strata_tui.host.workers import own_orders, start_worker, workers_for
from strata_tui.host.workspace import Workspace, local_time
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Session
from strata_tui.sessions.capturing import is_keeping, may_capture
from strata_tui.sessions.copying import keep_copy
from strata_tui.sessions.pauses import read_pauses

# A process takes about as long to start as this takes to copy.
_BYTES_FOR_A_WORKER = 20 << 20


@contextmanager
def copying_ahead(
    workspace: Workspace, sessions: Sequence[Session]
) -> Iterator[Callable[[Session], int]]:
    """Gives a function that waits for each session in turn, and gives its skipped lines.

    The caller copies whatever a worker has not, and so meets and reports any failure itself.
    """
    worth = sum(session.size for session in sessions) // _BYTES_FOR_A_WORKER
    number, outputs = workers_for(min(worth, len(sessions))), dict[str, IO[bytes]]()

    def wait_for(session: Session) -> int:
        output = outputs.pop(session.id, None)
        return int((output and output.readline()) or 0)

    with ExitStack() as stack:
        for place in range(number):
            own = sessions[place::number]
            with suppress(OSError):
                output = start_worker(stack, __name__, replace(workspace, now=local_time), own)
                outputs |= dict.fromkeys((session.id for session in own), output)
        yield wait_for


def _work(workspace: Workspace, sessions: Sequence[Session]) -> None:
    loader = MemoryLoader(workspace)
    for session in sessions:
        # The person may pause or purge meanwhile.
        if may_capture(loader) and is_keeping(workspace):
            print(keep_copy(workspace, session, read_pauses(workspace))[1], flush=True)
        else:
            return


if __name__ == "__main__":
    _work(*own_orders())
