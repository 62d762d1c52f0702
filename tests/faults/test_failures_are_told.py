import os
import sqlite3
from datetime import UTC, datetime, timedelta

import pytest
from hook_support import bury, fire, told
from support import Project, days_ago


@pytest.mark.parametrize(
    "wrong",
    [
        'them = "light"',
        "theme = 3",
        'write_to = ["nobody"]',
        "theme = light",
        "[[keys]]",
        "\0" * 99,
    ],
)
def test_a_wrong_config_leaves_the_hooks_working_and_tells_the_person(project, wrong):
    bury(project, "npm install")
    project.write(project.home / ".config/strata-tui/config.toml", wrong + "\n")
    for _ in ("worked out", "stored"):
        asked = fire(project, "PreToolUse", tool_name="Bash", tool_input={"command": "npm install"})
        started = fire(project, "SessionStart")
        assert asked["hookSpecificOutput"]["permissionDecision"] == "ask"
        assert "Using npm" in started["hookSpecificOutput"]["additionalContext"]
        assert "config.toml" in asked["systemMessage"] and "config.toml" in started["systemMessage"]
    assert project.run("status").code == 2


@pytest.mark.parametrize(
    "config",
    [
        'sensitive_terms = "Quokka"',
        'sensitive_terms = ["Quokka"',
        'a\nsensitive_terms = ["Quokka"]',
    ],
)
def test_sensitive_terms_hold_through_a_slip(project, config):
    bury(project, text="Selling to Quokka")
    project.write(project.home / ".config/strata-tui/config.toml", config)
    assert "Quokka" not in told(project)


@pytest.fixture
def moved_on(project):
    lines = "".join(f"x{number} = 1\n" for number in range(50))
    project.commit(
        "Add", {"src/a.py": lines, "src/b.py": "gone\n", "CLAUDE.md": "See `src/b.py`.\n"}
    )
    project.git("rm", "-q", "src/a.py", "src/b.py")
    project.commit("Move", {"src/c.py": lines + "y = 2\n"})
    project.git("config", "uploadpack.allowFilter", "true")
    return project


@pytest.mark.parametrize(
    ("flag", "said"),
    [
        ("--filter=blob:none", "src/b.py was deleted or renamed"),
        ("--filter=tree:0", "stale paths were not looked for; git could not answer"),
        ("--depth=1", "shallow clone"),
    ],
)
def test_a_clone_without_its_history_finds_the_path_or_says_why_not(moved_on, flag, said):
    clone = moved_on.root.with_name("clone")
    moved_on.git("clone", "-q", flag, moved_on.root.as_uri(), clone)
    assert said in Project(clone, git=False).run("audit").out


def test_a_repository_of_another_owner_is_not_passed_as_clean(moved_on, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    (finding,) = moved_on.json("audit", "--check", "unchecked")
    assert "dubious ownership" in finding["message"]
    assert "your commits are not in the Draft" in moved_on.run("close", "--dry-run").err


def test_a_session_for_which_no_hook_ran_is_reported_until_one_does(project):
    def session(name, minutes_ago):
        start = datetime.now(UTC) - timedelta(minutes=minutes_ago)
        project.transcript(name, start).prompt("Fix the importer").reply("Fixed.")

    def warnings():
        return [w for w in project.json("status")["hooks"]["warnings"] if "did not run" in w]

    project.transcript("before", days_ago(3)).prompt("Fix the mailer").reply("Fixed.")
    project.run("setup", "--yes")
    os.utime(project.claude / "settings.json", (days_ago(2).timestamp(),) * 2)
    assert warnings() == []
    session("missed", 30)
    assert len(warnings()) == 1 and "did not run" in project.run("audit").out
    fire(project, "SessionStart", session_id="hooked")
    session("hooked", 20)
    assert warnings() == []


def test_an_sqlite_without_fts5_is_named(project, monkeypatch):
    def connect(*arguments, real=sqlite3.connect, **options):
        def refuse(action, *_):
            return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_CREATE_VTABLE else 0

        connection = real(*arguments, **options)
        connection.set_authorizer(refuse)
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)
    result = project.run("search", "word")
    assert (result.code, result.err.count("\n")) == (2, 1) and "FTS5" in result.err
    assert project.run("status").code == 0
