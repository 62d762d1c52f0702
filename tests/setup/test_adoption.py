import json

import pytest
from test_setup import everything

from strata_tui.claude.paths import auto_memory_is_off
from strata_tui.systems.base import Role

SYSTEMS = ("stratavarious", "memento", "memory-kit")
DRAFT = {
    "goal": "Fix totals",
    "facts": ["Prices are in cents"],
    "next_steps": ["Backfill"],
    "notes": [{"title": "Round per line", "body": "Invoices do: see #12.", "cues": ["rounding"]}],
}


def adopt(project, system, notes="system", *flags):
    result = project.run("setup", "--adopt", system, "--notes", notes, "--yes", *flags)
    assert result.code == 0, result.err
    return result


def published(project):
    return [line[3:] for line in project.git("status", "--porcelain", "-uall").splitlines()]


def notes_of(project):
    return [(note["system"], note["title"]) for note in project.json("list", "--kind", "note")]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_new_layout_is_in_use_sound_and_private_and_takes_the_next_close(project, system):
    adopt(project, system)

    keepers = project.loader().systems.keepers(Role.SESSIONS)
    assert [(each.name, each.in_use()) for each in keepers] == [(system, True)]
    # An empty handoff of today would make a late close of yesterday's session.
    assert project.titles("handoff") == []
    assert project.json("audit") == []
    assert project.json("setup", "--adopt", system, "--notes", "system", "-y")["changes"] == []

    project.close(**DRAFT)
    assert [each["system"] for each in project.json("list", "--kind", "handoff")] == [system]
    assert project.json("status")["next_steps"] == ["Backfill"]
    assert published(project) == []


@pytest.mark.parametrize("system", SYSTEMS)
def test_undo_restores_every_byte(project, system):
    before = everything(project)
    adopt(project, system)
    assert project.run("undo", "--yes").code == 0
    assert everything(project) == before


def test_sharing_a_private_layout_says_how(project):
    adopt(project, "memento")
    assert "latest.md; git add -f" in adopt(project, "memento", "system", "--share").err


def test_the_system_keeps_the_notes_with_auto_memory_off(project):
    project.write(project.auto_memory / "old.md", "An old note\n")
    adopt(project, "memory-kit")
    said = adopt(project, "stratavarious").err
    project.close(**DRAFT)

    assert "writes to both" in said and auto_memory_is_off(project.loader().workspace)
    assert sorted(notes_of(project)) == [("claude", "old"), ("stratavarious", "Round per line")]


@pytest.mark.parametrize("system", SYSTEMS)
def test_claude_keeps_the_notes(project, system):
    adopt(project, system, "claude")
    project.close(**DRAFT)

    (note,) = project.json("list", "--kind", "note")
    assert (note["system"], note["category"], note["cues"]) == ("claude", "project", ["rounding"])
    index = (project.auto_memory / "MEMORY.md").read_text()
    assert index == "- [Round per line](round-per-line.md) — Invoices do: see #12.\n"
    assert project.json("inbox") == []
    assert [finding["check"] for finding in project.json("audit")] == ["thin"]
    assert not (project.root / ".claude/settings.local.json").exists()

    project.close(notes=[{"title": "Round per line", "body": "Refunds too."}])
    assert "Refunds too." in (project.auto_memory / "round-per-line.md").read_text()
    project.close(notes=[{"title": "Use integers", "body": "Exact.", "supersedes": note["title"]}])
    assert "round-per-line" not in (project.auto_memory / "MEMORY.md").read_text()
    assert project.json("inbox") == []


@pytest.mark.parametrize("held", [None, '\ufeff{\r\n  "model": "x"\r\n}\r\n'])
def test_changing_the_answer_gives_the_settings_back(project, held):
    path = project.root / ".claude/settings.local.json"
    if held:
        project.write(path, held)
    adopt(project, "memento")
    assert json.loads(path.read_text("utf-8-sig"))["autoMemoryEnabled"] is False
    adopt(project, "memento", "claude")
    assert path.read_bytes() == held.encode() if held else not path.exists()


def test_auto_memory_comes_on_against_the_users_setting_but_not_a_variable(project, monkeypatch):
    project.write(project.claude / "settings.json", '{"autoMemoryEnabled": false}')
    adopt(project, "memento", "claude")
    assert not auto_memory_is_off(project.loader().workspace)

    monkeypatch.setenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")
    assert "stays off: CLAUDE_CODE_DISABLE" in adopt(project, "memento", "claude").err


@pytest.mark.parametrize(
    ("flags", "file", "said"),
    [
        ("--adopt katra --notes claude", "", "known: stratavarious"),
        ("--adopt memento", "", "--notes"),
        ("--adopt memento --remove", "", "undo"),
        ("--notes claude", "", "--adopt"),
        ("--rails --agent codex", "", "Claude Code"),
        ("--adopt memento --notes claude", ".claude/chronicles/latest.md", "move it"),
        ("--adopt memory-kit --notes claude", ".claude/memory/MEMORY.md", "move it"),
        ("--adopt memory-kit --notes claude", "knowledge/index.md", "move it"),
        ("--adopt memory-kit --notes claude", "context/handoffs/sales.md", "move them"),
    ],
)
def test_what_cannot_be_done_writes_nothing(project, flags, file, said):
    if file:
        project.write(file, "# Mine\n\nSomething else.\n")
    before = everything(project)
    result = project.run("setup", "--yes", *flags.split())
    assert result.code == 2 and said in result.err and everything(project) == before


@pytest.mark.parametrize("flags", [(), ("--share",)])
@pytest.mark.parametrize(
    "command",
    [
        ("remember", "Prices are in cents"),
        ("step", "add", "Backfill"),
        ("close", "--draft", "-"),
        ("setup", "--adopt", "memory-kit", "--notes", "system"),
    ],
)
def test_the_kits_new_hot_cache_and_handoff_are_private_unless_shared(project, command, flags):
    (project.root / "context/handoffs").mkdir(parents=True)
    draft = json.dumps({"goal": "Fix totals", "next_steps": ["Backfill"]})

    changes = json.loads(project.run(*command, *flags, "-y", "--json", stdin=draft).out)["changes"]

    made = [c["path"] for c in changes if c["path"].endswith(".md")]
    assert made and sorted(str(project.root / p) for p in published(project)) == sorted(
        made * bool(flags)
    )
