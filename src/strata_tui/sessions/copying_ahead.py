"""Other processes copy sessions while this one indexes them. Scanning is most of a first pass."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from msgspec.structs import replace

from strata_tui.host.workspace import Workspace, local_time
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Session
from strata_tui.sessions.capturing import is_keeping, may_capture
from strata_tui.sessions.copying import keep_copy
from strata_tui.sessions.pauses import read_pauses

# A process takes about as long to start as this takes to copy.
_BYTES_FOR_A_WORKER = 20 << 20
_MOST_WORKERS = 3


@contextmanager
def copying_ahead(
    workspace: Workspace, sessions: Sequence[Session]
) -> Iterator[Callable[[Session], int]]:
    """Gives a function that waits for each session in turn, and gives its skipped lines.

    The caller copies whatever a worker has not, and so meets and reports any failure itself.
    """
    worth = sum(session.size for session in sessions) // _BYTES_FOR_A_WORKER
    number = min(worth, len(sessions), os.cpu_count() or 1, _MOST_WORKERS)
    workers: dict[str, subprocess.Popen[bytes]] = {}

    def wait_for(session: Session) -> int:
        worker = workers.pop(session.id, None)
        return int((worker and worker.stdout and worker.stdout.readline()) or 0)

    with ExitStack() as stack:
        for place in range(number if number > 1 else 0):
            own = sessions[place::number]
            with suppress(OSError):
                workers |= dict.fromkeys((s.id for s in own), _started(stack, workspace, own))
        yield wait_for


def _started(
    stack: ExitStack, workspace: Workspace, sessions: Sequence[Session]
) -> subprocess.Popen[bytes]:
    """Unlike one of a pool, it ends by itself if we are killed, as its output has no reader."""
    command = [sys.executable, "-X", "utf8", "-P", "-m", __name__]
    pipe = subprocess.PIPE
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    stack.enter_context(worker)
    stack.callback(worker.kill)
    assert worker.stdin
    with worker.stdin as orders:
        pickle.dump((replace(workspace, now=local_time), sessions), orders)
    return worker


def _work(workspace: Workspace, sessions: Sequence[Session]) -> None:
    loader = MemoryLoader(workspace)
    for session in sessions:
        # The person may pause or purge meanwhile.
        if may_capture(loader) and is_keeping(workspace):
            print(keep_copy(workspace, session, read_pauses(workspace))[1], flush=True)
        else:
            return


if __name__ == "__main__":
    _work(*pickle.load(sys.stdin.buffer))
