"""What is said about settings. What they load is in `tests/real_client/layouts.py`."""

import json
import os
import sys
from pathlib import Path

import pytest
from hook_support import told

from strata_tui.claude.settings import managed_folder
from strata_tui.host.places import Places


def manage(project, name="managed-settings.json", **values):
    return project.write(Path(os.environ["STRATA_TUI_MANAGED_DIR"], name), json.dumps(values))


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("linux", "/etc/claude-code"), ("darwin", "/Library/Application Support/ClaudeCode")],
)
def test_where_managed_settings_are(platform, folder, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert managed_folder(Places({})) == Path(folder)


def test_the_policy_that_stops_our_hooks_is_named(project):
    reason = f"{manage(project, allowManagedHooksOnly=True)} sets allowManagedHooksOnly"

    installed = project.run("setup", "--yes")

    assert reason in installed.out + installed.err
    assert project.json("status")["hooks"]["warnings"] == [reason]
    assert f"The brief is not loaded: {reason}." in project.run("context").out


def test_no_fix_is_offered_for_a_managed_file(project):
    path = manage(project, autoMemoryEnabled=False)
    project.write(project.auto_memory / "MEMORY.md", "- One\n")

    (finding,) = project.json("audit", "--check", "not-loaded")

    assert finding["path"] == str(path)
    assert not finding["fix"]


def test_a_value_that_voids_its_file_is_reported(project):
    path = project.write(".claude/settings.json", '{"claudeMdExcludes": "**/x.md"}')

    assert project.json("status")["hooks"]["warnings"] == [
        f"{path}: claudeMdExcludes has the wrong type, so Claude Code ignores the whole file"
    ]


def test_a_new_drop_in_reaches_the_stored_brief(project):
    project.close(goal="Totals", actions=["Moved totals"])
    project.write("CLAUDE.md", "@STRATA.md\n")
    assert "Moved totals" not in told(project) + told(project)

    manage(project, "managed-settings.d/new.json", claudeMdExcludes=["**/CLAUDE.md"])

    assert "Moved totals" in told(project)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".claude.json", "[]"),
        (".claude.json", '{"projects": {"/x": 3}, "env": 3}'),
        (".claude.json", "{"),
        ("settings.json", json.dumps({"claudeMdExcludes": ["{a,b}" * 30, "/\0/x", "/\ud800/x"]})),
        ("settings.json", json.dumps({"autoMemoryDirectory": "/x\0y", "pluginConfigs": {"a": 1}})),
    ],
)
def test_odd_values_change_nothing(project, name, text):
    instructions = project.write("CLAUDE.md", "Text.\n")
    index = project.write(project.auto_memory / "MEMORY.md", "- One\n")
    project.write(project.claude / name, text)

    assert [entry["path"] for entry in project.json("context")] == [str(instructions), str(index)]
