"""Installing our hooks and server in Codex, and taking them out again."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from strata_tui.claude.hook_settings import (
    CODEX_EVENTS,
    CODEX_FLAG,
    codex_hooks_file,
    handlers_in,
    our_handlers,
)
from strata_tui.host.workspace import Workspace
from strata_tui.sessions.capturing import what_keeping_means
from strata_tui.setup.codex_config import read_toml, server_in, with_server, without_server
from strata_tui.setup.program import own_program, warn_if_temporary
from strata_tui.setup.record import SetupRecord
from strata_tui.setup.server import SERVER, server_words
from strata_tui.setup.settings_text import (
    check_settings,
    values_in,
    with_our_hooks,
    without_our_hooks,
)
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose

TRUST_THEM = "Codex skips hooks until you trust them: say yes when it next starts, or use /hooks"


def propose_codex_setup(workspace: Workspace, program: Sequence[str] = ()) -> Proposal:
    words = list(program) or own_program()

    def build(edits: Edits) -> None:
        setup = _CodexSetup(workspace, edits)
        warn_if_temporary(edits, words)
        setup.add_hooks(shlex.join([*words, "hook", *CODEX_FLAG]))
        setup.add_server([*words, "mcp"])
        edits.notice(what_keeping_means(workspace))

    return propose("Set up Codex", build)


def propose_codex_removal(workspace: Workspace) -> Proposal:
    def build(edits: Edits) -> None:
        setup = _CodexSetup(workspace, edits)
        setup.remove_hooks()
        setup.remove_server()

    return propose("Remove the setup of Codex", build)


class _CodexSetup:
    def __init__(self, workspace: Workspace, edits: Edits) -> None:
        self._edits, self._home = edits, workspace.places.codex
        self._hooks, self._config = codex_hooks_file(workspace.places), self._home / "config.toml"
        self._hooks_text, self._config_text = edits.read(self._hooks), edits.read(self._config)
        check_settings(self._hooks, self._hooks_text, CODEX_EVENTS)
        self._values = read_toml(self._config, self._config_text)
        self._server = server_in(self._values)
        self._hooks_record = SetupRecord(workspace, edits, self._hooks)
        self._config_record = SetupRecord(workspace, edits, self._config)

    def add_hooks(self, command: str) -> None:
        is_installed = any(our_handlers(values_in(self._hooks_text)))
        before = self._hooks_record.begin(is_installed, [self._home])
        text = with_our_hooks(self._hooks_text, CODEX_EVENTS, command, before.empties)
        self._edits.write(self._hooks, text)
        self._hooks_record.keep(before)
        if text != self._hooks_text:
            self._edits.notice(TRUST_THEM)
        self._warn_if_others_move(text)
        if (
            isinstance(features := self._values.get("features"), dict)
            and features.get("hooks") is False
        ):
            self._edits.notice(f"{self._config} turns the feature hooks off, so no hook will run")

    def remove_hooks(self) -> None:
        text = without_our_hooks(self._hooks_text, self._hooks_record.read().empties)
        self._hooks_record.put_back(text)
        self._warn_if_others_move(text)

    def _warn_if_others_move(self, edited: str) -> None:
        def others_in(text: str) -> list[object]:
            ours = [handler.route for handler in our_handlers(values_in(text))]
            return [route for route, _, _ in handlers_in(values_in(text)) if route not in ours]

        if others_in(edited) != others_in(self._hooks_text):
            self._edits.notice(
                "Hooks that came after ours move up, so Codex asks again to trust them"
            )

    def add_server(self, words: list[str]) -> None:
        held = server_words(self._server)
        if held == words:
            return
        if self._server is not None and not held:
            self._edits.notice(
                f"The MCP server {SERVER} was not added by setup, so it is left as it is"
            )
        elif (text := with_server(self._config_text, words)) is None:
            self._leave_to_codex("add", SERVER, "--", *words)
        else:
            self._config_record.keep(self._config_record.begin(bool(held), []))
            self._edits.write(self._config, text)

    def remove_server(self) -> None:
        text = (
            without_server(self._config_text) if server_words(self._server) else self._config_text
        )
        if text is None:
            self._leave_to_codex("remove", SERVER)
        else:
            self._config_record.put_back(text)

    def _leave_to_codex(self, *arguments: str) -> None:
        self._edits.notice(
            f"{self._config} lists its servers in a form that we do not edit. "
            f"For the MCP server, run: codex mcp {shlex.join(arguments)}"
        )
