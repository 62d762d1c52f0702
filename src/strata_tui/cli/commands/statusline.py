"""Print one line for Claude Code's status line: open steps, what waits, and what was recalled.

It reads the client's JSON on stdin, if there is any.
"""

from __future__ import annotations

from strata_tui.cli.invocation import Invocation
from strata_tui.hooks.statusline import run_statusline


def run(call: Invocation) -> int:
    workspace, options = call.workspace, call.options
    folder = str(workspace.project.launch) * (options.demo or options.folder != ".")
    return run_statusline(workspace.read_only, folder, workspace.places.environ, options.json)
