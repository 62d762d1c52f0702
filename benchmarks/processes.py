"""Timing whole processes, with and without a terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time
from dataclasses import dataclass
from pathlib import Path

_PATIENCE_SECONDS = 120
# A child's peak memory starts from its parent's, so a small parent takes the measure.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
started = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - started, usage.ru_maxrss)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0


def run(command, machine, stdin=""):
    """Run to the end. Exit code 1 is how several of the programs report findings."""
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, *command],
        cwd=machine.project,
        env=machine.environ,
        input=stdin,
        capture_output=True,
        text=True,
    )
    code, seconds, kilobytes = done.stdout.split()
    if code not in "01" or "Traceback" in done.stderr:
        raise RuntimeError(f"{command} failed: {done.stderr[-500:]}")
    return Cost(float(seconds), int(kilobytes) / 1024)


class Terminal:
    """A program in a pseudo-terminal of 140 by 40."""

    def __init__(self, command, machine):
        self._own, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 140, 0, 0))
        self._started = time.perf_counter()
        self._child = subprocess.Popen(
            command,
            cwd=machine.project,
            env=machine.environ,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._child.kill()
        self._child.wait()
        os.close(self._own)

    def _read(self, seconds):
        return (
            os.read(self._own, 1 << 16) if select.select([self._own], [], [], seconds)[0] else b""
        )

    def wait_for(self, text):
        """The time from the start until some text is drawn."""
        seen, deadline = b"", time.perf_counter() + _PATIENCE_SECONDS
        while text.encode() not in seen:
            seen = seen[-200:] + self._read(1)
            if time.perf_counter() > deadline:
                raise RuntimeError(f"{text!r} was never drawn")
        return Cost(time.perf_counter() - self._started)

    def press(self, key, quiet=0.25):
        """The time from a key to the last byte that it causes."""
        os.write(self._own, key.encode())
        pressed = last = time.perf_counter()
        while self._read(quiet):
            last = time.perf_counter()
        return last - pressed

    def rest(self):
        """Wait until the program has used no processor time for a second."""
        used = -1
        while self.processor_seconds() - used > 0.02:
            used = self.processor_seconds()
            self.drain(1)

    def drain(self, seconds):
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            self._read(left)

    def processor_seconds(self):
        fields = Path(f"/proc/{self._child.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        pages = int(Path(f"/proc/{self._child.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def first_screen(command, machine, text):
    with Terminal(command, machine) as terminal:
        return terminal.wait_for(text)
