"""The command line in a process of its own, which the system can stop, starve or refuse."""

import ctypes
import errno
import os
import resource
import signal
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import pytest
from support import Result

from strata_tui.cli.main import run

CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.chown", "os.utime"}
LINUX_CAPABILITY_VERSION_3 = 0x20080522


class Child:
    """Forked, because a fresh interpreter for each of some hundred kills would take minutes."""

    def __init__(self, project, *arguments, prepare=lambda: None):
        self.streams = [tempfile.TemporaryFile("w+") for _ in range(2)]  # noqa: SIM115
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self.pid = os.fork()
        if self.pid == 0:
            code = 99
            try:
                sys.stdout, sys.stderr = self.streams
                prepare()
                code = run(["-C", str(project.root), *map(str, arguments)])
            except BaseException:
                traceback.print_exc()
            finally:
                try:
                    sys.stderr.flush()
                finally:
                    os._exit(code)

    def result(self):
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        texts = []
        for stream in self.streams:
            with stream:
                stream.seek(0)
                texts.append(stream.read())
        assert "Traceback" not in texts[1], texts[1]
        return Result(code, *texts)


def in_child(project, *arguments, prepare):
    return Child(project, *arguments, prepare=prepare).result()


def at_operation(number, act, matches=lambda event, arguments: True):
    """Calls `act` just before the interpreter's nth change to a file or folder."""
    count = 0

    def hook(event, arguments):
        nonlocal count
        opens = event == "open" and not isinstance(arguments[0], int)
        writes = opens and arguments[2] & (os.O_WRONLY | os.O_RDWR) and arguments[0] != os.devnull
        if (writes or event in CHANGES) and matches(event, arguments):
            count += 1
            if count == number:
                act()

    return lambda: sys.addaudithook(hook)


def signalled(number=signal.SIGKILL):
    return lambda: os.kill(os.getpid(), number)


def no_space():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def replacing(path):
    return lambda event, arguments: event == "os.rename" and Path(arguments[1]) == path


def limited(**limits):
    """For example `CPU=5`, in the units of `setrlimit`."""

    def prepare():
        for name, value in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    return prepare


def capped(seconds, megabytes):
    """Processor time, and memory beyond what the forked test run has mapped already."""

    def prepare():
        limited(CPU=seconds)()
        # Other systems do not enforce a limit on address space.
        if sys.platform == "linux":
            mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            limited(AS=mapped + megabytes * 2**20)()

    return prepare


def unprivileged():
    """Root may write anywhere. Without its capabilities, modes bind it as they do any owner."""
    if os.geteuid() == 0:
        header = (ctypes.c_uint32 * 2)(LINUX_CAPABILITY_VERSION_3, 0)
        assert ctypes.CDLL(None).capset(header, (ctypes.c_uint32 * 6)()) == 0


needs_modes = pytest.mark.skipif(
    os.geteuid() == 0 and sys.platform != "linux", reason="root cannot be made to obey modes here"
)
