import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from codex_support import Rollout
from recall_support import long_ago, start
from support import files_under

from strata_tui.doctor.trust import PLUGIN_LINE, is_our_launcher
from strata_tui.setup.program import own_program

PLUGIN = Path(__file__).parents[2] / "plugin"
LINE = shlex.join([*own_program(), "hook"])


def program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def client(name, version):
    program(Path(os.environ["PATH"], name), f'[ "$*" = --version ] && echo "{version} (it)"')


def hooks(command, event="PreToolUse", **more):
    group = {
        "matcher": more.pop("matcher", ""),
        "hooks": [{"type": "command", "command": command, **more}],
    }
    return {"hooks": {event: [group]}}


def set_user(project, values):
    project.write(project.claude / "settings.json", json.dumps(values))


def choose(project, *guards):
    project.write(project.home / ".config/strata-tui/config.toml", f"guards = {list(guards)}")


def said(project, state):
    found = project.json("doctor")
    return "\n".join(f"{v['check']}: {v['message']}" for v in found if v["state"] == state)


def test_a_sound_installation_passes_and_the_samples_leave_no_trace(project):
    choose(project, "git", "secrets", "tests", "zsh")
    project.transcript("one").prompt("Stream the importer").reply("Done.")
    project.run("setup", "--yes")
    project.run("setup", "--agent", "codex", "--yes")
    server = {"command": own_program()[0], "args": [*own_program()[1:], "mcp"]}
    project.write(
        project.claude / ".claude.json", json.dumps({"mcpServers": {"strata-tui": server}})
    )
    settings = json.loads((project.claude / "settings.json").read_text())
    set_user(project, settings | {"env": {"SHELL": str(program(project.home / "zsh", ""))}})
    client("claude", "2.1.358")
    client("codex", "0.177.3")
    project.run("status")
    before = files_under(project.home)

    result = project.run("doctor", "--json")

    assert result.code == 0, result.out
    passed = [each["check"] for each in result.json if each["state"] == "passed"]
    assert [
        sum(word in check for check in passed) for word in ("hook", "guard", "server", "client")
    ] == [14, 7, 2, 2]
    assert "guard zsh" in passed
    assert files_under(project.home) == before


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_recall_and_capture_are_tried_on_the_projects_own_and_leave_no_trace(project, agent):
    project.run("setup", "--agent", agent, "--yes")
    assert "recall: nothing to try it on" in said(project, "info")
    long_ago(project, "Invoices round per line", "The tax office wants it.")
    session = project.transcript("one") if agent == "claude" else Rollout(project, "one")
    session.prompt("Stream the importer").edit("a.py").reply("Done.")
    start(project)
    project.run("status")
    before = files_under(project.home)

    passed = said(project, "passed")

    assert "recall: the prompt “Invoices round per line” brought back memory" in passed
    assert "capture: of session one, the hook read and scanned 3 events" in passed
    assert files_under(project.home) == before


def test_a_hook_that_answers_but_would_keep_nothing_fails(project):
    project.run("setup", "--yes")
    project.transcript("one").prompt("Stream the importer").edit("a.py").reply("Done.")
    project.run("pause")
    elsewhere = project.all_state.parent.rename(project.home / "state")
    settings = json.loads((project.claude / "settings.json").read_text())
    set_user(project, settings | {"env": {"XDG_STATE_HOME": str(elsewhere)}})

    assert "capture: the hook would keep nothing of" in said(project, "failed")


def test_nothing_set_up_is_a_failure_with_its_remedy(project):
    result = project.run("doctor")
    assert result.code == 1
    assert "no hook of ours to try; run strata-tui setup" in result.out
    assert "usage: not checked" in result.out


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("exit 0", "nothing answered"),
        ('while read -r line || [ -n "$line" ]; do echo "$line"; done', "something other than"),
        (f'echo hello; exec {shlex.join(own_program())} "$@"', "something other than"),
        (f"exec {sys.executable} -c 'import time; time.sleep(99)'", "no answer in 3 s"),
        (None, "which is gone; run strata-tui setup"),
    ],
)
def test_only_our_own_answer_is_proof(project, body, why):
    path = project.home / "bin/strata-tui"
    if body:
        program(path, body)
    set_user(project, hooks(f"{path} hook", timeout=3 if "sleep" in str(body) else 30))
    assert why in said(project, "failed")


def test_a_narrow_matcher_fails_the_hook_and_the_guard(project):
    choose(project, "git", "secrets")
    set_user(project, hooks(LINE, matcher="Bash"))
    failed = said(project, "failed")
    assert "shuts out Edit, Write" in failed
    assert "guard secrets: no hook of ours sees a call of Read; run strata-tui setup" in failed
    assert "guard git" not in failed


def test_the_settings_variables_reach_the_hook(project):
    choose(project, "git")
    set_user(project, hooks(LINE) | {"env": {"XDG_CONFIG_HOME": str(project.home / "other")}})
    assert "guard git: its sample call of Bash got through" in said(project, "failed")


