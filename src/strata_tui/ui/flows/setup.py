"""Connecting Claude Code: the scope, then the diff of its settings."""

from __future__ import annotations

from strata_tui.claude.hook_settings import codex_handlers, hooks_installed
from strata_tui.setup.codex import propose_codex_removal, propose_codex_setup
from strata_tui.setup.install import propose_removal, propose_setup
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.shell import Shell
from strata_tui.writing.proposal import Proposal

WHAT_IT_DOES = (
    "Hooks give each new session your handoff, recall what bears on its work, and ask before a "
    "dead end is repeated. An MCP server lets it search. You see the change to the settings first."
)


def set_up(shell: Shell) -> None:
    """Offer to install the hooks, the server and the skill, or to take them out."""
    workspace = shell.workspace
    options = [
        (propose_setup(workspace), "For all projects", "in your own settings"),
        (propose_setup(workspace, for_project=True), "For this project", "in its local settings"),
    ]
    if hooks_installed(workspace):
        options += [
            (propose_removal(workspace), "Remove for all projects", ""),
            (propose_removal(workspace, for_project=True), "Remove for this project", ""),
        ]
    if workspace.places.codex.is_dir():
        options.append((propose_codex_setup(workspace), "For Codex", "in all projects"))
    if codex_handlers(workspace.places):
        options.append((propose_codex_removal(workspace), "Remove for Codex", ""))

    def keep_sessions() -> None:
        # The hooks would copy the earlier ones only a few at a time.
        if hooks_installed(workspace):
            shell.indexing.refresh()

    def chosen(proposal: Proposal | None) -> None:
        if proposal:
            preview(shell, proposal, keep_sessions)

    if shell.may_write():
        shell.push_screen(Choice("Connect Claude Code", options, intro=WHAT_IT_DOES), chosen)
