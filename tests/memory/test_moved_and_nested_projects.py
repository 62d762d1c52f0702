import shutil

import pytest
from hook_support import bury, fire, told
from support import Project, days_ago

NOTE = {"title": "Round per line", "category": "decision", "body": "The invoices do."}


def renamed(project, name):
    return Project(project.root.rename(project.root.with_name(name)), git=False)


@pytest.fixture
def lived_in(project):
    project.transcript("closed", days_ago(2)).prompt("Fix the rounding").reply("Fixed.")
    project.close(goal="Rounding", sessions=["closed"], facts=["Port 8443"], notes=[NOTE])
    project.transcript("open", days_ago(1)).prompt("Add a coupon field").reply("Added.")
    return project


@pytest.mark.parametrize("is_from_first_release", [False, True])
def test_a_renamed_project_keeps_its_memory_sessions_and_history(lived_in, is_from_first_release):
    if is_from_first_release:
        shutil.rmtree(lived_in.all_state / "whereabouts")
    store = renamed(renamed(lived_in, "between"), "store")

    assert store.titles("note") == ["Round per line"] and store.titles("fact") == ["Port 8443"]
    assert [each["id"] for each in store.json("status")["unclosed"]] == ["open"]
    assert store.run("undo", "--yes").code == 0
    assert not store.handoff.exists() and not lived_in.root.exists()
    assert len(store.json("status")["unclosed"]) + store.json("status")["older_unclosed"] == 2


def test_it_is_followed_through_several_names_and_by_the_hooks(lived_in):
    between = renamed(lived_in, "between")
    between.run("remember", "Said in between", "--yes")
    brief = told(renamed(between, "store"))
    assert "Said in between" in brief and "Round per line" in brief


def test_claudes_notes_under_the_old_name_are_offered(lived_in):
    lived_in.write(lived_in.auto_memory / "a.md", "A note\n")
    (finding,) = renamed(lived_in, "store").json("audit", "--check", "stranded")
    assert "where this project was before" in finding["message"]


def test_neither_a_copy_nor_a_stranger_takes_a_projects_memory(lived_in):
    copy = Project(shutil.copytree(lived_in.root, lived_in.root.with_name("copy")), git=False)
    assert copy.titles("note") == []
    shutil.rmtree(lived_in.root)
    assert Project(lived_in.root.with_name("other")).titles("note") == []


def test_a_submodule_shows_its_parents_memory_and_leaves_its_steps_alone(project):
    lib = Project(project.root.with_name("lib"))
    (project.root / ".git/modules").mkdir()
    project.git("clone", "-q", "--separate-git-dir=.git/modules/lib", lib.root, "vendor/lib")
    project.write(".gitmodules", '[submodule "lib"]\n\tpath = vendor/lib\n\turl = ../lib\n')
    bury(project, "npm install")
    project.close(goal="Rounding", next_steps=["Backfill"], notes=[NOTE])
    project.write(project.auto_memory / "ports.md", "# Ports\n\nStaging is on 8443.\n")
    inner = Project(project.root / "vendor/lib", git=False)

    assert set(inner.titles("note")) == {"Round per line", "Ports"}
    assert [hit["title"] for hit in inner.json("search", "staging")] == ["Ports"]
    assert "Using npm" in told(inner) and "Backfill" in told(inner)
    assert fire(inner, "PreToolUse", tool_name="Bash", tool_input={"command": "npm install"})
    inner.close(goal="Library work", next_steps=["Tag it"])
    status = inner.json("status")
    assert (status["next_steps"], status["parent"]["next_steps"]) == (["Tag it"], ["Backfill"])
    assert inner.run("audit").code == 0


def test_a_repository_that_merely_lies_inside_another_inherits_nothing(project):
    bury(project)
    assert Project(project.root / "scratch").titles("dead-end") == []
