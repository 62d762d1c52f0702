"""Installing our hooks and skill in Claude Code, and taking them out again."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from msgspec import Struct

from strata_tui.claude.hook_settings import (
    VOIDED,
    Empties,
    our_handlers,
    parse_settings,
    voided_files,
    why_hooks_are_off,
    with_our_hooks,
    without_our_hooks,
)
from strata_tui.claude.settings import read_settings
from strata_tui.host.project import key_of
from strata_tui.host.workspace import Workspace
from strata_tui.sessions.capturing import what_keeping_means
from strata_tui.store.state import files_of
from strata_tui.store.table import SETUP
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import keep_private
from strata_tui.writing.proposal import Proposal, propose

_SKILL_MARK = "Installed by `strata-tui setup`"
# Where `uvx` and `pipx run` keep environments that they may delete.
_THROWAWAY_FOLDERS = {".cache", "Caches", "archive-v0"}


class _Scope(Struct, frozen=True):
    """For the user, or for one project. A project's file is the local one: our path is local."""

    settings: Path
    is_project: bool

    @property
    def skill(self) -> Path:
        return self.settings.parent / "skills" / "strata" / "SKILL.md"

    @property
    def record(self) -> str:
        return f"{key_of(self.settings)}.json"


class _Before(Struct):
    """What removal needs in order to put things back. It holds nothing of the settings."""

    had_file: bool = True
    empties: Empties = {}
    made_folders: list[str] = []
    # What was added to git's exclude file.
    excluded: str = ""


def own_program() -> list[str]:
    """The absolute command line that starts this copy of strata-tui."""
    for path in (sys.argv[0], os.path.join(os.path.dirname(sys.executable), "strata-tui")):
        if os.path.basename(path) == "strata-tui" and os.path.isfile(path):
            return [os.path.abspath(path)]
    # Without -P, a project's own `json.py` would be imported.
    return [os.path.abspath(sys.executable), "-P", "-m", "strata_tui"]


def propose_setup(
    workspace: Workspace, for_project: bool = False, program: Sequence[str] = ()
) -> Proposal:
    """Install in one scope only, so that no hook runs twice. Warnings are the Plan's notices."""
    words = list(program) or own_program()

    def build(edits: Edits) -> None:
        setup = _Setup(workspace, edits)
        user, project = _scopes(workspace)
        scope = project if for_project and not setup.is_installed(user) else user
        if for_project and scope is user:
            edits.notice("It is set up for all projects already, which covers this one")
        setup.install(scope, shlex.join(words))
        if scope is user and setup.is_installed(project):
            setup.remove(project)
        edits.notice(what_keeping_means(workspace))
        for warning in _warnings(workspace, words, {user.settings, project.settings}):
            edits.notice(warning)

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

    return propose("Remove the setup", build)


def _scopes(workspace: Workspace) -> tuple[_Scope, _Scope]:
    local = workspace.project.private_root / ".claude" / "settings.local.json"
    return _Scope(workspace.places.claude / "settings.json", False), _Scope(local, True)


def _warnings(workspace: Workspace, words: list[str], managed: set[Path]) -> list[str]:
    real, settings = Path(os.path.realpath(words[0])), read_settings(workspace)
    temporary = {Path(os.path.realpath(f)) for f in (tempfile.gettempdir(), "/tmp", "/var/tmp")}
    found = []
    if temporary & set(real.parents) or _THROWAWAY_FOLDERS & set(real.parts):
        found.append(
            f"{words[0]} looks temporary, and the hooks stop when it goes; "
            "install with `uv tool install` or `pipx install`, and run setup again"
        )
    if why := why_hooks_are_off(settings):
        found.append(f"{why}, so no hook will run")
    found += [f"{path} {VOIDED}" for path in voided_files(settings)]
    return found + [
        f"{path} also runs strata-tui hook; take it out there, or it may run twice"
        for path, values in settings.layers
        if path not in managed and any(our_handlers(values))
    ]


class _Setup:
    def __init__(self, workspace: Workspace, edits: Edits) -> None:
        self.workspace, self.edits = workspace, edits
        self._records = files_of(SETUP, workspace)

    def is_installed(self, scope: _Scope) -> bool:
        layers = dict(read_settings(self.workspace).layers)
        return any(our_handlers(layers.get(scope.settings, {})))

    def install(self, scope: _Scope, program: str) -> None:
        edits, text = self.edits, self._settings_text(scope)
        before = self._records.read(_Before, scope.record) if self.is_installed(scope) else None
        if before is None:
            folders = scope.skill.parents[: 3 if scope.is_project else 2]
            made = [str(folder) for folder in folders if not os.path.lexists(folder)]
            before = _Before(edits.exists(scope.settings), made_folders=made)
        excluded = self._excluded()
        self._write(scope, scope.settings, with_our_hooks(text, f"{program} hook", before.empties))
        if edits.exists(scope.skill) and _SKILL_MARK not in edits.read(scope.skill):
            edits.notice(f"{scope.skill} is someone else's skill, so it is left as it is")
        else:
            skill = files(__package__).joinpath("skill.md").read_text("utf-8")
            self._write(scope, scope.skill, skill.replace("{program}", program))
        before.excluded += self._excluded().removeprefix(excluded)
        edits.keep(self._records, before, scope.record)

    def remove(self, scope: _Scope) -> None:
        edits, text = self.edits, self._settings_text(scope)
        before = self._records.read(_Before, scope.record) or _Before()
        without = without_our_hooks(text, before.empties)
        is_spent = without != text and not without.strip() and not before.had_file
        if is_spent:
            edits.remove(scope.settings)
        elif without != text:
            edits.write(scope.settings, without)
        if _SKILL_MARK in edits.read(scope.skill):
            edits.remove(scope.skill)
            edits.spare_folders.append(scope.skill.parent)
        edits.spare_folders += map(Path, before.made_folders)
        # Local settings that the client has added to since must stay out of git.
        if (is_spent or before.had_file) and before.excluded and (path := self._exclude_file()):
            edits.write(path, self._excluded().replace(before.excluded, "", 1))
        edits.keep(self._records, None, scope.record)

    def _settings_text(self, scope: _Scope) -> str:
        text = self.edits.read(scope.settings)
        parse_settings(scope.settings, text)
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
