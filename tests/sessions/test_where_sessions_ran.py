"""Sessions whose folder was removed, or is spelled in another way."""

import os
import shutil

import pytest
from hook_support import end
from support import Project

from strata_tui.transcripts.claude import worktrees

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"


def work(place, name="s", memory=None):
    transcript = place.transcript(name).prompt("Fix the importer for large files")
    if memory:
        told = ["You are an agent.", f"You have a memory at `{memory}/`."]
        transcript.raw(attachment={"type": "prompt_snapshot", "systemPrompt": told})
    return transcript.edit("importer.py").reply("Done.")


def due(project):
    return sorted(each["id"] for each in project.json("status")["unclosed"])


def files(project):
    return project.json("close", "--dry-run")["draft"]["files"]


@pytest.mark.parametrize("name", ["feature", "webshop-feature", "webshop/.claude/worktrees/a"])
def test_a_removed_worktrees_session_is_the_main_checkouts(project, name):
    root = project.root.parent / name
    project.git("worktree", "add", "-q", "--detach", root)
    work(Project(root, git=False), memory=project.auto_memory)
    project.git("worktree", "remove", root)

    assert (due(project), files(project)) == (["s"], ["importer.py"])
    project.run("close", "--yes")
    assert due(project) == []


def test_another_projects_are_not_claimed_even_at_the_same_path(project, home):
    other = Project(home / "other")
    for owner, name in ((project, "ours"), (other, "theirs")):
        owner.git("worktree", "add", "-q", "--detach", home / "tree")
        tree = Project(home / "tree", git=False)
        work(tree, name, owner.auto_memory).prompt(f"Read {project.auto_memory}/a.md")
        work(tree, f"{name}-untold")
        owner.git("worktree", "remove", tree.root)

    assert (due(project), due(other)) == (["ours"], ["theirs"])


def test_one_that_names_no_memory_is_known_from_an_earlier_run(project):
    tree = project.worktree("feature")
    work(tree)
    assert due(project) == []
    project.git("worktree", "remove", tree.root)
    assert due(project) == ["s"]


def test_a_worktree_that_git_still_lists_and_a_capture_count_too(project):
    tree = project.worktree("feature")
    work(tree, "kept")
    end(tree, captured := work(tree, "captured"))
    captured.path.unlink()
    shutil.rmtree(tree.root)
    assert due(project) == ["captured", "kept"]


def test_another_projects_folder_is_read_once(project, home, monkeypatch):
    os.utime(work(Project(home / "other")).path.parent, (1e9, 1e9))
    read = []
    monkeypatch.setattr(worktrees, "_uses_memory_of", lambda _, path: read.append(path.stem))
    assert (due(project), due(project), read) == ([], [], ["s"])


@pytest.mark.parametrize(("ours", "theirs"), [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)])
@pytest.mark.parametrize("below", ["", "src"])
def test_both_spellings_of_a_folder_are_one(home, ours, theirs, below):
    project = Project(home / ours)
    if not (home / theirs).exists():
        (home / theirs).symlink_to(project.root)
    work(Project(home / theirs / below, git=False))
    assert (due(project), files(project)) == (["s"], [os.path.join(below, "importer.py")])


def test_two_folders_that_differ_only_so_are_two_projects(home):
    project = Project(home / COMPOSED)
    if (home / DECOMPOSED).exists():
        pytest.skip("this file system cannot hold both")
    work(Project(home / DECOMPOSED))
    assert due(project) == []
