"""A search whose indexes are current is answered before the program proper is loaded."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence

from strata_tui.cli.commands.search import run_quickly
from strata_tui.cli.parser import build_parser
from strata_tui.cli.streams import steady_streams
from strata_tui.errors import StrataError


def has_answered(arguments: Sequence[str]) -> bool:
    """Whatever goes wrong is left to the usual way, which mends it or says why."""
    try:
        with steady_streams() as output:
            options = build_parser(arguments, only="search").parse_args(arguments)
            is_done = not (options.demo or options.version) and run_quickly(options)
    except (StrataError, sqlite3.Error, OSError, ValueError, LookupError, TypeError):
        return False
    return is_done and not output.failure
