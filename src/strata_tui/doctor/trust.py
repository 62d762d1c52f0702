"""What may be run. A repository can give any program our name, and any variable a value."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from strata_tui.claude.client_state import read_client_state
from strata_tui.claude.settings import Settings
from strata_tui.host.files import text_or_nothing
from strata_tui.host.git import Git
from strata_tui.host.programs import find_program, search_path
from strata_tui.host.workspace import Workspace
from strata_tui.setup.program import own_program

PLUGIN_LINE = '"$CLAUDE_PLUGIN_ROOT/launch" hook --plugin'
# The SHA-256 of each `plugin/launch` that we have shipped.
LAUNCHERS = {"132546dbbfd7fb3a9aec5c50a2689af52f5fc6b04e4bf62348c9b09284d5796f"}
_PYTHON = r"python[\d.]*t?( -[PI])* -m strata_tui"
# These are switches of the client's, and choose no code for us to run.
_HARMLESS = "CLAUDE_CODE_"


def is_persons_file(workspace: Workspace, path: Path) -> bool:
    """A project's file is the person's only if it is the local one and git does not have it."""
    project = workspace.project
    if path.name != "settings.local.json":
        is_shared = path == project.launch / ".claude/settings.json"
        return not is_shared or path.parent == workspace.places.claude
    if path.resolve() != path or os.path.lexists(path.with_name(".git")):
        return False
    if not (roots := [root for root in project.worktrees if root in path.parents]):
        return False
    # Asked from the worktree's root: a committed folder can pass itself off as a repository.
    name = f":(icase,literal){path.relative_to(max(roots))}"
    return Git(max(roots), workspace.places.environ).run("ls-files", "--", name) == ""


def session_variables(workspace: Workspace, settings: Settings) -> tuple[dict[str, str], list[str]]:
    """The environment of a session's hooks, and the names that a repository set in vain."""
    environ = {**workspace.places.environ, **_as_text(read_client_state(workspace.places).env)}
    withheld: list[str] = []
    for path, values in reversed(settings.heeded):
        given = _as_text(values.get("env", {}))
        is_own = not given or is_persons_file(workspace, path)
        environ |= {k: v for k, v in given.items() if is_own or k.startswith(_HARMLESS)}
        withheld += [k for k in given if not (is_own or k.startswith(_HARMLESS))]
    return environ, withheld


def _as_text(variables: Mapping[str, object]) -> dict[str, str]:
    return {k: str(v).lower() if isinstance(v, bool) else str(v) for k, v in variables.items()}


def without_local_code(environ: Mapping[str, str]) -> dict[str, str]:
    """So that neither a program nor a module is looked for in the working folder."""
    return {**environ, "PATH": search_path(environ) or os.defpath, "PYTHONSAFEPATH": "1"}


def why_not_run(
    workspace: Workspace,
    file: Path,
    program: Sequence[str],
    environ: Mapping[str, str],
    shell_line: str = "",
) -> str:
    """Empty if the words start a strata-tui that the person chose, and nothing else."""
    is_quoted = shlex.join(shlex.split(shell_line)) == shell_line
    named = " ".join([os.path.basename(program[0]), *program[1:]])
    if not re.fullmatch(f"strata-tui|{_PYTHON}", named) or (
        not is_quoted
        and re.search(r"[^\w /.~'\"@+,:-]", re.sub(r"\$HOME/|\$\{HOME\}/", "/", shell_line))
    ):
        return "it does more than start strata-tui"
    if list(program) == own_program():
        return ""
    if not is_persons_file(workspace, file):
        return "it may have come with the repository"
    path = re.sub(r"^(~|\$HOME|\$\{HOME\})/", lambda _: f"{workspace.places.home}/", program[0])
    path = path if "/" in path else find_program(path, environ) or os.devnull
    return "" if os.path.isabs(path) else "it names a program inside whichever project is open"


def is_our_launcher(path: Path) -> bool:
    """Anyone can publish a plugin under our name."""
    return hashlib.sha256(text_or_nothing(path).encode(errors="replace")).hexdigest() in LAUNCHERS
