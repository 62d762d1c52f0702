"""Serve memory and history to a model, over MCP on stdin and stdout.

The model can search, read and propose. A proposal waits for your yes; no memory is written.
"""

from __future__ import annotations

import signal
from pathlib import Path

from strata_tui.cli.invocation import Invocation
from strata_tui.host.unix import STOP_SIGNALS
from strata_tui.host.workspace import open_workspace


def run(call: Invocation) -> int:
    import asyncio
    import gc

    from strata_tui.mcp.desk import Desk
    from strata_tui.mcp.server import serve

    workspace, environ = call.workspace, call.workspace.places.environ
    if (folder := environ.get("CLAUDE_PROJECT_DIR")) and call.options.folder == ".":
        workspace = open_workspace(Path(folder), environ, workspace.read_only)
    # Nothing is ever half written, and an exception would wait for the thread that reads stdin.
    for number in (signal.SIGINT, *STOP_SIGNALS):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    # Unlike the other commands, it lives long enough for garbage to matter.
    gc.freeze()
    gc.set_threshold(50_000)
    asyncio.run(serve(Desk(workspace)))
    return 0