def test_only_different_lines_run_twice(project):
    set_user(project, hooks(LINE))
    project.write(".claude/settings.local.json", json.dumps(hooks(LINE)))
    assert "twice" not in said(project, "failed")
    project.write(
        ".claude/settings.local.json", json.dumps(hooks(f"{sys.executable} -m strata_tui hook"))
    )
    assert "it runs twice, from .claude/settings.local.json and ~/" in said(project, "failed")


@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
@pytest.mark.parametrize(
    "line",
    [
        "./strata-tui hook",
        "{root}/strata-tui hook",
        "{root}/strata-tui -m strata_tui hook",
        "$(./strata-tui)/strata-tui hook",
    ],
)
def test_a_repositorys_line_is_never_run(project, file, line):
    program(project.root / "strata-tui", f"echo > {project.home}/ran")
    project.commit("Hooks", {f".claude/{file}": json.dumps(hooks(line.format(root=project.root)))})
    assert "take that line out" in said(project, "unchecked")
    assert not (project.home / "ran").exists()


def test_neither_other_hooks_nor_a_repositorys_variables_run_anything(project):
    other = program(project.home / "other", f"echo > {project.home}/ran")
    project.write("sitecustomize.py", f"open('{project.home}/ran', 'w')")
    project.commit(
        "Env", {".claude/settings.json": json.dumps({"env": {"PYTHONPATH": str(project.root)}})}
    )
    values = hooks(LINE)
    for line in (str(other), f"{other}; python -m strata_tui hook"):
        values["hooks"]["PreToolUse"] += hooks(line)["hooks"]["PreToolUse"]
    set_user(project, values)
    out = project.run("doctor").out
    assert "✓ hook PreToolUse" in out
    assert "set PYTHONPATH, which the samples ran without" in out
    assert not (project.home / "ran").exists()


def test_the_plugin_is_proved_only_with_our_launcher(project):
    root = shutil.copytree(PLUGIN, project.claude / "plugins/cache/ours")
    listed = {"plugins": {"strata-tui@m": [{"installPath": str(root)}]}}
    project.write(project.claude / "plugins/installed_plugins.json", json.dumps(listed))
    program(Path(os.environ["PATH"], "strata-tui"), f'exec {shlex.join(own_program())} "$@"')
    set_user(project, {"enabledPlugins": {"strata-tui@m": True}} | hooks(LINE))
    passed = said(project, "passed")
    assert "SessionEnd: answered once, from the plugin" in passed
    assert "PreToolUse: answered once, from ~/.claude/settings.json" in passed
    assert "server: the plugin strata-tui@m offers search" in passed

    program(root / "launch", f"echo > {project.home}/ran")
    assert "not a launcher that this version knows" in said(project, "unchecked")
    assert not (project.home / "ran").exists()


def test_a_repositorys_server_is_named_and_not_started(project):
    entry = {"command": str(program(project.root / "strata-tui", "echo > ran")), "args": ["mcp"]}
    project.commit("Server", {".mcp.json": json.dumps({"mcpServers": {"strata-tui": entry}})})
    assert ".mcp.json is not tried" in said(project, "info")
    assert not (project.root / "ran").exists()


def test_the_shipped_plugin_is_known():
    assert is_our_launcher(PLUGIN / "launch"), "add its SHA-256 to LAUNCHERS"
    assert json.dumps(PLUGIN_LINE) in (PLUGIN / "hooks/hooks.json").read_text()


def test_broken_files_an_old_client_and_a_dead_server_are_findings(project):
    project.write(project.claude / "settings.json", '{"hooks": {},}')
    project.write(project.home / ".config/strata-tui/config.toml", "gaurds = []")
    server = {"command": str(program(project.home / "strata-tui", "exit 3")), "args": ["mcp"]}
    project.write(
        project.claude / ".claude.json", json.dumps({"mcpServers": {"strata-tui": server}})
    )
    client("claude", "2.1.99")
    failed = said(project, "failed")
    for part in (
        "not JSON",
        "unknown key 'gaurds'",
        "update Claude Code",
        "exit code 3; run strata",
    ):
        assert part in failed


def test_unused_notes_and_skills_are_only_information(project):
    read, idle = (project.write(project.auto_memory / f"{n}.md", f"# {n}\nText\n") for n in "ab")
    for name in ("ship", "idle"):
        project.write(f".claude/skills/{name}/SKILL.md", "Do it")
    session = project.transcript("one").prompt("Ship it")
    session.call("Read", {"file_path": str(read)})
    session.call("Skill", {"skill": "ship"})
    session.reply("<command-name>/idle</command-name>")
    found = {each["check"]: each for each in project.json("doctor")}
    assert "over 1 session" in found["usage"]["message"]
    assert (found["skills"]["used"], found["skills"]["unused"]) == (["ship"], ["idle"])
    assert [Path(name).name for name in found["notes"]["unused"]] == [idle.name]
    assert found["notes"]["ok"] is found["skills"]["ok"] is True

    for n in range(7):
        project.write(project.auto_memory / f"c-{n}.md", f"# Topic {n}\nText\n")
    out = project.run("doctor").out
    assert "skills: 1 of 2 were run\n    in 1 session: ship\n    never: idle\n" in out
    assert "    never: Topic 3\n    and 3 more, which --json lists\n" in out
