import json

import pytest
import stores
import yaml
from stores import DRAFT, items
from support import Project, days_ago

from strata_tui.close.choices import Close
from strata_tui.close.planning import propose_close
from strata_tui.model.item import NoteInfo
from strata_tui.notes.promotion import Target
from strata_tui.writing.proposal import propose
from strata_tui.writing.writer import commit

TODAY = days_ago(0).date()


def current_handoff(project):
    """As the Kit picks it."""
    files = (
        p for p in (project.root / "context/handoffs").glob("*.md") if "TEMPLATE" not in p.name
    )
    return max(files, key=lambda path: path.stat().st_mtime_ns)


def test_a_lived_in_store_is_read(project):
    stores.memory_kit(project)

    assert project.titles("fact") == [
        "the café wants prices shown with VAT",
        "staging resets on Mondays",
        "invoices are numbered per year, starting at 1",
    ]
    assert (project.titles("session"), project.titles("handoff")) == (["till"], ["importer"])
    assert project.json("status")["next_steps"] == ["Finish the importer", "Load-test the queue"]
    tasks = {
        t.title: (t.retired, t.about(NoteInfo).status, t.origin.group)
        for t in items(project, "task")
    }
    assert tasks == {
        "T-002: Print receipts": (False, "BLOCKED", "projects/cafe"),
        "T-001 — Set up the till": (True, "", "projects/cafe"),
    }
    assert not any(item.faults for item in items(project))


def test_a_close_writes_each_layer_and_reads_back(project):
    memory = stores.memory_kit(project)
    project.close(**DRAFT)

    assert memory.read_text() == stores.HOT_CACHE.replace(
        "The importer is half done.\nExports come next.",
        "Stop one-cent drift in totals. Totals match the invoices. Next: Backfill old orders.",
    ).replace(
        "starting at 1\n",
        f"starting at 1\n- [{TODAY}] Small commits\n- [{TODAY}] Prices are stored in cents\n",
    )
    (handoff,) = items(project, "handoff")
    assert handoff.path == current_handoff(project)
    assert handoff.path.name == f"cart-rounding-{TODAY}.md"
    for part in ("actions", "facts", "preferences", "worked", "files"):
        assert handoff.values(part) == DRAFT[part]
    assert handoff.values("next_steps")[0] == "Backfill old orders"
    concept = (project.root / "knowledge/concepts/float-totals-drift.md").read_text()
    assert yaml.safe_load(concept.split("---")[1])["compiled-from"] == [TODAY]
    index = (project.root / "knowledge/index.md").read_text()
    assert "year\n- [[float-totals-drift]] — Float totals drift\n\n## About" in index
    assert not project.store.exists() and not project.handoff.exists()


@pytest.mark.parametrize(
    "samples", ["<!-- like\n- [2025-01-01] a sample\n-->", "```\n- [2025-01-01] a sample\n```"]
)
def test_an_untouched_template_has_no_entries(project, samples):
    template = f"# Memory — Hot cache\n\nIntro.\n\n---\n\n## Entries\n\n{samples}\n\n(empty — nothing yet)\n\n---\n\n## Caps\n"
    memory = project.write(".claude/memory/MEMORY.md", template)
    assert project.titles("fact") == []

    project.close(goal="Open the shop", facts=["Tills close at six"])
    assert memory.read_text() == template.replace(
        "(empty — nothing yet)", f"- [{TODAY}] Tills close at six"
    ).replace("cache\n", "cache\n\n**Current state:** Open the shop.\n")


@pytest.mark.parametrize(
    ("variable", "cap", "unit"),
    [("LINE", 27, "lines"), ("BYTE", 500, "bytes"), ("MAXLINE", 90, "characters in a line")],
)
def test_passing_a_cap_is_shown_first(project, monkeypatch, variable, cap, unit):
    stores.memory_kit(project)
    draft = json.dumps({"facts": ["Long " * 30, "Short"]})
    assert "cap" not in project.run("close", "--draft", "-", "--dry-run", stdin=draft).err

    monkeypatch.setenv(f"CMK_MEMORY_{variable}_CAP", str(cap))
    result = project.run("close", "--draft", "-", "--dry-run", stdin=draft)
    assert result.err.count(f"over Memory Kit's cap of {cap} {unit}") == 1


@pytest.mark.parametrize(
    ("target", "folder"), [(Target.NOTE, "knowledge/concepts"), (Target.RULE, ".claude/rules")]
)
def test_a_promotion_leaves_a_pointer(project, target, folder):
    lines = "".join(
        f"- [2025-04-0{n}] always run the migrations before the test suite\n" for n in (1, 2, 3)
    )
    memory = stores.memory_kit(project)
    memory.write_text(stores.HOT_CACHE.replace("- [2025-03-16]", f"{lines}- [2025-03-16]"))
    close = Close.begin(project.loader())
    close.review_patterns()
    close.promotions[0].target = target
    commit(close.loader.workspace, propose_close(close))

    (made,) = (project.root / folder).glob("always-run*.md")
    pointer = f"- [{TODAY}] Promoted to `{folder}/{made.name}`\n"
    assert memory.read_text() == stores.HOT_CACHE.replace(
        "- [2025-03-16]", f"{pointer}- [2025-03-16]"
    )
    assert yaml.safe_load(made.read_text().split("---")[1])["created"] == TODAY
    assert len(project.titles("fact")) == 3


