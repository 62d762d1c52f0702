"""The one place from which a model is called."""

from __future__ import annotations

import threading
from collections.abc import Callable

from strata_tui.claude.client import ask_claude
from strata_tui.ritual.distill.answer import Distilled, validated
from strata_tui.ritual.distill.request import Request


def distill(
    request: Request,
    progress: Callable[[float], None] = lambda seconds: None,
    cancel: threading.Event | None = None,
) -> Distilled:
    """Block until Claude has answered, or raise a ClientError. It does not touch the Close.

    `progress` gets the seconds waited, ten times a second. Any thread may set `cancel`.
    """
    reply = ask_claude(request.environ, request.question, progress, cancel or threading.Event())
    return validated(request, reply)
