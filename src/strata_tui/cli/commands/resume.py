"""Restart capture after a pause. What happened meanwhile is never captured."""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.invocation import Invocation
from strata_tui.sessions.pauses import set_paused, why_capture_is_off


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="accepted; it never asks")


def run(call: Invocation) -> int:
    said = "Capture is on again." if set_paused(call.workspace, False) else "Capture is on."
    if why := why_capture_is_off(call.loader):
        said = f"No pause is in force, but capture is off here: {why}"
    call.answer({"paused": False, "capture_off": why or None}, [said])
    return 0
