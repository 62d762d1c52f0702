"""The command line and the wizard take the same steps, so they come to the same Plan."""

import json

import pytest
from support import days_ago

from scripts.driving import press, settle
from strata_tui.close import planning
from strata_tui.ui.app import StrataApp
from strata_tui.ui.wizard.screen import open_wizard
from strata_tui.writing.diff import unified_diff


def work(project, name="one"):
    session = project.transcript(name, days_ago(1)).prompt("Fix the importer for large files")
    session.edit("importer.py").tasks(completed=["Stream the rows"], pending=["Show progress"])
    session.reply("The importer now streams its rows.")


def todays_session(project):
    project.close(goal="Earlier work", next_steps=["Backfill old orders"])
    work(project)


def commits_alone(project):
    project.commit("Add the exporter", {"export.py": ""})


def a_queued_draft(project):
    work(project)
    draft = {"sessions": ["one"], "goal": "Claude's goal", "dead_ends": ["Reading it whole"]}
    assert project.run("draft", "-", stdin=json.dumps(draft)).code == 0


def a_named_sessions_queued_draft(project):
    a_queued_draft(project)
    return "one"


def another_worktree(project):
    work(project.worktree("side"))
    return "one"


def another_worktrees_queued_draft(project):
    a_queued_draft(project.worktree("side"))
    return "one"


@pytest.fixture
def plannings(monkeypatch):
    made, plan = [], planning._Planning.plan
    monkeypatch.setattr(planning._Planning, "plan", lambda self: made.append(plan(self)))
    return made


async def to_confirm(pilot, only=""):
    await settle(pilot, lambda: pilot.app.home.view.findings is not None)
    open_wizard(pilot.app, only=only)
    await settle(pilot, lambda: getattr(pilot.app.screen, "close", None))
    wizard = pilot.app.screen
    await press(pilot, '"Ship it"')
    while wizard.step is not wizard.confirm:
        await press(pilot, "ctrl+n")
    return wizard.confirm.preview.plan


@pytest.mark.parametrize(
    "day",
    [
        todays_session,
        commits_alone,
        a_queued_draft,
        a_named_sessions_queued_draft,
        another_worktree,
        another_worktrees_queued_draft,
    ],
)
async def test_both_come_to_the_same_plan(project, day):
    only = day(project) or ""
    flags = ["--session", only] if only else []
    headless = project.json("close", "--dry-run", "--next", "Ship it", *flags)["changes"]
    async with StrataApp(project.loader()).run_test() as pilot:
        plan = await to_confirm(pilot, only)

    assert any("Ship it" in change["diff"] for change in headless)
    assert [(str(c.path), unified_diff(c)) for c in plan.shown] == [
        (change["path"], change["diff"]) for change in headless
    ]


@pytest.mark.parametrize(("flag", "times"), [("--dry-run", 1), ("--yes", 2)])
def test_the_command_plans_once_for_review_and_once_under_the_lock(project, plannings, flag, times):
    work(project)
    assert (project.run("close", flag).code, len(plannings)) == (0, times)


async def test_so_does_the_wizard(project, plannings):
    work(project)
    async with StrataApp(project.loader()).run_test() as pilot:
        await to_confirm(pilot)
        assert len(plannings) == 1
        await press(pilot, "y")
    assert (len(plannings), project.handoff.exists()) == (2, True)
