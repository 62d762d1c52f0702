"""A conversation that goes on in copies of its file is one session. A fork is two."""

import json
from datetime import timedelta

import pytest
from hook_support import end, told

ASKED = "Stop coupons from stacking with sale prices"


def original(project):
    return project.transcript("a").prompt(ASKED).edit("a.py").reply("Coupons no longer stack.")


def records(transcript):
    return [json.loads(line) for line in transcript.path.read_text().splitlines()]


def copied(project, old, name, form="whole"):
    new, rows = project.transcript(name, old.now + timedelta(minutes=5)), records(old)
    if form == "renumbered":
        rows = [
            row | {"uuid": name + row["uuid"], "forkedFrom": {"messageUuid": row["uuid"]}}
            for row in rows
        ]
    elif form != "whole":
        boundary = {"type": "system", "uuid": f"{name}-c", "logicalParentUuid": rows[-1]["uuid"]}
        if form == "from a compaction":
            old.raw(**boundary).record("user", "What happened", isCompactSummary=True).reply("On.")
        rows = [boundary, *records(old)[len(rows) + 1 :]]
    for row in rows:
        new.raw(**row | {"sessionId": name})
    # The builder's first record has no parent, which would read as a rewind to the start.
    new._count = 1
    return new


def goes_on(transcript):
    return transcript.prompt("Go on with the next part").edit(f"{transcript.id}.py").reply("Done.")


def unclosed(project):
    return [each["id"] for each in project.json("status")["unclosed"]]


def draft(project, *flags):
    return project.json("close", "--dry-run", *flags)["draft"]


FORMS = pytest.mark.parametrize("form", ["whole", "renumbered", "from a compaction", "new file"])


@FORMS
def test_copies_are_listed_told_and_closed_as_one(project, form):
    second = goes_on(copied(project, original(project), "b", form))
    goes_on(copied(project, second, "c", form))

    assert [(u["id"], u["goal"]) for u in project.json("status")["unclosed"]] == [("c", ASKED)]
    assert told(project).count("Session of") == 1
    assert (draft(project)["goal"], draft(project)["files"]) == (ASKED, ["a.py", "b.py", "c.py"])
    project.run("close", "--yes")
    assert unclosed(project) == []
    project.run("undo", "--yes")
    assert unclosed(project) == ["c"]


@FORMS
def test_a_fork_that_diverged_is_two_sessions(project, form):
    first = original(project)
    goes_on(copied(project, first, "b", form))
    goes_on(first).edit("only_a.py")

    assert sorted(unclosed(project)) == ["a", "b"]
    project.run("close", "--yes", "--session", "a")
    assert draft(project, "--session", "b")["files"] == ["b.py"]


def test_two_forks_of_one_original_are_two_sessions(project):
    first = original(project)
    for name in "bc":
        goes_on(copied(project, first, name))
    assert sorted(unclosed(project)) == ["b", "c"]


def test_an_original_that_was_only_left_afterwards_did_not_go_on(project):
    first = original(project)
    goes_on(copied(project, first, "b"))
    first.now += timedelta(hours=1)
    first.leave()
    assert unclosed(project) == ["b"]


@FORMS
def test_an_original_that_goes_on_after_the_close_brings_only_its_news(project, form):
    first = original(project)
    goes_on(copied(project, first, "b", form))
    project.run("close", "--yes")
    first.prompt("Now the gift cards as well").edit("gift.py")
    assert (unclosed(project), draft(project, "--session", "a")["files"]) == (["a"], ["gift.py"])


def test_a_copy_with_nothing_new_is_no_session_before_or_after_a_close(project):
    first = original(project)
    copied(project, first, "b")
    assert len(unclosed(project)) == 1
    project.run("close", "--yes")
    copied(project, first, "c")
    assert unclosed(project) == []


def test_a_turn_that_the_original_rewound_stays_out(project):
    first = original(project).prompt("Try Redis").edit("redis.py")
    first.raw(type="user", uuid="again", parentUuid="a-4", message={"content": "Try SQLite"})
    second = copied(project, first, "b")
    kept = (row for row in records(second) if row["uuid"] not in ("a-5", "a-6", "a-7"))
    second.path.write_text("".join(json.dumps(row) + "\n" for row in kept))
    goes_on(second)
    assert (unclosed(project), draft(project)["files"]) == (["b"], ["a.py", "b.py"])


@pytest.mark.parametrize("form", ["whole", "from a compaction", "new file"])
def test_they_stay_one_as_their_transcripts_are_deleted(project, form):
    first = original(project)
    both = first, goes_on(copied(project, first, "b", form))
    for transcript in both:
        end(project, transcript)
    for transcript in both:
        transcript.path.unlink()
        assert (unclosed(project), draft(project)["files"]) == (["b"], ["a.py", "b.py"])
