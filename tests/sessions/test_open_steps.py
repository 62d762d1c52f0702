import time

import pytest
from hook_support import told
from support import days_ago

from strata_tui.close import steps
from strata_tui.close.choices import Request, StepChoice
from strata_tui.writing.writer import commit


def open_in(project):
    return project.json("status")["next_steps"]


def work(project, name, days):
    project.transcript(name, days_ago(days)).prompt(f"Fix the totals in {name}").reply("Fixed.")


def drop(project, text, **request):
    close = steps.begin(project.loader(), Request(**request))
    steps.gather(close)
    next(each for each in close.carried if each.entry.text == text).choice = StepChoice.DROP
    assert commit(close.loader.workspace, steps.review(close).proposal).id


def test_a_journey_west_hides_neither_the_steps_nor_the_handoff(project, monkeypatch):
    for name, zone in (("a", "Pacific/Kiritimati"), ("b", "Pacific/Pago_Pago")):
        monkeypatch.setenv("TZ", zone)
        time.tzset()
        project.close(id=name, goal=f"Goal {name}", next_steps=[f"Continue {name}"])
    assert open_in(project) == ["Continue b", "Continue a"]
    assert "## Latest handoff: b, " in told(project)


def test_a_session_from_the_future_is_dated_today_and_blocks_no_other(project):
    work(project, "future", -365)
    project.run("close", "--yes", "--next", "First")
    work(project, "real", 1)
    assert project.json("close", "--yes", "--next", "Second")["draft"]["sessions"] == ["real"]
    assert project.json("status")["last_close"]["date"] == str(days_ago(0).date())
    assert set(open_in(project)) == {"First", "Second"}


def test_a_step_taken_out_of_the_handoff_by_hand_is_dropped(project):
    project.close(goal="One", next_steps=["Keep", "Lose"])
    project.handoff.write_text(project.handoff.read_text().replace("- Lose", "- Gain"))
    assert open_in(project) == ["Keep", "Gain"]
    project.close(goal="Two")
    assert open_in(project) == ["Keep", "Gain"]


def test_a_conflict_that_git_left_in_a_shared_handoff_shows_both_sides(project):
    project.close(goal="One", next_steps=["Ours"])
    sides = "<<<<<<< HEAD\n- Ours\n=======\n- Theirs\n>>>>>>> 1a2b3c4"
    project.handoff.write_text(project.handoff.read_text().replace("- Ours", sides))
    assert open_in(project) == ["Ours", "Theirs"]


def test_a_plugin_that_rewrites_the_handoff_decides_about_the_steps_that_it_saw(project):
    work(project, "old", 5)
    project.close(goal="One", next_steps=["Seen"])
    project.run("close", "--session", "old", "--next", "Not seen", "--yes")
    project.write("STRATA.md", f"# STRATA.md — {days_ago(0).date()} | p\n\n## Next Steps\n- New\n")
    assert open_in(project) == ["New", "Not seen"]


@pytest.mark.parametrize("by", [{}, {"sessions": ["older"]}], ids=["alone", "in a late close"])
def test_a_late_step_that_is_dropped_stays_dropped(project, by):
    work(project, "old", 5)
    work(project, "older", 6)
    work(project, "new", 1)
    project.run("close", "--next", "Newer", "--yes")
    project.run("close", "--session", "old", "--next", "Late", "--yes")
    drop(project, "Late", **by)
    assert open_in(project) == ["Newer"]
    for number in range(8):
        project.run("close", "--next", f"More {number}", "--yes")
    assert "Late" not in open_in(project)


def test_a_late_close_hands_on_what_was_supplied_and_only_records_what_was_drawn(project):
    todos = {"todos": [{"content": "Rename the old table", "status": "pending"}]}
    project.transcript("old", days_ago(5)).prompt("Fix it").call("TodoWrite", todos).reply("Ok.")
    work(project, "older", 6)
    project.close(goal="Newer work")
    assert "not handed on" in project.run("close", "--session", "old", "--yes").err
    project.close(goal="Older work", sessions=["older"], next_steps=["Supplied"])
    assert open_in(project) == ["Supplied"]
    assert "Left open: Rename the old table" in project.working_memory.read_text()


def test_the_main_checkout_takes_over_the_steps_of_a_removed_worktree(project):
    side = project.worktree("side")
    side.close(goal="Coupons", next_steps=["Backfill codes"])
    side.run("close", "--next", "Only in the handoff", "--yes")
    assert open_in(project) == []
    project.git("worktree", "remove", side.root)

    assert set(open_in(project)) == {"Backfill codes", "Only in the handoff"}
    assert "Backfill codes" in told(project) and project.json("status")["lost_files"] == []
    drop(project, "Backfill codes")
    assert open_in(project) == ["Only in the handoff"]
