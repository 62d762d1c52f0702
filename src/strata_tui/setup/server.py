"""Our MCP server in Claude Code's list, and the rules that let its reading tools run unasked."""

from __future__ import annotations

from collections.abc import Sequence

from strata_tui.claude.client_state import read_client_state
from strata_tui.claude.hook_settings import PLUGIN, is_our_program, program_of_plugin
from strata_tui.claude.settings import read_settings
from strata_tui.host.files import form_key
from strata_tui.host.programs import find_program
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import ServerStep
from strata_tui.writing.edits import Edits
from strata_tui.writing.server_steps import command_line

SERVER = "strata-tui"
# The client grants nothing for `readOnlyHint`. `propose` is left to ask.
_READING_TOOLS = ("search", "read", "file")
OWN_RULES = [f"mcp__{SERVER}__{tool}" for tool in _READING_TOOLS]
PLUGIN_RULES = [f"mcp__plugin_{PLUGIN}_{SERVER}__{tool}" for tool in _READING_TOOLS]


def server_words(entry: object) -> list[str]:
    """The command of an entry in a client's list, if it starts our server."""
    if not isinstance(entry, dict) or not isinstance(arguments := entry.get("args"), list):
        return []
    words = [str(word) for word in (entry.get("command"), *arguments)]
    return words if words[-1] == "mcp" and is_our_program(words[:-1]) else []


class Registration:
    """The entry under our name, for the user or for one project."""

    def __init__(self, workspace: Workspace, for_project: bool) -> None:
        self._workspace, project = workspace, workspace.project
        self._folder = str(project.root) * for_project
        servers = read_client_state(workspace.places).servers
        entry = servers.get(form_key(str(project.client_root)) * for_project, {}).get(SERVER)
        # Variables may be secrets, which an undo could put back only by keeping them.
        self.words = [] if isinstance(entry, dict) and entry.get("env") else server_words(entry)
        self.is_the_persons = entry is not None and not self.words
        settings = read_settings(workspace)
        layers = settings.heeded if for_project else settings.machine_wide
        self.is_left_to_plugin = settings.enables_plugin(PLUGIN, among=layers) and bool(
            program_of_plugin(workspace.places)
        )

    @property
    def rules(self) -> list[str]:
        """Someone else's server gets no allowance from us."""
        return PLUGIN_RULES if self.is_left_to_plugin else OWN_RULES * (not self.is_the_persons)

    def add(self, edits: Edits, program: Sequence[str]) -> None:
        if self.is_the_persons:
            edits.notice(f"The MCP server {SERVER} was not added by setup, so it is left as it is")
        else:
            self._change_to(edits, [] if self.is_left_to_plugin else [*program, "mcp"])

    def remove(self, edits: Edits) -> None:
        self._change_to(edits, [])

    def _change_to(self, edits: Edits, wanted: list[str]) -> None:
        if wanted == self.words:
            return
        has_client = find_program("claude", self._workspace.places.environ)
        for words, adds in ((self.words, False), (wanted, True)):
            step = ServerStep(SERVER, tuple(words), self._folder, adds)
            if words and has_client:
                edits.server_steps.append(step)
            elif words:
                edits.notice(
                    f"claude is not on the PATH. For the MCP server, run: {command_line(step)}"
                )
