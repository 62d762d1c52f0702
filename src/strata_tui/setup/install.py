"""Installing our hooks, server and skill in Claude Code, and taking them out again."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from msgspec import Struct

from strata_tui.claude.hook_settings import (
    EVENTS,
    PLUGIN,
    VOIDED,
    our_handlers,
    voided_files,
    why_hooks_are_off,
)
from strata_tui.claude.settings import Settings, read_settings
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.sessions.capturing import what_keeping_means
from strata_tui.setup.program import own_program, warn_if_temporary
from strata_tui.setup.record import SetupRecord
from strata_tui.setup.server import OWN_RULES, PLUGIN_RULES, Registration
from strata_tui.setup.settings_text import (
    allowed_in,
    check_settings,
    with_our_hooks,
    with_rules,
    without_our_hooks,
    without_rules,
)
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import keep_private
from strata_tui.writing.proposal import Proposal, propose

_SKILL_MARK = "Installed by `strata-tui setup`"
# What the first release did not install, by the event and the tool that show it.
_LATER_HOOKS = {
    ("PostToolUseFailure", "Bash"): "recall at a failed command",
    ("PreToolUse", "Read"): "recall at a file that is read",
    ("SubagentStart", ""): "recall for subagents",
}


class _Scope(Struct, frozen=True):
    """For the user, or for one project. A project's file is the local one: our path is local."""

    settings: Path
    is_project: bool

    @property
    def skill(self) -> Path:
        return self.settings.parent / "skills" / "strata" / "SKILL.md"


def skill_text(program: str) -> str:
    return files(__package__).joinpath("skill.md").read_text("utf-8").replace("{program}", program)


def propose_setup(
    workspace: Workspace, for_project: bool = False, program: Sequence[str] = ()
) -> Proposal:
    """Install in one scope only, so that no hook runs twice. Warnings are the Plan's notices."""
    words = list(program) or own_program()

    def build(edits: Edits) -> None:
        setup, settings = _Setup(workspace, edits), read_settings(workspace)
        user, project = _scopes(workspace)
        scope = project if for_project and not setup.is_installed(user) else user
        if for_project and scope is user:
            edits.notice("It is set up for all projects already, which covers this one")
        warn_if_temporary(edits, words)
        setup.install(scope, words)
        if scope is user and setup.is_installed(project):
            setup.remove(project)
        for warning in _warnings(settings, {user.settings, project.settings}):
            edits.notice(warning)
        edits.notice(what_keeping_means(workspace))
        if advice := _status_line_advice(settings, shlex.join([*words, "statusline"])):
            edits.notice(advice)

    return propose("Set up Claude Code", build)


def propose_removal(workspace: Workspace, for_project: bool = False) -> Proposal:
    """Take out what setup added in one scope, and keep what others added since."""

    def build(edits: Edits) -> None:
        setup = _Setup(workspace, edits)
        user, project = _scopes(workspace)
        setup.remove(project if for_project else user)
        if setup.is_installed(user if for_project else project):
            other = "all projects: setup" if for_project else "this project: setup --project"
            edits.notice(f"It stays set up for {other} --remove takes that out")
        if read_settings(workspace).enables_plugin(PLUGIN):
            edits.notice(f"The plugin stays on: claude plugin uninstall {PLUGIN} takes that out")

    return propose("Remove the setup", build)


def would_add(workspace: Workspace) -> Iterator[str]:
    """What an installation lacks that running setup again would give it."""
    layers = dict(read_settings(workspace).layers)
    for scope in _scopes(workspace):
        values = layers.get(scope.settings, {})
        if not (handlers := list(our_handlers(values))):
            continue
        for (event, tool), what in _LATER_HOOKS.items():
            if not any(h.event == event and tool in (h.matcher or tool) for h in handlers):
                yield what
        server, allowed = Registration(workspace, scope.is_project), allowed_in(values)
        if not (server.words or server.is_the_persons or server.is_left_to_plugin):
            yield "the MCP server"
        if allowed is not None and any(rule not in allowed for rule in server.rules):
            yield "allow rules for the server's reading tools"
        skill = text_or_nothing(scope.skill)
        if not skill or (
            _SKILL_MARK in skill and skill != skill_text(shlex.join(handlers[0].program))
        ):
            yield "the current /strata skill"
        return


