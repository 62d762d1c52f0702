import json

import pytest
from support import made_up_token

from strata_tui.model.draft import Part
from strata_tui.sessions.draft_queue import listening


def hand_in(project, *flags, **draft):
    return project.run("draft", "-", *flags, stdin=json.dumps(draft))


def waiting(project):
    return [each["goal"] for each in project.json("status")["waiting_drafts"]]


def test_drafts_queue_one_for_each_session_and_change_no_memory(project):
    before = project.memory_files()
    for session, goal in (("a", "First try"), ("b", "Other work"), ("a", "Second try")):
        assert hand_in(project, sessions=[session], goal=goal).code == 0

    assert waiting(project) == ["Other work", "Second try"]
    assert project.memory_files() == before
    assert waiting(project.worktree("side")) == []


def test_a_close_takes_only_its_draft_and_sessions_and_an_undo_puts_them_back(project):
    for name in ("aaa", "bbb"):
        project.transcript(name).prompt(f"Fix the {name} importer").reply("Done.")
        hand_in(project, sessions=[name], goal=f"Goal {name}")

    assert project.json("close", "--yes", "--session", "bb")["draft"]["goal"] == "Goal bbb"

    assert waiting(project) == ["Goal aaa"]
    assert [each["id"] for each in project.json("status")["unclosed"]] == ["aaa"]
    project.run("undo", "--yes")
    assert waiting(project) == ["Goal aaa", "Goal bbb"]


def test_drafts_without_a_session_are_closed_oldest_first(project):
    hand_in(project, goal="One")
    hand_in(project, goal="Two")

    assert project.json("close", "--yes")["draft"]["goal"] == "One"
    assert waiting(project) == ["Two"]


def test_the_agent_learns_whether_an_app_is_open(project):
    with listening(project.loader().workspace):
        assert "press c" in hand_in(project, goal="A goal").out
    assert "No app is open" in hand_in(project, goal="A goal").out


@pytest.mark.parametrize(
    ("draft", "cause"), [({}, "nothing to remember"), ({"gaol": "x"}, "did you mean goal")]
)
def test_a_bad_draft_is_refused(project, draft, cause):
    result = hand_in(project, **draft)

    assert result.code == 2
    assert cause in result.err
    assert waiting(project) == []


def test_a_secret_is_reported_and_blocks_the_close(project):
    result = hand_in(project, goal="A goal", facts=[f"The key is {made_up_token()}"])

    assert "the scan will stop at secret" in result.err
    assert project.run("close", "--yes").code == 3
    assert waiting(project) == ["A goal"]


def test_read_only_queues_nothing(project):
    assert hand_in(project, "--read-only", goal="A goal").code == 4
    assert waiting(project) == []


def test_the_schema_names_every_part(project):
    schema = project.run("draft", "--schema").json

    assert set(schema["properties"]) == {"id", "sessions", *Part}
