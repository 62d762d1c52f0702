"""Processes that take a share of slow work. Each runs one of our modules as a program."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from contextlib import ExitStack
from typing import IO, Any

_MOST_WORKERS = 3


def workers_for(shares: int) -> int:
    """How many to start for so many shares that are each worth a start. One alone gains nothing."""
    number = min(shares, os.cpu_count() or 1, _MOST_WORKERS)
    return number if number > 1 else 0


def start_worker(stack: ExitStack, module: str, *orders: object) -> IO[bytes]:
    """Gives its output. Unlike one of a pool, it ends if we are killed, as that has no reader."""
    command = [sys.executable, "-X", "utf8", "-P", "-m", module]
    pipe = subprocess.PIPE
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    stack.enter_context(worker)
    stack.callback(worker.kill)
    assert worker.stdin and worker.stdout
    with worker.stdin as given:
        pickle.dump(orders, given)
    return worker.stdout


def own_orders() -> Any:
    """In a worker, what it was started with."""
    return pickle.load(sys.stdin.buffer)