def _scopes(workspace: Workspace) -> tuple[_Scope, _Scope]:
    local = workspace.project.private_root / ".claude" / "settings.local.json"
    return _Scope(workspace.places.claude / "settings.json", False), _Scope(local, True)


def _warnings(settings: Settings, managed: set[Path]) -> Iterator[str]:
    if why := why_hooks_are_off(settings):
        yield f"{why}, so no hook will run"
    yield from (f"{path} {VOIDED}" for path in voided_files(settings))
    for path, values in settings.layers:
        if path not in managed and any(our_handlers(values)):
            yield f"{path} also runs strata-tui hook; take it out there, or it may run twice"


def _status_line_advice(settings: Settings, command: str) -> str:
    """There is one such setting, and it is the person's."""
    opening = "To see open steps and what was recalled in the status line,"
    if not (found := settings.find("statusLine")):
        line = json.dumps({"type": "command", "command": command}, ensure_ascii=False)
        return f'{opening} add this to the settings: "statusLine": {line}'
    is_ours = "strata" in str(found[1])
    return "" if is_ours else f"{opening} have your own pipe its input to: {command}"


class _Setup:
    def __init__(self, workspace: Workspace, edits: Edits) -> None:
        self.workspace, self.edits = workspace, edits

    def is_installed(self, scope: _Scope) -> bool:
        layers = dict(read_settings(self.workspace).layers)
        return any(our_handlers(layers.get(scope.settings, {})))

    def install(self, scope: _Scope, words: Sequence[str]) -> None:
        edits, text, program = self.edits, self._settings_text(scope), shlex.join(words)
        record = SetupRecord(self.workspace, edits, scope.settings)
        folders = scope.skill.parents[: 3 if scope.is_project else 2]
        before, excluded = record.begin(self.is_installed(scope), folders), self._excluded()
        server = Registration(self.workspace, scope.is_project)
        server.add(edits, words)
        text = with_our_hooks(text, EVENTS, f"{program} hook", before.empties)
        self._write(scope, scope.settings, with_rules(text, server.rules, before.empties))
        if edits.exists(scope.skill) and _SKILL_MARK not in edits.read(scope.skill):
            edits.notice(f"{scope.skill} is someone else's skill, so it is left as it is")
        else:
            self._write(scope, scope.skill, skill_text(program))
        before.excluded += self._excluded().removeprefix(excluded)
        record.keep(before)

    def remove(self, scope: _Scope) -> None:
        edits, text = self.edits, self._settings_text(scope)
        record = SetupRecord(self.workspace, edits, scope.settings)
        before, server = record.read(), Registration(self.workspace, scope.is_project)
        server.remove(edits)
        # With no hook of ours beside them, or for their own server, the rules are the person's.
        if self.is_installed(scope):
            rules = PLUGIN_RULES + OWN_RULES * (not server.is_the_persons)
            text = without_rules(text, rules, before.empties)
        is_spent = record.put_back(without_our_hooks(text, before.empties))
        if _SKILL_MARK in edits.read(scope.skill):
            edits.remove(scope.skill)
            edits.spare_folders.append(scope.skill.parent)
        # Local settings that the client has added to since must stay out of git.
        if (is_spent or before.had_file) and before.excluded and (path := self._exclude_file()):
            edits.write(path, self._excluded().replace(before.excluded, "", 1))

    def _settings_text(self, scope: _Scope) -> str:
        text = self.edits.read(scope.settings)
        check_settings(scope.settings, text, EVENTS)
        return text

    def _write(self, scope: _Scope, path: Path, text: str) -> None:
        if scope.is_project and not self.edits.exists(path):
            keep_private(self.workspace, self.edits, path)
        self.edits.write(path, text)

    def _exclude_file(self) -> Path | None:
        common = self.workspace.project.common_dir
        return common / "info" / "exclude" if common else None

    def _excluded(self) -> str:
        return self.edits.read(path) if (path := self._exclude_file()) else ""
