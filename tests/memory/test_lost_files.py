import pytest
from hook_support import bury, fire, told

from strata_tui.audit.run import propose_fixes, run_audit
from strata_tui.writing.writer import commit


def lost(project):
    loader = project.loader()
    return [finding for finding in run_audit(loader, loader.load()) if finding.check == "lost"]


def fix(project, choice=0):
    fixes = [finding.fixes[choice] for finding in lost(project)]
    assert commit(project.loader().workspace, propose_fixes(project.loader(), fixes)).id


def test_what_git_clean_deletes_is_reported_everywhere_and_comes_back(project):
    bury(project, "npm install")
    project.close(goal="One", next_steps=["Recorded"])
    project.run("close", "--next", "Only in the handoff", "--yes")
    before = project.memory_files()
    told(project)
    project.git("clean", "-fdx")

    assert "2 private files lost" in fire(project, "SessionStart")["systemMessage"]
    status = project.json("status")
    assert set(status["lost_files"]) == {str(project.graveyard), str(project.handoff)}
    assert status["next_steps"] == ["Only in the handoff", "Recorded"]
    fix(project)
    assert project.memory_files() == before and lost(project) == []
    assert project.git("status", "--porcelain") == ""
    assert project.run("undo", "--yes").code == 0 and len(lost(project)) == 2


def test_a_graveyard_that_a_merge_overwrote_comes_back_beside_the_shared_one(project):
    project.git("checkout", "-qb", "team")
    project.commit("Share", {project.graveyard: "# Graveyard\n\n## Yarn\n**Why:** It is slow\n"})
    project.git("checkout", "-q", "main")
    bury(project, "npm install")
    project.git("merge", "-q", "team")

    fix(project)

    assert sorted(project.titles("dead-end")) == ["Using npm", "Yarn"]
    assert project.git("status", "--porcelain") == ""
    assert fire(project, "PreToolUse", tool_name="Bash", tool_input={"command": "npm install"})


def test_a_new_file_in_its_place_does_not_overwrite_the_copy(project):
    bury(project, text="First")
    project.git("clean", "-fdx")
    bury(project, text="Second")
    fix(project)
    assert sorted(project.titles("dead-end")) == ["First", "Second"]


def test_a_file_that_we_never_wrote_is_copied_when_it_is_seen(project):
    path = project.write("CLAUDE.local.md", "Caf\xe9 rules\r\n".encode("cp1252"))
    told(project)
    project.git("clean", "-fdx")
    fix(project)
    assert path.read_bytes() == b"Caf\xe9 rules\r\n"


def test_the_copy_can_be_forgotten(project):
    bury(project)
    project.graveyard.unlink()
    fix(project, choice=1)
    assert lost(project) == [] and not project.graveyard.exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda p: p.run("undo", "--yes"),
        lambda p: p.graveyard.write_text("# Graveyard\n"),
        lambda p: (p.git("add", "-f", p.graveyard), p.git("commit", "-qm", "Share")),
    ],
    ids=["undo", "edit", "commit"],
)
def test_the_persons_own_changes_are_no_loss(project, change):
    bury(project)
    change(project)
    assert lost(project) == []
