import json
import random
import subprocess
import sys

import pytest
from guard_support import choose, verdict
from hook_support import bury, event_for, fire

from strata_tui.doctor.guards import SAMPLES
from strata_tui.model.behaviours import BEHAVIOURS, GUARDS

LIST_IMPORTS = """
import sys
from strata_tui.__main__ import main
main()
print(*sys.modules, file=sys.stderr)
"""
KIT_SWITCHES = {
    "git": ("CMK_GIT_GUARD", "off"),
    "secrets": ("CMK_SECRETS_GUARD", "off"),
    "tests": ("CMK_ALLOW_TEST_EDITS", "1"),
    "zsh": ("CMK_ZSH_GUARD", "off"),
}


@pytest.fixture(autouse=True)
def zsh(project, monkeypatch):
    project.write(project.home / "zsh", "").chmod(0o700)
    monkeypatch.setenv("SHELL", str(project.home / "zsh"))


def stopping(project, **more):
    """The guards that stop their own samples."""
    return [
        name
        for name, guard in GUARDS.items()
        if verdict(project, SAMPLES[name]["tool_name"], SAMPLES[name]["tool_input"], **more)[0]
        == guard.decision
    ]


def test_each_is_off_until_it_is_chosen(project):
    assert stopping(project) == []
    assert not any(getattr(project.loader().workspace.config, each.key) for each in BEHAVIOURS)
    for name in GUARDS:
        choose(project, name)
        assert stopping(project) == [name]


def test_an_unknown_name_is_an_error_and_the_others_go_on(project):
    choose(project, "gti", "secrets")

    result = project.run("status")

    assert result.code != 0
    assert "guards names 'gti' (known: git, secrets, tests, zsh)" in result.err
    assert stopping(project) == ["secrets"]
    assert "'gti'" in fire(project, "SessionStart")["systemMessage"]


@pytest.mark.parametrize("name", GUARDS)
def test_ours_stand_down_where_memory_kits_own_is_on(project, monkeypatch, name):
    choose(project, *GUARDS)
    key, off = KIT_SWITCHES[name]
    settings, on = project.claude / "settings.json", {"enabledPlugins": {"memory-kit@kit": True}}
    project.write(settings, json.dumps(on))
    assert stopping(project) == []
    assert stopping(project, agent="codex") == list(GUARDS)

    monkeypatch.setenv(key, off)
    assert stopping(project) == [name]

    monkeypatch.delenv(key)
    project.write(settings, json.dumps(on | {"env": {key: off}}))
    assert stopping(project) == [name]


def test_a_repository_that_only_names_the_kit_switches_none_off(project):
    choose(project, *GUARDS)
    project.write(".claude/settings.json", '{"enabledPlugins": {"memory-kit@kit": true}}')
    assert stopping(project) == list(GUARDS)

    installed = {"plugins": {"memory-kit@kit": [{"installPath": "kit"}]}}
    project.write(project.claude / "plugins/installed_plugins.json", json.dumps(installed))
    assert stopping(project) == []


def test_a_denial_wins_and_every_reason_is_given(project):
    choose(project, *GUARDS)
    bury(project, "npm install")

    line = "npm install && git reset --hard && cat .env"
    decision, reason = verdict(project, "Bash", {"command": line})

    assert decision == "deny"
    assert all(part in reason for part in ("Using npm", "git guard", "secrets guard"))


@pytest.mark.parametrize(
    ("guards", "line", "expected"),
    [
        ((), "git push; cat .env", set()),
        (GUARDS, "git status && make test", {"chosen"}),
        (GUARDS, "git push", {"chosen", "runs", "git"}),
    ],
)
def test_only_what_the_call_concerns_is_imported(project, guards, line, expected):
    choose(project, *guards)
    event = event_for(project, "PreToolUse", tool_name="Bash", tool_input={"command": line})
    command = [sys.executable, "-c", LIST_IMPORTS, "hook"]

    for _ in range(2):
        done = subprocess.run(command, input=event, capture_output=True, text=True)

    loaded = set(done.stderr.split())
    ours = {name.rpartition(".")[2] for name in loaded if name.startswith("strata_tui.guard.")}
    assert ours == {"matching", *expected}
    assert "msgspec" not in loaded


def test_no_input_makes_a_guard_fail(project):
    choose(project, *GUARDS, commit_reminder=True)
    project.write("tests/test_a.py", "assert a\n")
    parts = [
        *" \n;|&()<>`'\"\\$*{}[]=:#/\0\ud800",
        " ",
        " ",
        "$(",
        "<<",
        "$a",
        "a=",
        "for ",
        " in ",
    ]
    parts += ["git ", "push ", "cat ", ".env", "sed -i ", "s/a/b/", "tests/test_a.py", "grep -r "]
    parts += ["find ", "-exec ", "sh ", "-c ", "cd ", "rm ", "cp ", "t.Error", "assert ", "it.skip"]
    chance, seen = random.Random(1), set()
    for _ in range(600):
        text = "".join(chance.choices(parts, k=chance.randrange(1, 14))).replace("/*", "/x")
        given = {"command": text, "content": text, "file_path": "tests/test_a.py"}
        seen |= {verdict(project, tool, given)[0] for tool in ("Bash", "Write")}
    for tool in ("Bash", "Read", "Grep", "Edit", "Write", "MultiEdit"):
        for value in (None, 3, [], ".env\0\ud800"):
            keys = ("command", "file_path", "path", "edits", "pattern", "old_string")
            seen.add(
                verdict(project, tool, dict.fromkeys(keys, value) | {"output_mode": "content"})[0]
            )

    assert seen == {"", "ask", "deny"}


def test_a_command_too_long_to_check_says_so(project):
    choose(project, "git")

    decision, reason = verdict(project, "Bash", {"command": "git push; " * 100_000})

    assert (decision, "too long to check" in reason) == ("ask", True)
