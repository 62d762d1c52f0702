UNQUOTED = (
    "---\ndescription: Rule: how we deploy\n---\n\nDeploys go from main, and only from main.\n"
)


def notes(project):
    project.write(project.auto_memory / "MEMORY.md", "- [A](seen.md)\n- [B](unseen.md)\n")
    project.write(project.auto_memory / "seen.md", UNQUOTED)
    project.write(project.auto_memory / "unseen.md", UNQUOTED.replace("main", "release"))
    project.run("inbox", "resolve", "seen.md", "--yes")


def waiting(project):
    return [entry["path"].rpartition("/")[2] for entry in project.json("inbox")]


def test_a_fix_to_a_reviewed_note_is_no_news_and_an_unreviewed_note_still_waits(project):
    notes(project)
    project.run("audit", "--fix", "--yes")
    assert '"Rule: how we deploy"' in (project.auto_memory / "seen.md").read_text()
    assert waiting(project) == ["unseen.md"]


def test_undoing_the_fix_is_no_news_either(project):
    notes(project)
    project.run("audit", "--fix", "--yes")
    project.run("undo", "--yes")
    assert (project.auto_memory / "seen.md").read_text() == UNQUOTED
    assert waiting(project) == ["unseen.md"]
