"""Running a program for a limited time, and leaving no process of it behind."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from msgspec import Struct

from strata_tui.documents.text import clip, one_line
from strata_tui.errors import StrataError, cause_of
from strata_tui.host.unix import end_group
from strata_tui.scan import mask_secrets

MOST_SECONDS = 30
_POLL_SECONDS = 0.01
_LONGEST_OUTPUT = 1 << 20


class NoAnswerError(StrataError):
    """The program did not start, ran out of time or said something else."""


class ChildOutput(Struct, frozen=True):
    """`code` is `None` while it runs."""

    code: int | None
    out: str
    err: str

    @property
    def complaint(self) -> str:
        """Its last word on what went wrong."""
        last = mask_secrets(self.err).strip().rpartition("\n")[2]
        return clip(one_line(last), 200) or (f"exit code {self.code}" if self.code else "")


def run_child(
    words: Sequence[str],
    environ: Mapping[str, str],
    folder: Path,
    given: str = "",
    seconds: float = MOST_SECONDS,
    until: Callable[[ChildOutput], bool] | None = None,
) -> ChildOutput:
    """`given` must fit in a pipe. With `until`, stdin stays open until the output is enough."""
    deadline = time.monotonic() + seconds
    with TemporaryFile() as out, TemporaryFile() as err:
        try:
            process = subprocess.Popen(
                words,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=err,
                cwd=folder,
                env=environ,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else "a variable is not valid"
            raise NoAnswerError(f"{words[0]} did not start ({cause})") from error
        assert process.stdin
        try:
            with suppress(BrokenPipeError):
                process.stdin.write(given.encode())
            if not until:
                process.stdin.close()
            while time.monotonic() < deadline:
                output = ChildOutput(process.poll(), _text_of(out), _text_of(err))
                if output.code is not None or (until and until(output)):
                    return output
                time.sleep(_POLL_SECONDS)
            raise NoAnswerError(f"it gave no answer in {seconds:g} s")
        finally:
            process.stdin.close()
            end_group(process)


def _text_of(file: IO[bytes]) -> str:
    # A plain read would move the position at which the child writes.
    return os.pread(file.fileno(), _LONGEST_OUTPUT, 0).decode(errors="replace")
