import pytest
from hook_support import told

PRIVATE = "# Salary\n\n## Next Steps\n- Ask for quokka\n\n## Leaving\n**Why:** quokka\n"


def everything_said(project):
    commands = (["status"], ["list"], ["audit"], ["context", "--json"], ["search", "ask"])
    results = [project.run(*command) for command in commands]
    results += [project.run("bury", "A", "--why", "b", "--dry-run")]
    return told(project) + "".join(result.out + result.err for result in results)


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("HANDOFF.md", "notes/a.md"),
        ("STRATA.md", "notes/a.md"),
        ("CLAUDE.md", "notes/a.md"),
        ("DEAD_ENDS.md", "notes/a.md"),
        (".claude/chronicles/graveyard.md", "notes/a.md"),
        (".claude/chronicles/latest.md", "notes/a.md"),
        (".claude/chronicles", "notes"),
        (".claude/rules", "notes"),
        ("docs", "notes"),
        ("HANDOFF.md", "code/webshop/.git/a.md"),
    ],
)
def test_a_committed_link_out_of_the_project_is_not_read(project, link, target):
    for name in ("notes/a.md", "notes/graveyard.md", "notes/HANDOFF.md", "code/webshop/.git/a.md"):
        project.write(project.home / name, PRIVATE)
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    (project.root / link).symlink_to(project.home / target)
    project.git("add", link)
    project.git("commit", "-qm", "Link")

    said = everything_said(project)

    assert "quokka" not in said and "Salary" not in said
    assert "a committed link leads out of the project" in said


def test_nor_is_one_that_another_link_leads_to(project):
    (project.root / "hop").symlink_to(project.write(project.home / "a.md", PRIVATE))
    project.git("add", "hop")
    (project.root / "HANDOFF.md").symlink_to("hop")
    assert "quokka" not in everything_said(project)


def test_the_persons_own_link_and_one_that_stays_inside_are_read(project):
    (project.root / "HANDOFF.md").symlink_to(project.write(project.home / "a.md", PRIVATE))
    project.write("AGENTS.md", "Use tabs\n")
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    project.git("add", "CLAUDE.md")
    assert project.json("status")["next_steps"] == ["Ask for quokka"]
    assert project.titles("rule") == ["CLAUDE.md"]
