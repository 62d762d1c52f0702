"""The command line by which a client starts us."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from strata_tui.writing.edits import Edits

# Where `uvx` and `pipx run` keep environments that they may delete.
_THROWAWAY_FOLDERS = {".cache", "Caches", "archive-v0"}


def own_program() -> list[str]:
    """The absolute command line that starts this copy of strata-tui."""
    for path in (sys.argv[0], os.path.join(os.path.dirname(sys.executable), "strata-tui")):
        if os.path.basename(path) == "strata-tui" and os.path.isfile(path):
            return [os.path.abspath(path)]
    # Without -P, a project's own `json.py` would be imported.
    return [os.path.abspath(sys.executable), "-P", "-m", "strata_tui"]


def warn_if_temporary(edits: Edits, program: Sequence[str]) -> None:
    real = Path(os.path.realpath(program[0]))
    temporary = {Path(os.path.realpath(f)) for f in (tempfile.gettempdir(), "/tmp", "/var/tmp")}
    if temporary & set(real.parents) or _THROWAWAY_FOLDERS & set(real.parts):
        edits.notice(
            f"{program[0]} looks temporary, and the hooks stop when it goes; "
            "install with `uv tool install` or `pipx install`, and run setup again"
        )
