"""A name counts wherever it stands, unless `/clear` only carried it over."""

import os

import pytest
from support import made_up_token

from strata_tui.store.table import OUTLINES

ASKED, NAME = "Upgrade the database driver to version five", "Coupon rules"


def named(transcript, name=NAME):
    return transcript.raw(type="custom-title", customTitle=name)


def command(name):
    return f"<command-name>{name}</command-name>"


def work(transcript, asked=ASKED):
    return transcript.prompt(asked).run("make", "x" * 100_000).reply("Done.")


def cleared(project):
    transcript = named(project.transcript("s")).record("user", "A caveat", isMeta=True)
    return transcript.prompt(command("/clear"))


def goal(project):
    (listed,) = project.json("status")["unclosed"]
    assert listed["goal"] == project.json("close", "--dry-run")["draft"]["goal"]
    return listed["goal"]


@pytest.mark.parametrize("turns_before", [0, 1, 2])
def test_a_name_counts_anywhere(project, turns_before):
    transcript = project.transcript("s")
    for turn in range(3):
        work(named(transcript) if turn == turns_before else transcript)
    assert goal(project) == NAME
    assert goal_after_more(project, transcript.raw(aiTitle="Guessed")) == NAME


def goal_after_more(project, transcript):
    work(transcript)
    return goal(project)


def test_a_carried_name_does_not_count_however_often_it_is_repeated(project):
    transcript = named(work(cleared(project)))
    assert goal(project) == ASKED

    project.run("close", "--yes")
    named(work(transcript, "Remove the old driver from the build"))
    assert goal(project) == "Remove the old driver from the build"


def test_it_gives_way_to_the_models_title_and_to_a_new_name(project):
    transcript = work(cleared(project)).raw(aiTitle="Guessed")
    assert goal(project) == "Guessed"
    assert goal_after_more(project, named(transcript, "Driver")) == "Driver"


def test_the_same_name_given_again_counts(project):
    work(named(cleared(project)).raw(type="system", content=command("/rename")))
    assert goal(project) == NAME


def test_a_clear_at_the_end_takes_no_name_away(project):
    work(named(project.transcript("s"))).prompt(command("/clear"))
    assert goal(project) == NAME


def test_a_cache_of_another_version_is_not_believed(project):
    os.utime(work(named(project.transcript("s"))).path, (1e9, 1e9))
    goal(project)
    (cache,) = project.cache.rglob("sessions-*.json")
    version = f'"version":{OUTLINES.version}'
    cache.write_text(cache.read_text().replace(NAME, "Old").replace(version, '"version":2'))
    assert goal(project) == NAME


def test_a_session_without_a_title_has_one_name_everywhere(project):
    asked = "okay, can you add a retry to the importer?"
    session = project.transcript("a").prompt(asked).reply("Done.").leave()
    project.run("index")

    def names():
        listed, found = project.json("sessions"), project.json("search", "retry")
        assert listed[0]["request"] == asked
        return {
            listed[0]["title"],
            found[0]["title"],
            project.json("status")["unclosed"][0]["goal"],
        }

    assert names() == {"Add a retry to the importer"}
    session.path.unlink()
    assert names() == {"Add a retry to the importer"}


def test_a_name_is_not_cut_inside_a_secret(project):
    token = made_up_token()
    project.transcript("a").prompt(f"Deploy {'it,' * 85}{token} now please").reply("Done.")
    assert token[:8] not in project.run("sessions", "--json").out
