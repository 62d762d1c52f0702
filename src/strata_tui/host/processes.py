"""Signals and process groups. With `locks`, this is all that needs Unix."""

from __future__ import annotations

import os
import signal
import subprocess
from contextlib import suppress

STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


def end_group(process: subprocess.Popen[bytes], grace: float = 0) -> None:
    """End a child that was given a session of its own, and all that it started."""
    if grace:
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(grace)
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
