"""Whether the brief reaches a session at all."""

from __future__ import annotations

from strata_tui.claude.hook_settings import our_handlers
from strata_tui.claude.settings import read_settings
from strata_tui.host.workspace import Workspace


def hooks_installed(workspace: Workspace) -> bool:
    """Whether a session started here would run our SessionStart hook."""
    settings = read_settings(workspace)
    disabled = settings.find("disableAllHooks")
    handlers = (handler for _, values in settings.layers for handler in our_handlers(values))
    return not (disabled and disabled[1] is True) and any(
        handler.event == "SessionStart" for handler in handlers
    )
