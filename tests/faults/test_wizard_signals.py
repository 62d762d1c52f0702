"""The wizard on a real terminal, told to stop while the person is typing."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
from contextlib import suppress

import pytest
from support import PROGRAM

from strata_tui.close.choices import Close
from strata_tui.close.saved import resume

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="elsewhere a process cannot exit until its terminal is read"
)

PATIENCE = 60
LEAVE_ALTERNATE_SCREEN, SHOW_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"


class Wizard:
    def __init__(self, project, is_controlling=True, **variables):
        self.keyboard, self.terminal = pty.openpty()
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", 30, 100, 0, 0))
        self.modes = termios.tcgetattr(self.terminal)
        self.process = subprocess.Popen(
            [*PROGRAM, "-C", project.root, "close"],
            **dict.fromkeys(["stdin", "stdout", "stderr"], self.terminal),
            env={**os.environ, "TERM": "xterm-256color", **variables},
            start_new_session=True,
            preexec_fn=self.take_terminal if is_controlling else None,
        )

    @staticmethod
    def take_terminal():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    def read_until(self, *wanted):
        shown = b""
        while not all(piece in shown for piece in wanted):
            assert select.select([self.keyboard], [], [], PATIENCE)[0], shown[-2000:]
            shown += os.read(self.keyboard, 65536)


@pytest.fixture
def wizard(project, request):
    project.transcript("s").prompt("Fix the rounding of totals").edit("cart.py").reply("Done.")
    wizard = Wizard(project, **getattr(request, "param", {}))
    try:
        wizard.read_until(b"rounding of totals")
        os.write(wizard.keyboard, b"Backfill")
        wizard.read_until(b"Backfill")
        yield wizard
    finally:
        wizard.process.kill()
        wizard.process.wait()
        for descriptor in (wizard.keyboard, wizard.terminal):
            with suppress(OSError):
                os.close(descriptor)


def assert_only_the_draft_is_left(project, wizard):
    close = Close.begin(project.loader())
    assert resume(close)
    assert [entry.text for entry in close.intentions] == ["Backfill"]
    assert not project.handoff.exists()
    with pytest.raises(ProcessLookupError):
        os.killpg(wizard.process.pid, 0)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_keeps_the_draft_and_restores_the_terminal(project, wizard, number):
    wizard.process.send_signal(number)
    wizard.read_until(LEAVE_ALTERNATE_SCREEN, SHOW_CURSOR)
    assert wizard.process.wait(PATIENCE) == 128 + number
    assert termios.tcgetattr(wizard.keyboard) == wizard.modes
    assert_only_the_draft_is_left(project, wizard)


@pytest.mark.parametrize(
    "wizard", [{}, {"is_controlling": False}], ids=["SIGHUP", "no signal"], indirect=True
)
@pytest.mark.parametrize("queued", [b"", b"\x1b[D\x1b[C" * 600], ids=["idle", "keys queued"])
def test_closing_the_terminal_keeps_the_draft_and_ends_the_process(project, wizard, queued):
    os.write(wizard.keyboard, queued)
    os.close(wizard.keyboard)
    wizard.keyboard = -1
    assert wizard.process.wait(PATIENCE) == 128 + signal.SIGHUP
    assert_only_the_draft_is_left(project, wizard)


@pytest.mark.parametrize("wizard", [{"LC_ALL": "C", "PYTHONUTF8": "0"}], indirect=True)
def test_the_app_draws_utf8_in_any_locale_and_outlives_other_bytes(wizard):
    key, shown = "\xe9".encode(), b""
    os.write(wizard.keyboard, b"\xff")
    # A key that is read together with the bad byte is lost with it.
    for _ in range(PATIENCE * 5):
        os.write(wizard.keyboard, key)
        while select.select([wizard.keyboard], [], [], 0.2)[0] and key not in shown:
            shown += os.read(wizard.keyboard, 65536)
        if key in shown:
            break
    assert key in shown
    assert wizard.process.poll() is None
