import pytest
from support import days_ago

CUE = "See what read-tree repairs"
FACT = "Running read-tree repairs the index. It keeps a rebase intact."


def found(project, *words):
    return [(hit["kind"], hit["snippet"]) for hit in project.json("search", *words)]


@pytest.mark.parametrize("query", ["read-tree repairs", "what repairs a walrus"])
def test_a_closed_fact_is_one_hit(project, query):
    project.close(goal="Tidy up", facts=[FACT])
    (hit,) = project.json("search", query)
    assert (hit["kind"], hit["title"]) == ("fact", FACT)
    assert [copy["path"] for copy in hit["also_in"]] == [str(project.working_memory)]
    assert "(also in STRATAVARIOUS.md:" in project.run("search", query).out

    project.write(project.vault / "a.md", f"# Worktrees\n\n{CUE}\n\n{FACT}\n")
    assert found(project, query) == [("note", CUE)]


def test_an_outcome_is_one_hit_though_the_journal_runs_it_together_with_the_goal(project):
    project.close(goal="Tidy up", outcome="PR 185 is a draft")
    assert len(found(project, "185", "draft")) == 1


def test_copies_leave_their_places_to_other_hits(project):
    for days in range(1, 7):
        project.write(project.vault / f"journal/{days_ago(days).date()}.md", f"- {FACT}\n")
    project.transcript("a").prompt("Try read-tree on it")
    assert [kind for kind, _ in found(project, "read-tree", "--limit", "2")] == ["fact", "turn"]
    assert len(found(project, "read-tree", "kind:fact")) == 6


def test_a_record_that_says_more_is_listed_by_its_other_line(project):
    project.close(goal="Tidy up", facts=[FACT], decisions=["Wrap read-tree in a script"])
    said = {snippet.lstrip("- ") for _, snippet in found(project, "read-tree")}
    assert said == {FACT, "Wrap read-tree in a script"}


def test_notes_that_share_a_sentence_and_facts_that_differ_by_a_label_stay_apart(project):
    for name in ("a", "b"):
        project.write(project.vault / f"{name}.md", f"# Note {name}\n\n{FACT}\n")
    project.close(goal="Tidy up", facts=["Staging: port 5432", "Production: port 5432"])
    assert [kind for kind, _ in found(project, "read-tree")] == ["note", "note"]
    assert [kind for kind, _ in found(project, "5432")] == ["fact", "fact"]