def test_a_note_on_a_known_topic_joins_its_concept(project):
    stores.memory_kit(project)
    project.close(notes=[{"title": "Invoice numbers", "body": "Credit notes share the series."}])

    text = (project.root / "knowledge/concepts/invoice-numbers.md").read_text()
    assert f"updated: {TODAY}\ncompiled-from: [2025-03-01, 2025-03-16, {TODAY}]" in text
    assert text.endswith(f"## [{TODAY}] Invoice numbers\n\nCredit notes share the series.\n")


def test_a_late_handoff_does_not_become_current(project):
    memory = stores.memory_kit(project)
    project.close(**DRAFT)
    current, state = current_handoff(project), memory.read_text()
    project.transcript("old", days_ago(6)).prompt("Rename the till module").edit("till.py").reply(
        "Done."
    )

    assert project.run("close", "--session", "old", "--yes").code == 0
    assert len(items(project, "session")) == 3
    assert (current_handoff(project), memory.read_text()) == (current, state)


def test_correcting_an_old_handoff_does_not_make_it_current(project):
    stores.memory_kit(project)
    loader, (old,) = project.loader(), items(project, "session")
    fix = propose("Fix", lambda edits: loader.systems.of(old).revise(edits, old.path, "# Fixed\n"))
    commit(loader.workspace, fix)

    assert old.path.read_text() == "# Fixed\n"
    assert current_handoff(project).name == "importer-2025-03-16.md"


def test_new_steps_alone_rewrite_the_current_handoff(project):
    stores.memory_kit(project)
    project.close(**{**DRAFT, "next_steps": []})
    project.close(next_steps=["Call the bank"])

    assert len(items(project, "session")) == 2
    assert project.json("status")["next_steps"][0] == "Call the bank"


def test_specs_that_wait_are_hints(project):
    stores.memory_kit(project)
    for name, day, status in [
        ("guess", TODAY, "assumed"),
        ("slow", days_ago(20).date(), "building"),
        ("fresh", TODAY, "building"),
    ]:
        project.write(
            f"projects/cafe/plans/{name}.md",
            f"# {name}\n**Created:** {day} · **Status:** {status}\n",
        )

    hints = {i.title: [(f.check, f.is_hint) for f in i.faults] for i in items(project) if i.faults}
    assert hints == {"guess": [("open-spec", True)], "slow": [("open-spec", True)]}


def test_other_folders_in_projects_are_not_clients(project):
    stores.memory_kit(project)
    project.write("projects/001-till/ARC-001-REQ-v1.0.md", "# Requirements\n")
    project.write("projects/api/README.md", "# API\n")
    project.write("projects/api/main.py", "")

    assert {item.origin.group for item in items(project, "note")} == {"", "projects/cafe"}


FOREIGN = "# Project memory\n\n## Stack\n- Django\n- [2025-03-01] moved to Postgres\n"


def test_another_memory_file_is_not_the_kits(project):
    memory = project.write(".claude/memory/MEMORY.md", FOREIGN)
    project.write("context/handoffs/to-the-agency.md", "# For the agency\n\nLogins follow.\n")
    project.close(**DRAFT)

    assert memory.read_text() == FOREIGN
    assert items(project, system="memory-kit") == []
    assert project.handoff.exists()


def test_beside_the_kit_another_memory_file_is_still_left(project):
    memory = stores.memory_kit(project)
    memory.write_text("# Project memory\n\n- Django\n")
    project.close(**DRAFT)

    assert memory.read_text() == "# Project memory\n\n- Django\n"
    assert [fact.system for fact in items(project, "fact")] == ["stratavarious"]


def test_version_4_hands_off_in_one_file(project):
    project.write(".claude/memory/MEMORY.md", stores.HOT_CACHE)
    project.write("daily/2025-03-16.md", "# Sunday\n\nImporter.\n")
    project.write(
        "context/next-session-prompt.md",
        "# Next Session Prompt\n\n**Last session:** 2025-03-16.\n\n"
        "## ⚡ PICK UP HERE — immediate action\n\n1. Finish the importer\n\nFormat: one a line\n",
    )

    assert project.json("status")["next_steps"] == ["Finish the importer"]
    assert [str(day.date) for day in items(project, "journal")] == ["2025-03-16"]


def test_the_kit_is_found_in_the_nearest_folder_that_has_it(project):
    app = Project(project.root / "app", git=False)
    memory = stores.memory_kit(app)
    project.write("context/handoffs/HANDOFF-TEMPLATE.md", "# Handoff\n")
    project.write("app/src/context/handoffs/supplier.md", "# Not the Kit's\n")
    below = Project(app.root / "src", git=False)

    assert app.titles("handoff") == below.titles("handoff") == ["importer"]
    assert project.titles("handoff") == []

    below.close(id="vat", goal="Add VAT", facts=["VAT is rounded per line"])

    handoff = current_handoff(app)
    assert "Add VAT" in handoff.read_text()
    assert "app/context" not in handoff.read_text()
    assert "VAT is rounded per line" in memory.read_text()


def test_the_kit_loads_only_from_the_launch_folder_and_while_hooks_run(project):
    memory, settings = stores.memory_kit(project), project.claude / "settings.json"
    plugin = {"enabledPlugins": {"memory-kit@market": True}}
    project.write(settings, json.dumps(plugin))

    assert project.json("context")[0]["path"] == str(memory)
    assert Project(project.root / "src", git=False).json("context") == []

    project.write(settings, json.dumps({**plugin, "disableAllHooks": True}))
    assert project.json("context") == []
