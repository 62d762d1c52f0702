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
