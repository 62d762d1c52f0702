import pytest
from support import days_ago

from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.open_steps import WorkInHand
from strata_tui.sessions.overview import read_overview

SYSTEMS = ("stratavarious", "memento", "memory-kit")


def steps(project):
    return project.json("status")["next_steps"]


def step(project, *words):
    result = project.run("step", *words, "--yes")
    assert result.code == 0, result.err


@pytest.fixture(params=SYSTEMS)
def kept(project, request):
    project.write(
        project.home / ".config/strata-tui/config.toml", f'write_to = ["{request.param}"]'
    )
    return project


def test_steps_change_only_the_handoff_and_outlast_the_next_close(kept):
    kept.close(goal="Round per line", next_steps=["Backfill old orders", "Tell Dana", "Test it"])
    before = kept.memory_files()
    step(kept, "add", "Write the [docs]")
    step(kept, "done", "backfill")
    step(kept, "drop", "Tell Dana")

    after = kept.memory_files()
    assert steps(kept) == ["Test it", "Write the [docs]"]
    assert after.keys() == before.keys() and sum(after[p] != before[p] for p in after) == 1
    kept.close(goal="Other work")
    assert steps(kept) == ["Test it", "Write the [docs]"]
    for _ in range(4):
        kept.run("undo", "--yes")
    assert kept.memory_files() == before


def test_a_first_step_closes_nothing_and_does_not_make_a_waiting_session_late(kept):
    session = kept.transcript("a", days_ago(2)).prompt("Fix the importer").edit("a.py")
    session.tasks(pending=["Show progress"]).leave()
    step(kept, "add", "Tell Dana")
    assert steps(kept) == ["Tell Dana"]

    closed = kept.run("close", "--yes")
    assert "newer handoff" not in closed.err
    assert set(steps(kept)) == {"Tell Dana", "Show progress"}


def test_a_finished_step_is_ticked_and_can_be_added_again(project):
    project.close(goal="Round per line", next_steps=["Backfill"])
    step(project, "done", "Backfill")
    assert ("- [x] Backfill" in project.handoff.read_text(), steps(project)) == (True, [])
    step(project, "add", "Backfill")
    assert steps(project) == ["Backfill"]
    assert project.json("step", "add", "backfill.", "--yes")["changes"] == []


def test_a_hand_made_handoff_is_left_alone_and_its_steps_stay_the_repositorys(project):
    project.git("config", "user.email", "other@example.com")
    project.commit("Hand over", {"HANDOFF.md": "# Handoff\n\n## Next steps\n- Ship it\n- Tag it\n"})
    project.git("config", "user.email", "dev@example.com")
    step(project, "done", "Ship it")

    loader = project.loader()
    assert steps(project) == ["Tag it"]
    assert "Tag it" in read_overview(loader, loader.load()).repositorys
    assert project.git("status", "--porcelain") == ""


def test_a_step_joins_the_branchs_thread_and_is_told_from_its_namesake(project):
    step(project, "add", "Add tests")
    project.git("checkout", "-qb", "fix/rounding")
    step(project, "add", "Add tests")
    assert "2 open steps say this" in project.run("step", "done", "Add tests", "--yes").err

    step(project, "drop", "Add tests", "--thread", "")
    (thread,) = project.json("status")["threads"]
    assert (thread["branch"], thread["next_steps"]) == ("fix/rounding", ["Add tests"])
    assert steps(project) == ["Add tests"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("done", "Nothing"), "no open step says “Nothing”"),
        (("add", " "), "a step has 1 to"),
        (("add", "x" * 2000), "not 2,000"),
        (("add", "Text", "--thread", "nope"), "no such thread"),
    ],
)
def test_bad_input_names_its_cause(project, words, said):
    result = project.run("step", *words, "--yes")
    assert (result.code, said in result.err, project.handoff.exists()) == (2, True, False)


def test_somebodys_own_file_is_not_taken_for_the_handoff(project):
    project.write(project.handoff, "# Layers of rock\n")
    result = project.run("step", "add", "Tell Dana", "--yes")
    assert result.code and "is not a handoff" in result.err
    assert project.handoff.read_text() == "# Layers of rock\n"


@pytest.mark.parametrize("text", ["None", "n/a", "Nothing yet.", "<fill this in>", "~~Ship it~~"])
def test_words_that_a_handoff_takes_for_no_step_are_refused(project, text):
    before = project.memory_files()

    result = project.run("step", "add", text, "--yes")

    assert result.code == 2 and "use other words" in result.err
    assert project.memory_files() == before


def dates(project):
    loader = project.loader()
    work = WorkInHand(loader, loader.load(), read_marks(loader.workspace))
    return {each.text: each.since for each in work.steps}


def close_old_work(project, name, days, *flags):
    project.transcript(name, days_ago(days)).prompt(f"Fix the {name}").edit(f"{name}.py").leave()
    project.close(*flags, goal=f"Fix the {name}", sessions=[name], next_steps=[f"Test the {name}"])


def test_a_new_step_has_the_day_on_which_it_was_added(kept):
    today = days_ago(0).date()
    close_old_work(kept, "importer", 8, "--next", "Tell Dana")
    step(kept, "add", "Send invoice")
    assert kept.run("close", "--next", "Book a room", "--yes").code == 0
    expected = dict.fromkeys(("Tell Dana", "Send invoice", "Book a room"), today)
    expected["Test the importer"] = days_ago(8).date()
    assert dates(kept) == expected
    assert f"Send invoice (since {today})" in kept.run("context", "--brief").out

    close_old_work(kept, "mailer", 3)
    assert dates(kept) == expected | {"Test the mailer": days_ago(3).date()}


def test_a_step_that_was_added_by_hand_has_no_date(project):
    close_old_work(project, "importer", 8)
    text = project.handoff.read_text()
    project.handoff.write_text(
        text.replace("Test the importer", "Test the importer\n- [ ] Tell Dana")
    )
    assert dates(project) == {"Test the importer": days_ago(8).date(), "Tell Dana": None}
