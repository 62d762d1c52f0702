"""A project is the same one however its folder is spelled, and whatever holds its refs."""

import os
import subprocess

import pytest
from hook_support import bury, fire
from support import Project

from strata_tui.claude.paths import folder_name
from strata_tui.host.workspace import open_workspace

COMPOSED, DECOMPOSED = "caf\xe9", "cafe\u0301"
either_way = pytest.mark.parametrize(
    ("stored", "other"), [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)], ids=["NFC", "NFD"]
)


def test_a_reftable_repository_shows_its_branch(home):
    project = Project(home / "shop", git=False)
    try:
        project.git("init", "--ref-format=reftable", "-b", "main")
    except subprocess.CalledProcessError:
        pytest.skip("reftable needs git 2.45")

    def branch(of):
        return of.json("status")["project"]["branch"]

    assert branch(project) == "main"
    project.git(
        "-c",
        "user.name=Dev",
        "-c",
        "user.email=d@example.com",
        "commit",
        "--allow-empty",
        "-m",
        "a",
    )
    assert branch(project.worktree("feature")) == "feature"
    project.git("checkout", "--detach")
    assert branch(project) == project.git("rev-parse", "HEAD")[:7]


def test_a_reftable_that_git_cannot_read_has_no_branch(project):
    project.git("config", "core.repositoryformatversion", "99")
    project.write(".git/HEAD", "ref: refs/heads/.invalid\n")

    assert open_workspace(project.root).project.branch == ""


@either_way
def test_either_form_opens_the_same_project(home, stored, other):
    Project(home / stored / "shop")

    assert (
        open_workspace(home / other / "shop").project
        == open_workspace(home / stored / "shop").project
    )


@either_way
def test_a_project_owns_what_is_marked_in_the_other_form(home, stored, other):
    workspace = open_workspace(Project(home / stored).root)

    assert workspace.owns(other, "")
    assert workspace.owns("an old name", f"~/{other}")
    assert workspace.owns(other.upper(), f"/another/machine/{other}")
    assert not workspace.owns("cafe", "")
    assert not workspace.owns("other", f"~/{other}\0/\ud800/" + "\xe9/" * 5000)


@either_way
def test_auto_memory_is_found_under_the_other_form(home, stored, other):
    project = Project(home / stored)
    folder = project.claude / "projects" / folder_name(home / other) / "memory"
    folder.mkdir(parents=True)

    assert project.auto_memory == folder


@either_way
def test_two_folders_that_differ_only_in_form_stay_apart(home, stored, other):
    project = Project(home / stored)
    if os.path.exists(home / other):
        pytest.skip("this file system has one folder for both forms")
    neighbour = Project(home / other)
    neighbour.auto_memory.mkdir(parents=True)

    assert project.auto_memory != neighbour.auto_memory
    assert not open_workspace(project.root).owns(other, str(neighbour.root))


@either_way
def test_the_guard_knows_a_file_under_the_other_form(home, stored, other):
    project = Project(home / stored)
    bury(project, "src/legacy/**")
    edit = {"file_path": str(home / other / "src/legacy/a.py"), "content": "x"}

    answer = fire(project, "PreToolUse", cwd=str(home / other), tool_name="Write", tool_input=edit)

    assert answer["hookSpecificOutput"]["permissionDecision"] == "ask"
