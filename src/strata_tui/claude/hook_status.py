"""Whether the client would run our hooks at all."""

from __future__ import annotations

from pathlib import Path

from strata_tui.claude.hook_settings import our_handlers
from strata_tui.claude.settings import Settings, read_settings
from strata_tui.host.workspace import Workspace

VOIDED = "has an invalid cleanupPeriodDays (the least is 1), so no hook in it runs"


def voided_files(settings: Settings) -> list[Path]:
    """Files that parse, but hold a value for which the client silently drops their hooks."""
    periods = ((path, values.get("cleanupPeriodDays", 1)) for path, values in settings.layers)
    return [path for path, days in periods if type(days) not in (int, float) or days < 1]


def hooks_installed(workspace: Workspace) -> bool:
    """Whether a session started here would run our SessionStart hook."""
    settings = read_settings(workspace)
    voided = voided_files(settings)
    heeded = (values for path, values in settings.layers if path not in voided)
    handlers = (handler for values in heeded for handler in our_handlers(values))
    return not settings.hooks_disabled_by and any(
        handler.event == "SessionStart" for handler in handlers
    )
