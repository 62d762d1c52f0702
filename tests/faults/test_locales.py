"""Paths are UTF-8 to Claude Code, and so to us, whatever the locale says."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from hook_support import event_for
from support import PROGRAM, Project

LOCALEDEF, SYSTEM_PATH = shutil.which("localedef"), os.environ["PATH"]
# LOCPATH and these flags are glibc's.
IS_LINUX = sys.platform == "linux"


@pytest.fixture
def latin1(tmp_path):
    command = [LOCALEDEF, "-i", "en_US", "-f", "ISO-8859-1", tmp_path / "latin1"]
    if (
        not (LOCALEDEF and IS_LINUX)
        or subprocess.run(command, env={"PATH": SYSTEM_PATH}).returncode
    ):
        pytest.skip("no Latin-1 locale can be built here")
    return {"LOCPATH": str(tmp_path), "LC_ALL": "latin1"}


@pytest.fixture
def ascii_only():
    return {"LC_ALL": "C", "PYTHONUTF8": "0"}


def run_in(locale, project, *arguments, stdin=""):
    done = subprocess.run(
        [*PROGRAM, *arguments],
        cwd=project.root,
        env=os.environ | locale,
        input=stdin.encode(),
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", ["latin1", "ascii_only"])
def test_a_project_is_the_same_in_any_locale(name, request, home):
    locale, project = request.getfixturevalue(name), Project(home / "caf\xe9 日本")
    project.close(goal="Totals", next_steps=["Backfill old orders"])
    project.write("CLAUDE.md", "@./r\xe8gles.md\n")
    project.write("r\xe8gles.md", "Text.\n")
    project.write(project.auto_memory / "MEMORY.md", "- One\n")
    project.transcript("s").prompt("Fix the cart").edit("th\xe9.py").reply("Done.")

    for command in (["context"], ["history"], ["list"], ["close", "--session", "s", "--dry-run"]):
        assert json.loads(run_in(locale, project, *command, "--json")) == project.json(*command)
    assert b"Backfill" in run_in(locale, project, "hook", stdin=event_for(project, "SessionStart"))


def test_words_are_taken_and_printed_in_the_terminals_encoding(latin1, project):
    run_in(latin1, project, "bury", "Th\xe9 vert".encode("latin-1"), "--why", "Bitter", "--yes")

    assert project.titles("dead-end") == ["Th\xe9 vert"]
    assert "Th\xe9 vert".encode("latin-1") in run_in(latin1, project, "list")
