from strata_tui.model.draft import Entry, Part
from strata_tui.sessions.suggestions import suggest


def test_the_command_counts_the_proposals_that_wait(project):
    assert project.run("inbox").out == "Nothing to review.\n"
    for fact in ("Rows are UTF-8", "CI runs on Linux"):
        suggest(project.loader().workspace, Entry(Part.FACTS, fact))
    assert project.run("inbox").out == "2 proposals to review, in the app or at the next close\n"
    assert project.json("inbox") == []
