"""Installing our hooks, server and skill in Claude Code, and taking them out again."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from strata_tui.claude.hook_settings import (
    EVENTS,
    LATER_HOOKS,
    PLUGIN,
    VOIDED,
    our_handlers,
    voided_files,
    why_hooks_are_off,
)
from strata_tui.claude.matchers import admits
from strata_tui.claude.settings import Settings, read_settings
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.sessions.capturing import what_keeping_means
from strata_tui.setup.program import own_program, warn_if_temporary
from strata_tui.setup.rails import has_rails
from strata_tui.setup.server import OWN_RULES, PLUGIN_RULES, Registration
from strata_tui.setup.settings_file import SettingsFile, settings_path
from strata_tui.setup.settings_text import (
    rules_in,
    with_our_hooks,
    with_rules,
    without_our_hooks,
    without_rules,
)
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose

_SKILL_MARK = "Installed by `strata-tui setup`"


class _Scope(Struct, frozen=True):
    """For the user, or for one project."""

    settings: Path
    is_project: bool

    @property
    def skill(self) -> Path:
        return self.settings.parent / "skills" / "strata" / "SKILL.md"


def skill_text(program: str) -> str:
    return Path(__file__).with_name("skill.md").read_text("utf-8").replace("{program}", program)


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
        if has_rails(workspace, for_project):
            edits.notice(
                "The permission rails are apart from this: --rails --remove takes them out"
            )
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
        for (event, tool), what in LATER_HOOKS.items():
            is_there = any(h.event == event and admits(h.matcher, tool) for h in handlers)
            if not is_there and (tool != "Grep" or "secrets" in workspace.config.guards):
                yield what
        server, allowed = Registration(workspace, scope.is_project), rules_in(values)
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
    user, project = (_Scope(settings_path(workspace, each), each) for each in (False, True))
    return user, project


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
        edits, program = self.edits, shlex.join(words)
        file = SettingsFile(self.workspace, edits, scope.is_project)
        before = file.begin(scope.skill.parents[:2])
        server = Registration(self.workspace, scope.is_project)
        server.add(edits, words)
        text = with_our_hooks(file.text, EVENTS, f"{program} hook", before.empties)
        file.write(before, with_rules(text, server.rules, before.empties))
        if edits.exists(scope.skill) and _SKILL_MARK not in edits.read(scope.skill):
            edits.notice(f"{scope.skill} is someone else's skill, so it is left as it is")
        else:
            file.write(before, skill_text(program), beside=scope.skill)

    def remove(self, scope: _Scope) -> None:
        edits, file = self.edits, SettingsFile(self.workspace, self.edits, scope.is_project)
        before, text = file.record.read(), file.text
        server = Registration(self.workspace, scope.is_project)
        server.remove(edits)
        # With no hook of ours beside them, or for their own server, the rules are the person's.
        if self.is_installed(scope):
            rules = PLUGIN_RULES + OWN_RULES * (not server.is_the_persons)
            text = without_rules(text, rules, before.empties)
        if _SKILL_MARK in edits.read(scope.skill):
            edits.remove(scope.skill)
            edits.spare_folders.append(scope.skill.parent)
        file.put_back(before, without_our_hooks(text, before.empties))
