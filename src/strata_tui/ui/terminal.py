"""Textual's driver, for a terminal that may go away or may not speak UTF-8."""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_OUTPUT = 1


def terminal_is_gone() -> bool:
    """A terminal that has hung up refuses even an empty write. No signal need come with that."""
    try:
        os.write(_OUTPUT, b"")
    except BlockingIOError:
        return False
    except OSError:
        return True
    return False


class _Screen(io.FileIO):
    """Textual's writing thread would die of an error, and the app then wait for it for ever."""

    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


class TerminalDriver(LinuxDriver):
    """Draws in UTF-8 whatever the locale, since that is how Textual reads the keys."""

    def __init__(self, app: App[None], **options: Any) -> None:
        super().__init__(app, **options)
        screen = io.BufferedWriter(_Screen(_OUTPUT, "w", closefd=False))
        self._file = io.TextIOWrapper(screen, "utf-8", "replace")

    def run_input_thread(self) -> None:
        while not self.exit_event.is_set():
            try:
                super().run_input_thread()
            except UnicodeDecodeError:
                # Losing a key that is not UTF-8 is better than losing the app.
                continue
            except OSError:
                if not terminal_is_gone():
                    raise
                return

    def _sigcont_application(self, *_: object) -> None:
        # A hang-up sends SIGCONT too. Textual would start a second reader, and stop only one.
        if not terminal_is_gone():
            super()._sigcont_application()
