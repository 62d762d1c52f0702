"""How far an undo and a purge reach: into other projects, worktrees and open apps."""

from support import Project, days_ago, files_under

from strata_tui.close import saved, steps
from strata_tui.close.choices import Request
from strata_tui.writing.writer import commit


def files_with(project, word):
    return [path for path, data in files_under(project.home).items() if word.encode() in data]


def take_out(project, word):
    for path in project.memory_files():
        if path.suffix == ".md":
            path.write_text(path.read_text().replace(word, "xxx"))


def test_an_undo_names_the_change_in_another_project_that_is_in_its_way(project):
    api = Project(project.root.with_name("api"))
    project.close(id="mine", goal="Mine")
    for name in "abc":
        api.close(id=name, goal=f"Goal {name}")
    refused = project.run("undo", "--yes")
    assert refused.code == 4 and "change 3 in the project api (Close c)" in refused.err
    while project.run("undo", "--yes").code:
        assert api.run("undo", "--yes").code == 0
    assert project.titles("session") == []


def test_an_undo_leaves_another_worktrees_handoff_hidden_from_git(project):
    side = project.worktree("side")
    project.close(id="main", goal="Main")
    side.close(id="side", goal="Side")
    assert project.run("undo", "1", "--yes").code == 0
    assert not project.handoff.exists() and side.handoff.exists()
    assert side.git("status", "--porcelain") == ""


def test_a_purge_reaches_the_history_and_the_index_of_other_projects(project):
    api, docs = (Project(project.root.with_name(name)) for name in ("api", "docs"))
    docs.run("bury", "Sphinx", "--why", "Slow", "--yes")
    project.transcript("older", days_ago(3)).prompt("Fix the importer").reply("Fixed.")
    project.close(goal="Buy quokkacorp", facts=["We buy quokkacorp"])
    project.run("close", "--session", "older", "--next", "Call quokkacorp", "--yes")
    project.write(project.auto_memory / "a.md", "The target is quokkacorp.\n")
    api.close(goal="Other work")
    assert len(api.json("search", "quokkacorp", "--all")) > 2

    take_out(project, "quokkacorp")
    project.run("history", "--purge", "--yes")

    assert files_with(project, "quokkacorp") == []
    assert project.json("status")["next_steps"] == ["Call xxx"]
    assert docs.run("undo", "--yes").code == 0 and not docs.graveyard.exists()


def test_a_purge_leaves_other_projects_their_undo_if_nothing_was_taken_out(project):
    api = Project(project.root.with_name("api"))
    project.close(id="mine", goal="Mine")
    api.close(id="theirs", goal="Theirs")
    project.run("history", "--purge", "--yes")
    assert api.run("undo", "--yes").code == 0 and api.titles("session") == []


def test_two_open_apps_keep_a_draft_each(project):
    def opened():
        return steps.begin(project.loader(), Request(resumes=True))

    one, other = opened(), opened()
    for _ in range(2):
        for close, text in ((one, "From one"), (other, "From the other")):
            close.set_intentions([text])
            saved.save(close)

    for text in ("From one", "From the other"):
        close = opened()
        assert [entry.text for entry in close.intentions] == [text]
        commit(close.loader.workspace, steps.review(close).proposal)
    assert not project.json("status")["saved_draft"]
