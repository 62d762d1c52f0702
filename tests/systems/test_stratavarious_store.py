import os
import subprocess
import sys

import pytest
import stores
from stores import DRAFT, items
from support import Project, days_ago


def capture(project, intent):
    return (
        f"\n## {days_ago(0, 0):%Y-%m-%d %H:%M:%S} UTC\n- **project:** {project.root.name}\n"
        f"- **cwd:** {project.root}\n- **intent:** {intent}\n- **files:** cart.py\n"
    )


def test_a_close_into_a_lived_in_store_reads_back(project):
    working = stores.stratavarious(project)
    project.close(**DRAFT)

    assert working.read_text().startswith(stores.WORKING_MEMORY)
    assert project.titles("session") == ["tax-tables", "cart-rounding"]
    assert items(project, "session")[-1].info.previous == "tax-tables"
    assert project.json("status")["next_steps"] == ["Backfill old orders", "Finish the importer"]
    assert (project.vault / "float-totals-drift.md").exists()
    assert (project.store / "MEMORY.md").read_text().startswith(stores.VAULT_INDEX)


def test_the_buffer_is_evidence_and_keeps_other_projects_turns(project):
    theirs = capture(Project(project.root.with_name("blog")), "write a post\n## about tills")
    buffer = project.store / "session-buffer.md"
    project.write(buffer, f"# Session Buffer\n{capture(project, 'fix the cart totals')}{theirs}")

    assert project.run("close", "--yes").code == 0
    assert "cart totals" in project.handoff.read_text()
    assert buffer.read_text() == f"# Session Buffer\n{theirs}"


def test_a_dead_holders_lock_is_cleared(project):
    buffer = project.write(project.store / "session-buffer.md", capture(project, "fix the totals"))
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        lock = project.write(project.store / ".vault.lock.d/pid", str(ended.pid)).parent
    project.close(goal="Totals")

    assert "fix the totals" not in buffer.read_text() and not lock.exists()


def test_a_live_holders_lock_spares_the_buffer(project):
    buffer = project.write(project.store / "session-buffer.md", capture(project, "fix the totals"))
    pid = project.write(project.store / ".vault.lock.d/pid", str(os.getpid()))

    assert "holds this lock" in project.close(goal="Totals").err
    assert "fix the totals" in buffer.read_text() and pid.exists() and project.handoff.exists()


@pytest.mark.parametrize(
    ("name", "text", "is_off"),
    [
        (".strataignore", "# why\n disable \r\n", True),
        (".strataignore", "*.log\n", False),
        ("../../.claude/workspace/stratavarious/memory/.stratavarious-paused", "", True),
    ],
)
def test_capture_can_be_switched_off(project, name, text, is_off):
    project.write(os.path.normpath(project.root / name), text)

    assert any(system.capture_is_off() for system in project.loader().systems) is is_off


@pytest.mark.parametrize("variable", ["STRATAVARIOUS_HOME", "StrataVarious_HOME"])
@pytest.mark.parametrize("inner", ["memory", "."])
def test_both_spellings_and_readings_of_the_home(project, monkeypatch, variable, inner):
    monkeypatch.setenv(variable, "~/brain")
    working = project.write(
        project.home / "brain" / inner / "StrataVarious.md", stores.WORKING_MEMORY
    )
    project.close(goal="Totals", id="totals")

    assert "| totals" in working.read_text() and not project.store.exists()


@pytest.mark.parametrize(
    "tags",
    ["#tax #files", '"#tax #files"', "[#tax, #files]", "[tax, files]", "\n  - tax\n  - files"],
)
def test_every_spelling_of_tags(project, tags):
    project.write(project.vault / "rates.md", stores.VAULT_NOTE.replace("#tax #files", tags))

    assert items(project, "note")[0].tags == ("tax", "files")


def test_a_deprecated_note_is_retired_and_takes_no_updates(project):
    text = stores.VAULT_NOTE.replace("projet:", "deprecated: true\nprojet:")
    old = project.write(project.vault / "rates.md", text)
    project.close(notes=[{"title": "Rates live in a file", "body": "Now in rates.toml."}])

    assert old.read_text() == text
    assert sorted(note.retired for note in items(project, "note")) == [False, True]


def test_an_unrelated_strata_file_is_left(project):
    text = "# Strata\n\n## Goal\nA geology viewer.\n"
    project.write("STRATA.md", text)
    project.close(**DRAFT)

    assert project.handoff.read_text() == text and project.titles("handoff") == []
    assert project.json("status")["next_steps"] == ["Backfill old orders"]


def archived(project):
    return [path.read_text() for path in project.vault.glob("_archive/*/*.md")]


def test_a_handoff_that_its_session_holds_is_replaced_without_a_copy(project):
    project.close(**DRAFT)
    project.close("--next", "Tell the accountant")
    project.close(goal="Speed up checkout", outcome="One\nTwo", files=["a.py", "b.py"])
    project.close(goal="Load the VAT rates")
    assert archived(project) == []


def test_what_a_person_added_to_the_handoff_is_archived_and_undone_with_the_close(project):
    project.close(**DRAFT)
    with project.handoff.open("a") as handoff:
        handoff.write("\n## Gotchas\nStaging resets on Mondays.\n")
    before = project.memory_files()

    project.close(goal="Speed up checkout")
    assert "Staging resets" not in project.handoff.read_text()
    assert ["Staging resets on Mondays." in text for text in archived(project)] == [True]
    assert project.run("audit").code == 0

    project.run("undo", "--yes")
    assert project.memory_files() == before


def test_a_handoff_from_another_machine_is_archived(project):
    project.write("STRATA.md", "# STRATA.md — 2026-01-05 | tax\n\n## Goal\nCharge the right VAT\n")
    project.close(goal="Speed up checkout")
    assert ["Charge the right VAT" in text for text in archived(project)] == [True]


def test_the_vaults_index_shows_only_in_projects_with_a_part_in_the_vault(project, home):
    project.close(**DRAFT)
    blog, index = Project(home / "code/blog"), ["StrataVarious Vault — Index"]

    assert (project.titles("index"), blog.titles("index")) == (index, [])
    assert [each["title"] for each in blog.json("list", "--kind", "index", "--all")] == index

    blog.close(goal="Write a post")
    assert blog.titles("index") == index
