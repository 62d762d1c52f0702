import re

from support import Project

GRAVEYARD = ".claude/chronicles/graveyard.md"


def bury(project, text):
    assert project.run("bury", text, "--why", "Too slow", "--yes").code == 0


def test_two_projects_that_closed_on_one_day_each_undo_their_own(project):
    other = Project(project.root.parent / "other")
    project.close(id="first", goal="Tidy the importer", facts=["Rows are UTF-8"])
    other.close(id="second", goal="Speed up search", facts=["The index is rebuilt nightly"])
    assert project.run("undo", "--yes").code == 0
    assert (project.titles("session"), project.titles("fact")) == ([], [])
    assert other.titles("session") == ["second"]
    assert other.titles("fact") == ["The index is rebuilt nightly"]
    assert other.run("undo", "--yes").code == 0
    assert (other.titles("session"), other.titles("journal")) == ([], [])


def test_a_graveyard_that_outlives_the_change_that_made_it_stays_private(project):
    bury(project, "Polling")
    bury(project, "Caching")
    assert project.run("undo", "1", "--yes").code == 0
    assert project.titles("dead-end") == ["Caching"]
    assert (project.root / GRAVEYARD).read_text().startswith("# Graveyard\n")
    assert f"/{GRAVEYARD}\n" in (project.root / ".git/info/exclude").read_text()


def test_entries_are_undone_in_any_order(project):
    for text in ("Polling", "Caching", "Sharding", "Batching"):
        bury(project, text)
    for number in ("2", "3"):
        assert project.run("undo", number, "--yes").code == 0
    assert project.titles("dead-end") == ["Polling", "Batching"]


def test_a_line_added_to_the_entry_itself_stops_the_undo(project):
    bury(project, "Polling")
    path = project.root / GRAVEYARD
    edited = f"{path.read_text()}**Do instead:** Webhooks\n"
    path.write_text(edited)
    assert (project.run("undo", "--yes").code, path.read_text()) == (4, edited)


def test_a_close_is_undone_though_a_fact_was_added_to_its_journal(project):
    project.close(id="first", goal="Tidy the importer", facts=["Rows are UTF-8"])
    for fact in ("CI runs on Linux", "Staging is slow"):
        project.run("remember", fact, "--yes")
    assert project.run("undo", "1", "--yes").code == 0
    left = [(fact["title"], fact["project"]) for fact in project.json("list", "--kind", "fact")]
    assert sorted(left) == [("CI runs on Linux", "webshop"), ("Staging is slow", "webshop")]
    assert project.titles("session") == []


def curate(project, *words):
    result = project.run("note", *words, "--yes")
    assert result.code == 0, result.err


def tagged_note(project):
    project.write(project.vault / "tests.md", "---\ntags: ci\n---\n\n# Tests\n\nRun make.\n")
    curate(project, "tag", "Tests", "make")


def test_a_refusal_names_the_whole_chain_in_an_order_that_works(project):
    tagged_note(project)
    curate(project, "rename", "Tests", "Checks")
    bury(project, "Polling")
    curate(project, "tag", "Checks", "slow")

    refused = project.run("undo", "1", "--yes")

    assert refused.code == 4 and "tests.md: it was renamed to checks.md;" in refused.err
    assert re.findall(r"change (\d+)", refused.err) == ["4", "2"]
    assert [project.run("undo", number, "--yes").code for number in "421"] == [0, 0, 0]


def test_no_chain_is_named_where_it_would_not_help(project):
    tagged_note(project)
    curate(project, "rename", "Tests", "Checks")
    project.write(project.vault / "checks.md", "# Checks\n\nRewritten by hand.\n")
    refused = project.run("undo", "1", "--yes")
    assert refused.code == 4 and "First undo" not in refused.err


def test_a_refusal_says_where_the_file_was_moved(project):
    tagged_note(project)
    curate(project, "forget", "Tests")
    (archived,) = project.vault.rglob("tests.md")
    told = f"it was moved to ~/{archived.parent.relative_to(project.home)}; nothing was undone"
    assert f"{told}. First undo change 2 " in project.run("undo", "1", "--yes").err
