import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hook_support import bury, event_for, fire
from recall_support import long_ago

from scripts import plugin
from strata_tui.claude.hook_settings import EVENTS
from strata_tui.sessions.capturing import is_keeping
from strata_tui.setup.program import own_program

NPM = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}


@pytest.fixture
def launch(project):
    """Runs the plugin's hook line, from a folder with an awkward name."""
    root = shutil.copytree(plugin.FOLDER, project.home / 'it\'s a "plugin" $HOME')
    for name in ("tr", "grep"):
        Path(os.environ["PATH"], name).symlink_to(shutil.which(name, path=os.defpath))

    def run(name, **more):
        done = subprocess.run(
            plugin.HOOK_LINE,
            shell=True,
            input=event_for(project, name, **more).encode(),
            cwd=project.root,
            env=os.environ | {"CLAUDE_PLUGIN_ROOT": str(root)},
            capture_output=True,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout or "{}")

    return run


def by_plugin(project, name, **more):
    return fire(project, name, "claude", True, **more)


def change_settings(project, change):
    values = json.loads((path := project.claude / "settings.json").read_text())
    change(values)
    path.write_text(json.dumps(values))


@pytest.mark.parametrize("name", plugin.generated())
def test_it_carries_what_setup_installs(name):
    held = (plugin.FOLDER / name).read_text()
    assert held == plugin.generated()[name], "run: python -m scripts.plugin"


def test_it_finds_the_program_where_uv_installs_it(project, launch):
    bury(project, "npm install")
    (project.home / ".local/bin").mkdir()
    (project.home / ".local/bin/strata-tui").symlink_to(own_program()[0])

    assert launch("PreToolUse", **NPM)["hookSpecificOutput"]["permissionDecision"] == "ask"


def test_a_missing_program_is_spoken_of_once_in_a_session(project, launch, monkeypatch):
    project.write("strata-tui", "#!/bin/sh\nexit 2\n").chmod(0o755)
    monkeypatch.setenv("PATH", f".::{os.environ['PATH']}")

    assert "uv tool install ." in launch("SessionStart", source="startup")["systemMessage"]
    assert not any(launch("SessionStart", source=source) for source in ("resume", "compact"))
    quoting = event_for(project, "SessionStart")
    assert not any(launch(name, prompt=quoting) for name in EVENTS if name != "SessionStart")

    project.run("setup", "--yes")
    assert launch("SessionStart", source="startup") == {}


@pytest.mark.parametrize("flags", [(), ("--project",)])
def test_it_yields_to_setup_for_as_long_as_that_is_there(project, flags):
    bury(project, "npm install")
    assert by_plugin(project, "PreToolUse", **NPM)

    project.run("setup", "--yes", *flags)
    assert by_plugin(project, "PreToolUse", **NPM) == by_plugin(project, "SessionStart") == {}
    assert fire(project, "PreToolUse", **NPM)

    project.run("setup", "--remove", "--yes", *flags)
    assert by_plugin(project, "PreToolUse", **NPM)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda values: values.update(cleanupPeriodDays=0),
        lambda values: values["hooks"].pop("PreToolUse"),
        lambda values: values["hooks"]["PreToolUse"][0]["hooks"][0].update(
            command="/gone/strata-tui hook"
        ),
    ],
)
def test_it_answers_where_the_hook_of_setup_does_not_run(project, spoil):
    bury(project, "npm install")
    project.run("setup", "--yes")
    assert not by_plugin(project, "PreToolUse", **NPM)

    change_settings(project, spoil)

    assert by_plugin(project, "PreToolUse", **NPM)


def test_it_adds_the_tool_that_an_older_setup_lacks(project):
    bury(project, "npm install")
    long_ago(project, "Round per line", "See billing/totals.py.")
    project.run("setup", "--yes")
    change_settings(project, lambda v: v["hooks"]["PreToolUse"][0].update(matcher="Bash|Edit"))
    fire(project, "SessionStart")
    read = {"tool_name": "Read", "tool_input": {"file_path": "billing/totals.py"}}

    assert by_plugin(project, "PreToolUse", **NPM) == {}
    assert "Round per line" in str(by_plugin(project, "PreToolUse", **read))


def test_the_person_is_told_once_that_sessions_are_kept(project, monkeypatch):
    for entry, is_told in [("sdk-cli", True), ("cli", True), ("cli", False)]:
        monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", entry)
        said = by_plugin(project, "SessionStart").get("systemMessage", "")
        assert ("keeps a compact copy of each session" in said) == is_told


@pytest.mark.parametrize("is_on", [True, False])
def test_the_plugin_alone_counts_as_installed(project, is_on):
    bury(project)
    values = {"enabledPlugins": {"strata-tui@strata-tui": is_on}}
    project.write(project.claude / "settings.json", json.dumps(values))

    hooks = project.json("status")["hooks"]

    assert (hooks["installed"], hooks["plugin"], hooks["would_add"]) == (is_on, is_on, [])
    assert ("finds no strata-tui" in str(hooks["warnings"])) == is_on
    assert ("keeps a compact copy" in project.run("status").out) == is_on
    assert is_keeping(project.loader().workspace) == bool(project.json("context")) == is_on
