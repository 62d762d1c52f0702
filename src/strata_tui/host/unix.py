"""Every call that needs Unix. A port to another system starts and ends here."""

from __future__ import annotations

import fcntl
import os
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

NO_FOLLOW, NO_WAIT = os.O_NOFOLLOW, os.O_NONBLOCK
HANG_UP = signal.SIGHUP
STOP_SIGNALS = (signal.SIGTERM, HANG_UP)


def on_stop_signal(loop: AbstractEventLoop, stop: Callable[[int], object]) -> None:
    """Call `stop` with the signal's number, between two steps of the loop."""
    for number in STOP_SIGNALS:
        loop.add_signal_handler(number, stop, number)


def try_lock(descriptor: int) -> bool:
    """Take an exclusive `flock`, unless another process holds one."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def share_lock(descriptor: int) -> None:
    """Take a `flock` that others may hold too."""
    fcntl.flock(descriptor, fcntl.LOCK_SH)


def keep_owner(path: Path, like: os.stat_result) -> None:
    """Give a file another's owner and group, if we may."""
    with suppress(OSError):
        os.chown(path, like.st_uid, like.st_gid)


def release_freed_memory() -> None:
    """glibc keeps what a large reading freed, some 20 MB at 10,000 notes, unless it is asked."""
    import ctypes

    with suppress(OSError, AttributeError):
        ctypes.CDLL(None).malloc_trim(0)


def is_running(pid: int) -> bool:
    """Whether there is a process with this id, ours or not."""
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True


def end_group(process: subprocess.Popen[bytes], grace: float = 0) -> None:
    """End a child that was given a session of its own, and all that it started."""
    if grace:
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(grace)
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
