import pytest
from audit_support import INVOICES, claude_note, findings, settles_and_undoes, vault_note
from hook_support import end
from support import days_ago


@pytest.mark.parametrize(
    ("age", "commits", "is_old"), [(20, 2, True), (3, 20, True), (20, 0, False), (3, 2, False)]
)
def test_a_handoff_is_old_by_its_own_date_and_the_commits_since(project, age, commits, is_old):
    project.write(
        project.handoff, f"# STRATA.md — {days_ago(age).date()} | cart\n\n## Goal\nTotals\n"
    )
    for number in range(commits):
        project.commit("Work", {"cart.py": str(number)}, days_ago(1))

    found = findings(project, "old-handoff")

    assert [(f.severity, f"{commits} commits ago" in f.message) for f in found] == [
        ("info", True)
    ] * is_old
    project.close(goal="Catch up")
    assert findings(project, "old-handoff") == []


def test_an_old_error_that_nothing_cites_is_archived(project):
    note = vault_note(project, "float-drift", category="error", age=90)

    assert [(f.path, f.severity) for f in findings(project, "decay")] == [(note, "info")]
    fixed = settles_and_undoes(project, "decay")

    assert fixed[project.vault / f"_archive/{days_ago(90).year}/float-drift.md"] == note.read_text()
    assert "float-drift" not in fixed[project.store / "MEMORY.md"]


@pytest.mark.parametrize(
    ("age", "category", "mention"),
    [
        (30, "error", ""),
        (90, "decision", ""),
        (90, "error", "[[float-drift]]"),
        (90, "error", "float-drift"),
    ],
)
def test_young_or_cited_errors_and_old_decisions_do_not_decay(project, age, category, mention):
    vault_note(project, "float-drift", category=category, age=age)
    vault_note(project, "money", f"{INVOICES} {mention}")

    assert findings(project, "decay") == []


def test_a_note_that_is_only_a_title_is_thin_and_one_sentence_is_not(project):
    note = claude_note(project, "cache", "# Cache\n\nTODO")
    claude_note(project, "money", "Prices are stored in cents.")
    claude_note(project, "deploy", "部署前先检查告警")

    assert [(f.path, f.severity) for f in findings(project, "thin")] == [(note, "info")]
    assert (
        settles_and_undoes(project, "thin")[note.parent / "_archive/cache.md"] == note.read_text()
    )


def test_a_point_made_on_three_days_can_be_promoted(project):
    def note_on(age):
        text = "**Facts to retain:** Always run the migrations before the integration tests\n"
        heading = f"## Session — {days_ago(age).date()} | work-{age}\n**Project:** webshop\n"
        project.write(
            project.vault / f"sessions/{days_ago(age).date()}-work-{age}.md", heading + text
        )

    note_on(9), note_on(5)
    assert findings(project, "promotable") == []

    note_on(2)

    assert [(f.severity, len(f.evidence)) for f in findings(project, "promotable")] == [("info", 3)]
    fixed = settles_and_undoes(project, "promotable", choice=1)
    assert any(path.parent.name == "rules" and "migrations" in text for path, text in fixed.items())


def test_an_unclosed_session_near_its_deletion_is_expiring_until_closed(project):
    old = project.transcript("old", days_ago(27)).prompt("Fix the importer").reply("Done.")
    project.transcript("new", days_ago(2)).prompt("Fix the totals").reply("Done.")

    assert [(f.path, f.severity) for f in findings(project, "expiring")] == [(old.path, "info")]

    settings = project.write(project.claude / "settings.json", '{"cleanupPeriodDays": 365}')
    assert findings(project, "expiring") == []

    settings.unlink()
    assert project.run("close", "--session", "old", "--yes").code == 0
    assert findings(project, "expiring") == []


def test_a_session_from_before_the_first_run_expires_too(project):
    old = project.transcript("old", days_ago(27)).prompt("Fix the importer").reply("Done.")
    project.transcript("new", days_ago(2)).prompt("Fix the totals").reply("Done.")
    project.run("close", "--yes")

    assert [f.path for f in findings(project, "expiring")] == [old.path]


def test_a_closed_session_expires_while_a_note_cites_it_and_we_have_no_copy(project):
    project.transcript("old", days_ago(27)).prompt("Fix the importer").reply("Done.")
    project.run("close", "--session", "old", "--yes")
    note = project.write(project.auto_memory / "slow.md", "---\noriginSessionId: old\n---\nSlow.\n")

    (found,) = findings(project, "expiring")

    assert found.related == (note,) and "slow.md cites" in found.message
    assert "strata-tui index" in found.evidence[-1]


def test_a_session_that_we_have_a_copy_of_is_in_no_danger(project):
    old = project.transcript("old", days_ago(27)).prompt("Fix the importer").reply("Done.")
    end(project, old)

    assert findings(project, "expiring") == []


@pytest.mark.parametrize(("status", "hints"), [("assumed", ["info"]), ("done", [])])
def test_a_spec_that_waits_for_ratification_is_a_hint(project, status, hints):
    project.write(
        ".claude/memory/MEMORY.md", "# Memory — Hot cache\n\n**Current state:** Fine.\n\n---\n"
    )
    spec = f"# Checkout\n\n**Created:** {days_ago(2).date()} · **Status:** {status}\n"
    project.write("projects/shop/plans/2026-01-05-checkout.md", spec)

    assert [f.severity for f in findings(project, "open-spec")] == hints
