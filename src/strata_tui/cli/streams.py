"""Standard streams that neither raise nor let text act on the terminal."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

from strata_tui.documents.text import visible


def harmless(text: str) -> str:
    """Text that cannot act on the terminal, and that its encoding can carry."""
    encoding = sys.stdout.encoding or "utf-8"
    return visible(text).encode(encoding, "backslashreplace").decode(encoding)


def has_terminal() -> bool:
    """Whether a screen can be drawn, and keys read."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def styled(text: str, style: str) -> str:
    """`style` is the parameters of an escape sequence, such as "1;33"."""
    return f"\x1b[{style}m{text}\x1b[0m" if style and text else text


class Output:
    """A stream whose failure does not decide what is written to memory, or the exit code."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        # A closed pipe is not one: its reader has what it wanted.
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._surviving():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._surviving():
            self._stream.flush()

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not isinstance(error, BrokenPipeError):
                self.failure = error
            # Python would complain again when it flushes at exit.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def steady_streams() -> Iterator[Output]:
    """Standard streams that exist and do not raise. Yields standard output."""
    with ExitStack() as stack:
        nowhere = stack.enter_context(open(os.devnull, "r+", encoding="utf-8"))
        stack.callback(setattr, sys, "stdin", sys.stdin)
        sys.stdin = sys.stdin or nowhere
        out, err = Output(sys.stdout or nowhere), Output(sys.stderr or nowhere)
        stack.enter_context(redirect_stdout(cast(TextIO, out)))
        stack.enter_context(redirect_stderr(cast(TextIO, err)))
        stack.callback(out.flush)
        yield out
