import json
import os
import sys
from pathlib import Path

import pytest

from strata_tui.setup.install import propose_setup
from strata_tui.setup.program import own_program
from strata_tui.writing.writer import commit

# Keeps the list as the real client does.
CLAUDE = """#!{python} -IS
import json, os, sys
_, _, verb, _, scope, name, *rest = sys.argv
path = os.environ["CLAUDE_CONFIG_DIR"] + "/.claude.json"
state = json.load(open(path))
owner = state if scope == "user" else state.setdefault("projects", {{}}).setdefault(os.getcwd(), {{}})
servers = owner.setdefault("mcpServers", {{}})
if (name in servers) == (verb == "add"):
    sys.exit("cannot " + verb)
if not servers.pop(name, None):
    servers[name] = dict(type="stdio", command=rest[1], args=rest[2:], env={{}})
json.dump(state, open(path, "w"))
"""


@pytest.fixture
def state(project):
    client = Path(os.environ["PATH"], "claude")
    client.write_text(CLAUDE.format(python=sys.executable))
    client.chmod(0o755)
    return project.write(project.claude / ".claude.json", '{"userID": "PRIVATEMARK"}')


def servers(state):
    values = json.loads(state.read_text())
    return {
        owner: [entry["command"], *entry["args"]]
        for owner, held in [("", values), *values.get("projects", {}).items()]
        for entry in held.get("mcpServers", {}).values()
    }


def settings(project):
    return json.loads((project.claude / "settings.json").read_text())


def test_the_command_is_shown_first_and_run_only_after_the_yes(project, state):
    assert (
        "Then runs: claude mcp add --scope user strata-tui -- /"
        in project.run("setup", "--dry-run").out
    )
    (command,) = project.json("setup", "--dry-run")["commands"]
    project.run("setup", stdin="n\n")
    assert servers(state) == {}

    assert project.json("setup", "--yes")["commands"] == [command]

    assert servers(state) == {"": [*own_program(), "mcp"]}
    rules = [f"mcp__strata-tui__{tool}" for tool in ("search", "read", "file")]
    assert settings(project)["permissions"] == {"allow": rules}
    assert project.json("setup", "--yes") == {
        "changes": [],
        "findings": [],
        "id": None,
        "commands": [],
    }
    kept = (path for path in (project.home / ".local").rglob("*") if path.is_file())
    assert not any(b"PRIVATEMARK" in path.read_bytes() for path in kept)


def test_removal_and_undo_follow_the_server(project, state):
    project.run("setup", "--yes")
    project.run("setup", "--remove", "--yes")
    assert servers(state) == {}

    project.run("undo", "--yes")
    assert list(servers(state)) == [""]
    assert "Then runs: claude mcp remove" in project.run("undo", "--dry-run").out
    assert project.run("undo", "--yes").err == ""
    assert servers(state) == {}


def test_the_server_moves_with_the_scope_and_the_program(project, state):
    project.run("setup", "--project", "--yes")
    assert list(servers(state)) == [str(project.root)]

    workspace, moved = project.loader().workspace, "/opt/it's here/strata-tui"
    project.run("setup", "--yes")
    commit(workspace, propose_setup(workspace, program=[moved]))
    assert servers(state) == {"": [moved, "mcp"]}

    project.run("undo", "--yes")
    assert servers(state) == {"": [*own_program(), "mcp"]}


@pytest.mark.parametrize(
    "entry",
    [
        {"command": "other", "args": []},
        {"command": "strata-tui", "args": ["mcp"], "env": {"A": "1"}},
    ],
)
def test_the_persons_own_server_of_that_name_is_left_alone(project, state, entry):
    project.write(state, held := json.dumps({"mcpServers": {"strata-tui": entry}}))

    assert "left as it is" in project.run("setup", "--yes").err
    assert "permissions" not in settings(project)
    project.run("setup", "--remove", "--yes")

    assert state.read_text() == held


@pytest.mark.parametrize("is_there", [False, True])
def test_without_a_working_client_the_rest_is_done_and_the_command_printed(
    project, client, is_there
):
    if is_there:
        client.prints("policy forbids it", code=1)

    result = project.run("setup", "--yes")

    assert result.code == 0
    assert "claude mcp add --scope user strata-tui -- " in result.err
    assert ("policy forbids it" in result.err) == is_there
    hooks = project.json("status")["hooks"]
    assert (hooks["installed"], hooks["would_add"]) == (True, ["the MCP server"])


def test_a_server_that_alone_is_missing_is_still_asked_about(project, state):
    project.run("setup", "--yes")
    project.write(state, "{}")

    project.run("setup", stdin="n\n")
    assert servers(state) == {}
    project.run("setup", "--yes")
    assert list(servers(state)) == [""]


def test_beside_the_plugin_there_is_one_server(project, state):
    project.run("setup", "--yes")
    project.write(project.home / ".local/bin/strata-tui", "").chmod(0o755)
    enabled = settings(project) | {"enabledPlugins": {"strata-tui@strata-tui": True}}
    project.write(project.claude / "settings.json", json.dumps(enabled))
    assert "both the plugin and setup" in project.run("status").out

    project.run("setup", "--yes")

    assert servers(state) == {}
    assert "mcp__plugin_strata-tui_strata-tui__search" in settings(project)["permissions"]["allow"]
    hooks = project.json("status")["hooks"]
    assert hooks["warnings"] == hooks["would_add"] == []


def test_the_persons_status_line_stays(project):
    assert '"statusLine": {"type"' in project.run("setup", "--dry-run").err
    own = {"type": "command", "command": "mine"}
    project.write(project.claude / "settings.json", json.dumps({"statusLine": own}))

    assert "have your own pipe its input to" in project.run("setup", "--yes").err
    assert settings(project)["statusLine"] == own
