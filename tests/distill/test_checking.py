import pytest
from client_support import proved
from support import days_ago

from strata_tui.close import steps
from strata_tui.close.choices import Request
from strata_tui.close.distilling import JUDGED, add_judged_patterns
from strata_tui.distill.skills import propose_skill_patch
from strata_tui.errors import ConflictError
from strata_tui.model.draft import Part
from strata_tui.writing.writer import commit

STREAMS = "It streams the rows now"


def written(project, client, **answer):
    """The Close as the wizard would find it, once Claude has given this answer."""
    client.answers(**answer)
    assert project.run("close", "--distill", "--dry-run").code == 0
    close = steps.begin(project.loader(), Request())
    return close, steps.gather(close)


@pytest.mark.parametrize(
    ("quote", "turn", "found_in", "doubt"),
    [
        (STREAMS, 1, 1, ""),
        ("it streams the rows now - csv.reader does it", 1, 1, ""),
        ("“It streams the rows … does it.”", 1, 1, ""),
        ("deploy it to staging", 40, 2, ""),
        ("Deployed.", 2, 2, ""),
        ("does it … It streams the rows", 1, 0, "its quote is not in the session"),
        ("It streams the columns now", 1, 0, "its quote is not in the session"),
        ("large files It streams", 1, 0, "its quote is not in the session"),
        ("the", 1, 0, "its quote is too short to prove it"),
        ("", 1, 0, "it gives no quote"),
        (7, 1, 0, "it gives no quote"),
    ],
)
def test_an_item_is_ticked_only_if_its_quote_is_there(
    project, client, session, quote, turn, found_in, doubt
):
    close, _ = written(project, client, facts=[proved("A fact", quote, turn=turn)])

    (fact,) = close.draft.of(Part.FACTS)
    assert (fact.ticked, fact.turn, fact.doubt) == (not doubt, found_in, doubt)
    assert bool(close.draft.of(Part.NOTES)) == (not doubt)


def test_a_preference_must_quote_the_person_and_stays_in_its_project(project, client, session):
    preferences = [
        proved("Stream everything", STREAMS, scope="everywhere"),
        proved("Never deploy by hand", "and never by hand"),
        proved("Try staging first", "deploy it to staging", scope="everywhere"),
    ]
    client.answers(preferences=preferences)

    result = project.run("close", "--distill", "--yes")

    assert "Stream everything: its quote is not your words; left out" in result.err
    assert project.titles("note") == ["Never deploy by hand"]
    profile = (project.store / "profile.md").read_text()
    assert "Try staging first" in profile and "by hand" not in profile


def test_a_bad_item_costs_only_itself(project, client, session):
    decisions = [7, None, {"why": "x"}, proved("Stream", STREAMS, why=["Size", 3], odd={})]
    close, _ = written(project, client, decisions=decisions, errors="?", novel=1, ended_steps=[[]])

    assert close.draft.sentences(Part.DECISIONS) == ["Stream — Size"]
    assert close.draft.sentences(Part.GOAL) == ["Fix the importer for large files"]


def test_cues_and_the_source_are_stored_with_each_lasting_item(project, client, session):
    client.answers(
        id="Stream Rows",
        errors=[proved("It ran out of memory", STREAMS, title="Big files", cues=["MemoryError"])],
        debt=[proved("No progress bar", STREAMS, cues=["progress"])],
        dead_ends=[proved("Deploying by hand", "and never by hand", why="Drift", cues=["scp"])],
    )

    assert project.json("close", "--distill", "--yes")["draft"]["id"] == "stream-rows"

    items = [i for kind in ("note", "dead-end") for i in project.json("list", "--kind", kind)]
    assert {i["title"]: (i["cues"], i["origin_session"], i["origin_turn"]) for i in items} == {
        "Big files": (["MemoryError"], "one", 1),
        "No progress bar": (["progress"], "one", 1),
        "Deploying by hand": (["scp"], "one", 2),
    }


def test_steps_end_only_on_proof(project, client):
    project.close(id="a", goal="A", next_steps=["Stream rows", "Try XML", "Add docs", "Tag it"])
    project.transcript("one", days_ago(0, hour=0)).prompt("Forget about the XML idea").reply(
        STREAMS
    )
    ended = [
        {"step": "O1", "how": "finished", "quote": STREAMS},
        {"step": "O2", "how": "cancelled", "quote": "Forget about the XML"},
        {"step": "O3", "how": "finished", "quote": "The docs are written"},
        {"step": "O9", "how": "finished", "quote": STREAMS},
    ]
    client.answers(ended_steps=ended)

    project.run("close", "--distill", "--yes")

    assert project.json("status")["next_steps"] == ["Add docs", "Tag it"]
    assert "Done: Stream rows" in project.working_memory.read_text()


def test_an_old_session_is_not_shown_steps_that_were_set_after_it(project, client, session):
    project.close(id="a", goal="A", next_steps=["Deploy it again"])
    written(project, client, goal="x")
    assert "Deploy it again" not in client.sent[0]


def old_note(project, days):
    header = f"title: Deploy with scp\ncategory: decision\ndate: {days_ago(days).date()}"
    text = f"---\n{header}\nprojects: [{project.root.name}]\ntags: [a]\n---\n# Deploy with scp\n"
    return project.write(project.vault / "decisions/deploy-with-scp.md", text)


def test_an_item_replaces_the_note_that_it_names(project, client, session):
    note = old_note(project, 9)
    client.answers(decisions=[proved("Use the pipeline", "never by hand", supersedes="N1")])

    project.run("close", "--distill", "--yes")

    assert "superseded" in note.read_text()


def test_it_never_replaces_a_newer_note(project, client, session):
    old_note(project, 0)
    close, _ = written(project, client, decisions=[proved("Pipeline", STREAMS, supersedes="N1")])

    (decision,) = close.draft.of(Part.DECISIONS)
    assert (decision.ticked, decision.detail("supersedes")) == (False, "")
    assert decision.doubt == "it contradicts the newer note “Deploy with scp”"


def test_a_judged_pattern_needs_three_real_dates(project, client, session):
    for day, fact in enumerate(["Keep diffs small", "Split that PR", "One change a commit"], 5):
        header = (
            f"name: n{day}\ndescription: {fact}\ntype: feedback\nmodified: {days_ago(day).date()}"
        )
        project.write(project.auto_memory / f"{day}.md", f"---\n{header}\n---\n")
    patterns = [
        {"text": "Ship small changes", "lines": ["L1", "L2", "L3"]},
        {"text": "Thin", "lines": ["L1", "L2", "L9"]},
    ]
    close, _ = written(project, client, patterns=patterns)

    add_judged_patterns(close)
    add_judged_patterns(close)

    (promotion,) = close.promotions
    assert (promotion.entry.text, promotion.entry.source) == ("Ship small changes", JUDGED)


def test_a_skill_patch_changes_one_section(project, client, session):
    text = "---\nname: deploy\n---\n# Deploy\n\n## Steps\n\n1. Push\n\n## Undo\n\nRevert.\n"
    skill = project.write(".claude/skills/deploy/SKILL.md", text)
    patch = {"skill": "S1", "section": "## Steps", "body": "1. Migrate\n2. Push", "why": "Failed"}
    close, (distilled,) = written(project, client, skill_patch=patch)

    proposal = propose_skill_patch(close.loader, distilled.answers[0].skill_patch)
    commit(close.loader.workspace, proposal)

    assert skill.read_text() == text.replace("1. Push", "1. Migrate\n2. Push")
    with pytest.raises(ConflictError, match="has changed since"):
        proposal.plan()
