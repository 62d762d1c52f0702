import json
import shlex
import tomllib

import pytest
from codex_support import Rollout

from strata_tui.claude.hook_settings import CODEX_EVENTS, hooks_installed
from strata_tui.sessions.capturing import is_keeping
from strata_tui.setup.codex import propose_codex_setup
from strata_tui.writing.writer import commit

THEIRS = {"hooks": [{"type": "command", "command": "theirs"}]}
TRUST = '\n# Kept by Codex\n[hooks.state."a:0:0"]\ntrusted_hash = "x"\n'


@pytest.fixture
def hooks(project):
    return project.home / ".codex/hooks.json"


@pytest.fixture
def config(project):
    return project.home / ".codex/config.toml"


def set_up(project, *flags):
    return project.run("setup", "--agent", "codex", "--yes", *flags)


@pytest.mark.parametrize(
    "held",
    ["", 'model = "é"', "# mine\r\na = 1\r\n\r\n", '[mcp_servers.other]\ncommand = "x" # mine\n'],
)
def test_setup_twice_then_removal_restores_every_byte(project, hooks, config, held):
    project.write(config, held)
    project.write(hooks, json.dumps({"hooks": {"PreToolUse": [THEIRS]}}, indent=1))
    before = config.read_bytes(), hooks.read_bytes()

    assert "until you trust them" in set_up(project).err

    groups = json.loads(hooks.read_text())["hooks"]
    assert (set(groups), groups["PreToolUse"][0]) == (set(CODEX_EVENTS), THEIRS)
    assert config.read_bytes().startswith(before[0])
    assert tomllib.loads(config.read_text())["mcp_servers"]["strata-tui"]["args"][-1] == "mcp"
    assert set_up(project, "--json").json["changes"] == []
    set_up(project, "--remove")
    assert (config.read_bytes(), hooks.read_bytes()) == before


@pytest.mark.parametrize("back", ["undo --yes", "setup --agent codex --remove --yes"])
def test_nothing_is_left_and_claude_is_not_touched(project, hooks, back):
    set_up(project)
    assert not project.claude.exists()

    project.run(*back.split())

    assert not hooks.parent.exists()


def test_a_moved_program_costs_later_hooks_no_trust(project, hooks, config):
    set_up(project)
    values = json.loads(hooks.read_text())
    values["hooks"]["SessionStart"].append(THEIRS)
    hooks.write_text(json.dumps(values))
    config.write_text(config.read_text() + "tool_timeout_sec = 5\n" + TRUST)
    workspace, moved = project.loader().workspace, '/opt/a "b" it\'s \\1 🛒/strata-tui'

    commit(workspace, propose_codex_setup(workspace, [moved]))

    ours, theirs = json.loads(hooks.read_text())["hooks"]["SessionStart"]
    assert shlex.split(ours["hooks"][0]["command"]) == [moved, "hook", "--agent", "codex"]
    server = tomllib.loads(config.read_text())["mcp_servers"]["strata-tui"]
    assert (theirs, server["command"], server["tool_timeout_sec"]) == (THEIRS, moved, 5)
    assert "which is gone; run strata-tui setup --agent codex" in project.run("status").out
    assert "asks again to trust them" in set_up(project, "--remove").err
    assert (config.read_text(), json.loads(hooks.read_text())) == (
        TRUST,
        {"hooks": {"SessionStart": [THEIRS]}},
    )


@pytest.mark.parametrize(
    ("held", "said"),
    [
        ('mcp_servers = {a = {command = "x"}}\n', "run: codex mcp add strata-tui -- /"),
        ('[mcp_servers.strata-tui]\ncommand = "other"\n', "left as it is"),
    ],
)
def test_a_list_of_servers_that_is_not_ours_to_edit_stays(project, hooks, config, held, said):
    project.write(config, held)

    assert said in set_up(project).err
    assert hooks.exists()
    set_up(project, "--remove")

    assert config.read_text() == held


@pytest.mark.parametrize("name", ["config.toml", "hooks.json"])
def test_a_file_that_does_not_parse_is_refused(project, hooks, name):
    path = project.write(hooks.with_name(name), "{,")

    result = set_up(project)

    assert (result.code, list(path.parent.iterdir())) == (2, [path])
    assert name in result.err


def test_there_is_no_setup_for_one_project(project, hooks):
    assert (set_up(project, "--project").code, hooks.exists()) == (2, False)


def test_its_hooks_count_for_keeping_sessions(project):
    Rollout(project, "one").prompt("Fix the importer for large files").edit("a.py").reply("Done.")

    assert "keeps a compact copy" in set_up(project).err

    workspace = project.loader().workspace
    assert is_keeping(workspace) and not hooks_installed(workspace)
    assert list((project.state / "captures").iterdir())
    assert "none has run. Codex skips hooks until" in project.run("status").out
