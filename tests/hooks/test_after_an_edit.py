"""After an outside edit of a handoff the hook is current, and has not read the vault."""

import shutil
import time
from unittest.mock import patch

import pytest
from hook_support import bury, fire, told
from recall_support import note, prompt

from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Kind


@pytest.fixture(params=["stratavarious", "memento", "memory-kit"])
def handoff(project, request):
    config = f'write_to = ["{request.param}"]\nstart_line = true\n'
    project.write(project.home / ".config/strata-tui/config.toml", config)
    project.commit("Add", {"src/cart_totals.py": "x = 1\n"})
    project.git("rm", "-q", "src/cart_totals.py")
    project.git("commit", "-qm", "Remove")
    project.close(goal="Fix totals", next_steps=["Backfill orders"], decisions=["Round per line"])
    bury(project, "npm install")
    note(project, "Invoices are immutable", "Issue a credit note to correct an invoice.")
    project.write(project.auto_memory / "vat.md", "# VAT rates\n\nThe zebra ledger holds them.\n")
    settled(project)
    return project.loader().load().newest(Kind.HANDOFF)[0].path


def settled(project):
    time.sleep(0.03)
    fire(project, "SessionStart")
    return fire(project, "SessionStart")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    time.sleep(0.03)


def without_the_vault():
    return patch.object(MemoryLoader, "load", side_effect=AssertionError)


def test_the_answer_is_that_of_a_full_reading(project, handoff):
    for old, new in (("Backfill orders", "Reprice refunds"), ("Reprice refunds", "Close March")):
        edit(handoff, old, new)
        with without_the_vault():
            answer = fire(project, "SessionStart")
        assert new in answer["hookSpecificOutput"]["additionalContext"]
    with patch("strata_tui.hooks.start._worked_out", side_effect=AssertionError):
        assert fire(project, "SessionStart") == answer
    shutil.rmtree(project.home / ".cache")
    assert settled(project) == answer


def test_recall_keeps_the_notes_and_takes_in_an_edited_dead_end(project, handoff):
    graveyard = project.loader().load().of(Kind.DEAD_END)[0].path
    edit(graveyard, "Using npm", "Hoisting quokka packages")
    with without_the_vault():
        assert "Hoisting quokka" in told(project)
        assert "zebra ledger" in prompt(project, "Which VAT rates does the zebra ledger hold?")
        assert "pnpm" in prompt(project, "Try hoisting quokka packages", session_id="other")


def test_a_note_edited_at_the_same_time_is_not_missed(project, handoff):
    kept = next(i for i in project.loader().load().of(Kind.NOTE) if "Invoices" in i.title)
    edit(handoff, "Backfill orders", "Reprice refunds")
    edit(kept.path, "a credit note", "a counter entry")
    assert "Reprice refunds" in told(project)
    assert "counter entry" in prompt(project, "Are invoices immutable?", session_id="other")


def test_a_stale_path_that_comes_and_goes_with_the_handoff_is_counted(project, handoff):
    edit(handoff, "Backfill orders", "Tidy `src/cart_totals.py`")
    assert "1 stale path (" in fire(project, "SessionStart")["systemMessage"]
    edit(handoff, "Tidy `src/cart_totals.py`", "Backfill orders")
    assert "stale path" not in fire(project, "SessionStart")["systemMessage"]


def test_the_status_line_counts_a_new_step_without_reading_the_vault(project, handoff):
    assert "1 open step" in project.run("statusline", stdin="{}").out
    edit(handoff, "Backfill orders", "Backfill orders\n- Reprice refunds")
    with without_the_vault():
        assert "2 open steps" in project.run("statusline", stdin="{}").out


def test_an_edit_while_the_hook_runs_is_in_the_next_answer(project, handoff):
    def edit_again(*_):
        edit(handoff, "Reprice refunds", "Close March")

    edit(handoff, "Backfill orders", "Reprice refunds")
    with patch("strata_tui.hook_answers.answers.guard_private_files", edit_again):
        told(project)
    assert "Close March" in told(project)


def test_the_triggers_are_compiled_again_only_if_a_file_of_theirs_changed(project, handoff):
    def asks_about(command):
        return bool(fire(project, "PreToolUse", tool_name="Bash", tool_input={"command": command}))

    edit(handoff, "Backfill orders", "Reprice refunds")
    with patch("strata_tui.hook_answers.answers.compile_triggers", side_effect=AssertionError):
        assert "Reprice refunds" in told(project)
        assert asks_about("npm install")
    edit(project.loader().load().of(Kind.DEAD_END)[0].path, "npm install", "yarn add")
    told(project)
    assert asks_about("yarn add") and not asks_about("npm install")
