import json
import os
import shlex
import subprocess

import pytest
from hook_support import bury, event_for

from strata_tui.claude.hook_settings import EVENTS, hooks_installed, our_handlers
from strata_tui.setup.install import propose_setup
from strata_tui.writing.writer import commit

THEIRS = '{"hooks": [{"type": "command", "command": "other hook"}]}'


def ours(path):
    return list(our_handlers(json.loads(path.read_text("utf-8-sig"))))


def everything(project):
    folders = {
        p for p in project.home.rglob("*") if not {".local", ".cache", ".git"} & set(p.parts)
    }
    return project.memory_files(), folders, (project.root / ".git/info/exclude").read_bytes()


@pytest.mark.parametrize("flags", [(), ("--project",)])
@pytest.mark.parametrize(
    "held",
    [
        None,
        "",
        "{ }",
        '{"permissions": {\n}, "statusLine": {"type": "command", "command": "mine"}}',
        '{\n "permissions": {\n  "allow": [ ],\n  "deny": ["Read(.env)"]\n }\n}',
        '{"permissions": {"allow": ["Bash(ls)", 3]}}',
        '{"permissions": {"allow": "Bash"}}',
        '{"model":"é\\u00e9","n":1.50}',
        '\ufeff{\r\n\t"env": {\r\n\t\t"A": "}"\r\n\t}\r\n}',
        '{\n    "hooks": {\n    },\n    "z": []\n}\n',
        '{\n  "hooks": {\n    "SessionEnd": [ ],\n    "SessionStart": [\n      '
        + THEIRS
        + "\n    ]\n  }\n}\n",
    ],
)
def test_setup_twice_then_removal_restores_every_byte(project, held, flags):
    path = (
        project.root / ".claude/settings.local.json" if flags else project.claude / "settings.json"
    )
    project.claude.mkdir()
    if held is not None:
        project.write(path, held)
    before = everything(project)

    assert project.run("setup", "--yes", *flags).code == 0
    assert sorted(handler.event for handler in ours(path)) == sorted(EVENTS)
    assert "name: strata" in (path.parent / "skills/strata/SKILL.md").read_text()
    assert hooks_installed(project.loader().workspace)
    assert project.json("setup", "--yes", *flags)["changes"] == []

    assert project.run("setup", "--remove", "--yes", *flags).code == 0
    assert everything(project) == before


def test_removal_keeps_what_others_added_since(project):
    path = project.claude / "settings.json"
    project.run("setup", "--yes")
    values = json.loads(path.read_text())
    values["hooks"]["SessionEnd"][0]["hooks"] += json.loads(THEIRS)["hooks"]
    path.write_text(json.dumps({**values, "model": "opus"}, indent=2))

    project.run("setup", "--remove", "--yes")

    left = {"hooks": {"SessionEnd": [json.loads(THEIRS)]}, "model": "opus"}
    assert json.loads(path.read_text()) == left


@pytest.mark.parametrize("held", ['{"a": 1,}', "[]", '{"hooks": []}', '{"a": NaN}'])
def test_a_file_that_does_not_parse_is_refused(project, held):
    project.write(project.claude / "settings.json", held)
    before = project.memory_files()

    result = project.run("setup", "--yes")

    assert (result.code, project.memory_files()) == (2, before)
    assert "settings.json" in result.err


def test_the_installed_command_runs_without_a_path(project):
    bury(project)
    project.run("setup", "--yes")
    words = ours(project.claude / "settings.json")[0].words

    event = event_for(project, "SessionStart").encode()
    done = subprocess.run(shlex.join(words), shell=True, input=event, capture_output=True)

    assert os.path.isabs(words[0])
    assert b"Using npm" in done.stdout


def test_a_moved_program_is_replaced_and_a_temporary_one_is_warned_of(project):
    workspace = project.loader().workspace
    proposal = propose_setup(workspace, program=["/tmp/a b/strata-tui"])
    assert "looks temporary" in proposal.plan().notices[0]
    commit(workspace, proposal)
    assert "which is gone" in project.run("status").out

    lasting = propose_setup(workspace, program=["/opt/bin/strata-tui"])
    assert "temporary" not in str(lasting.plan().notices)
    commit(workspace, lasting)

    held = ours(project.claude / "settings.json")
    assert [handler.words[0] for handler in held] == ["/opt/bin/strata-tui"] * len(EVENTS)
    project.run("setup", "--remove", "--yes")
    assert not (project.claude / "settings.json").exists()


def test_only_one_scope_holds_the_hooks(project):
    project.run("setup", "--project", "--yes")
    assert project.git("status", "--porcelain") == ""

    project.run("setup", "--yes")
    assert "for all projects already" in project.run("setup", "--project", "--yes").err

    assert project.json("status")["hooks"]["files"] == [str(project.claude / "settings.json")]
    assert not (project.root / ".claude").exists()


def test_someone_elses_skill_is_left_alone(project):
    skill = project.write(project.claude / "skills/strata/SKILL.md", "Geology notes")

    assert "someone else's skill" in project.run("setup", "--yes").err
    project.run("setup", "--remove", "--yes")

    assert skill.read_text() == "Geology notes"


def test_a_dry_run_shows_the_diff_and_an_undo_takes_setup_back(project):
    before = project.memory_files()
    assert '+    "SessionStart": [' in project.run("setup", "--dry-run").out
    assert project.memory_files() == before

    project.run("setup", "--yes")
    project.run("undo", "--yes")

    assert project.memory_files() == before


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("keys = {close = 1}", "a table of strings"),
        ("distill_timeout_seconds = 0", "a whole number above 0"),
        ("always_distill = 'yes'", "true or false"),
    ],
)
def test_a_setting_of_the_wrong_kind_is_named(project, line, wanted):
    project.write(project.home / ".config/strata-tui/config.toml", line)

    assert f"{line.split()[0]} must be {wanted}" in project.run("status").err


@pytest.mark.parametrize(("days", "is_void"), [("0", True), ('"30"', True), ("1", False)])
def test_a_value_that_voids_the_hooks_is_reported(project, days, is_void):
    project.write(".claude/settings.local.json", f'{{"cleanupPeriodDays": {days}}}')

    result = project.run("setup", "--project", "--yes")

    assert result.code == 0
    for said in (result.err, project.run("status").out, project.run("audit").out):
        assert ("cleanupPeriodDays" in said) == is_void
