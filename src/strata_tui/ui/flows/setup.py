"""The way into the set-up screen."""

from __future__ import annotations

from strata_tui.ui.shell import Shell

WHAT_IT_DOES = (
    "Hooks give each new session your handoff, recall what bears on its work, and ask before a "
    "dead end is repeated. An MCP server lets it search. You see the change to the settings first."
)


def set_up(shell: Shell) -> None:
    from strata_tui.ui.flows.setup_screen import SetupScreen

    if shell.may_write():
        shell.push_screen(SetupScreen())
