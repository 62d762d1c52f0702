import time
from unittest.mock import patch

import pytest
from hook_support import fire

from strata_tui.audit.glance import take_glance

SPEC = "# Import\n\n**Created:** 2026-01-05 · **Status:** {}\n"


@pytest.fixture(autouse=True)
def chosen(project):
    return project.write(project.home / ".config/strata-tui/config.toml", "start_line = true\n")


def line(project):
    """Worked out, and then the same from the store."""
    time.sleep(0.03)
    first = fire(project, "SessionStart").get("systemMessage", "")
    fire(project, "SessionStart")
    with patch("strata_tui.hooks.start._worked_out", side_effect=AssertionError):
        assert fire(project, "SessionStart").get("systemMessage", "") == first
    return first


def test_it_is_off_until_chosen_and_needs_no_restart(project, chosen):
    assert line(project) == "strata-tui: no memory to load yet"
    chosen.unlink()
    assert line(project) == ""


def test_it_says_what_was_loaded(project):
    project.close(goal="Fix totals", next_steps=["Backfill"])
    assert "CLAUDE.md" not in line(project)
    project.write("CLAUDE.md", "Use uv.\n")
    brief = fire(project, "SessionStart")["hookSpecificOutput"]["additionalContext"]
    assert line(project) == (
        f"strata-tui: loaded a brief of {len(brief.splitlines())} lines, CLAUDE.md; "
        "no stale paths, nothing to review"
    )
    assert "CLAUDE.md" not in fire(project, "SessionStart", "codex")["systemMessage"]


def test_a_stale_path_comes_with_its_commit_and_goes_when_mended(project, chosen):
    project.write(chosen, "start_line = true\nrecall = false\n")
    project.commit("Add", {"src/cart_totals.py": "x = 1\n"})
    project.write("CLAUDE.md", "Totals are in `src/cart_totals.py`.\n")
    assert "no stale paths" in line(project)
    project.git("rm", "-q", "src/cart_totals.py")
    project.git("commit", "-qm", "Remove")
    assert "1 stale path (" in line(project)
    back = project.write("src/cart_totals.py", "")
    assert "no stale paths" in line(project)
    back.unlink()
    assert "1 stale path (" in line(project)
    project.write("CLAUDE.md", "Totals are in the database.\n")
    assert "no stale paths" in line(project)


def test_unreviewed_notes_follow_the_inbox(project):
    note = project.write(project.auto_memory / "a.md", "Staging resets on Mondays\n")
    assert "1 unreviewed note (" in line(project)
    assert project.run("inbox", "resolve", "a.md", "--yes").code == 0
    assert "unreviewed" not in line(project)
    project.write(note, "Staging resets on Fridays\n")
    assert "1 unreviewed note (" in line(project)


def test_a_spec_waits_until_it_is_ratified(project):
    project.run("setup", "--adopt", "memory-kit", "--notes", "claude", "--yes")
    spec = project.write("projects/acme/plans/import.md", SPEC.format("assumed"))
    assert "1 spec to ratify" in line(project)
    project.write(spec, SPEC.format("decided"))
    assert "spec" not in line(project)


def test_paths_that_there_was_no_time_for_are_not_called_sound(project):
    project.write("CLAUDE.md", "Use uv.\n")
    loader = project.loader()
    assert take_glance(loader, loader.load(), -1)[0].stale is None
    with patch("strata_tui.hook_answers.answers._GLANCE_SECONDS", -1):
        assert "paths were not checked" in fire(project, "SessionStart")["systemMessage"]
    assert "no stale paths" in line(project)
