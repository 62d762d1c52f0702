"""Answer one of Claude Code's hooks, whose event comes on stdin. It always exits 0.

`strata-tui setup` installs it, and `strata-tui status` shows its failures.
"""

from __future__ import annotations

from strata_tui.cli.invocation import Invocation
from strata_tui.hooks.main import run_hook


def run(call: Invocation) -> int:
    return run_hook(call.workspace.read_only)
