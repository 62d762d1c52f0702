import json

import pytest
from support import days_ago, files_under

from strata_tui.store.state import files_of
from strata_tui.store.table import CLOSES, CORRECTIONS, OLD_CORRECTIONS

RULE = "Never use tabs in templates."


def corrected(project, names):
    """Sessions on several days that say the same, whose transcripts are then deleted."""
    said = [project.transcript(name, days_ago(day)).prompt(RULE) for day, name in names.items()]
    for transcript in said:
        transcript.reply("Noted.")
    project.run("patterns")
    for transcript in said:
        transcript.path.unlink()


def as_first_release(project):
    workspace = project.loader().workspace
    old, new = (files_of(store, workspace).path for store in (OLD_CORRECTIONS, CORRECTIONS))
    project.write(old, new.read_bytes())
    new.unlink()
    return old, new


def days_seen(project, *flags):
    return [len(pattern["dates"]) for pattern in project.json(*flags, "patterns")]


def without_cache(project):
    for path in files_under(project.cache):
        path.unlink()


def test_corrections_outlast_their_transcripts_and_the_cache(project):
    corrected(project, {1: "a", 2: "b", 3: "c"})
    without_cache(project)
    assert days_seen(project) == [3]


def test_a_command_in_any_project_moves_corrections_out_of_the_cache(project, home):
    corrected(project, {1: "a", 2: "b", 3: "c"})
    old, _ = as_first_release(project)
    type(project)(home / "code/blog").run("list")

    assert not old.exists()
    without_cache(project)
    assert days_seen(project) == [3]


def test_a_read_only_run_reads_them_where_they_are(project):
    corrected(project, {1: "a", 2: "b", 3: "c"})
    old, new = as_first_release(project)
    assert (days_seen(project, "--read-only"), old.exists(), new.exists()) == ([3], True, False)


def test_what_two_releases_kept_is_joined(project):
    corrected(project, {1: "a", 2: "b"})
    old, _ = as_first_release(project)
    held = old.read_bytes()
    old.unlink()
    corrected(project, {3: "c", 4: "d"})
    old.write_bytes(held)

    assert (days_seen(project), old.exists()) == ([4], False)


@pytest.mark.parametrize("state", [b'{"version": 99}', b"{"])
def test_they_stay_in_the_cache_while_state_cannot_take_them(project, state):
    corrected(project, {1: "a", 2: "b", 3: "c"})
    old, new = as_first_release(project)
    new.write_bytes(state)
    assert (days_seen(project), old.exists(), new.read_bytes()) == ([3], True, state)


def test_raising_one_stores_format_leaves_the_others(project, monkeypatch):
    monkeypatch.setattr(CLOSES, "version", 7)
    project.close(goal="Round per line")
    versions = {
        path.parent.name: json.loads(data)["version"]
        for path, data in files_under(project.state).items()
        if path.suffix == ".json"
    }

    assert (versions["closes"], versions["1"]) == (7, 1)
    assert (project.run("undo", "--yes").code, project.titles("session")) == (0, [])
    assert files_under(project.state / "closes") == {}
