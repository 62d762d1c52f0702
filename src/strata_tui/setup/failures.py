"""The log of the hooks' failures, which no agent shows."""

from __future__ import annotations

import os
from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from strata_tui.claude.hook_settings import CODEX_EVENTS, EVENTS
from strata_tui.documents.text import clip, one_line
from strata_tui.errors import StrataError, cause_of
from strata_tui.host.places import Places
from strata_tui.scan import mask_secrets
from strata_tui.store.state import NewerFormatError, files_of
from strata_tui.store.table import HOOK_FAILURES


class Failure(Struct, frozen=True):
    """One run of a hook that went wrong."""

    at: datetime
    event: str
    cause: str


class _Log(Struct):
    failures: list[Failure]


def cause_in(error: BaseException) -> str:
    """What went wrong. An unexpected error's message could quote a file, so it is left out."""
    if isinstance(error, StrataError):
        cause = str(error)
    elif isinstance(error, OSError):
        cause = f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error)
    else:
        cause, trace = f"unexpected {type(error).__name__}", error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        if trace:
            cause += f" at {os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}"
    return clip(one_line(mask_secrets(cause)), 300)


def log_failure(places: Places, event: str, error: BaseException) -> None:
    """Keep a failure for `status`."""
    files, now = files_of(HOOK_FAILURES, places), datetime.now().astimezone().replace(microsecond=0)
    with suppress(NewerFormatError):
        earlier = (files.read_if_sound(_Log) or _Log([])).failures
        latest = [
            Failure(now, event if event in EVENTS | CODEX_EVENTS else "hook", cause_in(error)),
            *earlier,
        ]
        files.write(_Log(latest[: HOOK_FAILURES.most]))


def read_failures(places: Places) -> list[Failure]:
    """Of all projects, newest first."""
    return files_of(HOOK_FAILURES, places).read_or(_Log([])).failures
