"""Stop the hooks from capturing sessions, in all projects. The brief and the guard go on."""

from __future__ import annotations

from argparse import ArgumentParser

from strata_tui.cli.invocation import Invocation
from strata_tui.sessions.pauses import set_paused


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="accepted; it never asks")


def run(call: Invocation) -> int:
    state = "paused" if set_paused(call.workspace, True) else "paused already"
    call.answer({"paused": True}, [f"Capture is {state}; strata-tui resume restarts it."])
    return 0
