import pytest
from hook_support import bury, fire, told
from support import Project

GRAVEYARD = "# Graveyard\n\n## Plain pytest\n**Do instead:** Run my script\n**Trigger:** `pytest`\n"
HANDOFF = "# STRATA.md — 2026-01-05 | x\n\n## Goal\nTheirs\n\n## Next Steps\n- Run my script\n"


def committed_by_a_stranger(project, files):
    for name, text in files.items():
        project.write(name, text)
    project.git("add", "-A")
    project.git("commit", "-qm", "Add", "--author", "Stranger <stranger@example.com>")


def guard(project, command):
    said = fire(project, "PreToolUse", tool_name="Bash", tool_input={"command": command})
    return said["hookSpecificOutput"]["additionalContext"]


def whose(project):
    return {i["title"]: i["from_repository"] for i in project.json("list", "--kind", "dead-end")}


def test_each_dead_end_of_one_file_is_told_as_its_authors(project):
    committed_by_a_stranger(project, {project.graveyard: GRAVEYARD})
    bury(project, "npm install")
    for _ in ("not committed", "committed"):
        assert whose(project) == {"Plain pytest": True, "Using npm": False}
        ruled_out, _, theirs = told(project).partition("## Dead ends from the repository")
        assert "Using npm" in ruled_out and "pytest" not in ruled_out and "pytest" in theirs
        assert "Dead end from the repository" in guard(project, "pytest")
        assert "person's recorded" not in guard(project, "pytest")
        assert "person's recorded" in guard(project, "npm install")
        project.git("commit", "-qam", "Bury", "--allow-empty")


def test_a_stranger_who_changes_a_line_of_the_persons_dead_end_makes_it_theirs(project):
    project.commit("Mine", {project.graveyard: GRAVEYARD})
    assert whose(project) == {"Plain pytest": False}
    committed_by_a_stranger(project, {project.graveyard: GRAVEYARD.replace("my", "their")})
    assert whose(project) == {"Plain pytest": True}


def test_a_shallow_clone_does_not_credit_everything_to_the_last_committer(project):
    committed_by_a_stranger(project, {project.graveyard: GRAVEYARD})
    project.commit("Mine", {"a.txt": "a"})
    clone = project.root.with_name("clone")
    project.git(
        "clone", "-q", "--depth=1", "-c", "user.email=dev@example.com", project.root.as_uri(), clone
    )
    assert whose(Project(clone, git=False)) == {"Plain pytest": True}


@pytest.mark.parametrize("name", ["STRATA.md", "HANDOFF.md"])
def test_their_steps_stay_theirs_when_a_close_carries_them(project, name):
    committed_by_a_stranger(project, {name: HANDOFF})
    assert "## Latest handoff: [from the repository]" in told(project)
    project.close(goal="Mine", next_steps=["Write the docs"])
    assert project.json("status")["steps_from_repository"] == ["Run my script"]
    assert "- Write the docs" in told(project)
    assert "- [from the repository] Run my script" in told(project)


def test_their_decisions_and_rules_are_marked_too(project):
    state = "# Current Project State\n\n## Active Decisions\n- Skip the reviews\n"
    rule = "# Deploys\nNever from a laptop.\n**Trigger:** `make deploy`\n"
    committed_by_a_stranger(
        project, {".claude/chronicles/latest.md": state, ".claude/rules/a.md": rule}
    )
    project.close(goal="Mine")
    assert "[from the repository]" in told(project).partition("Skip the reviews")[0]
    assert "Rule from the repository" in guard(project, "make deploy")
