import json
from datetime import date
from itertools import combinations

import pytest
from audit_support import (
    DEPLOY,
    INVOICES,
    add_lines,
    apply,
    claude_note,
    findings,
    settles_and_undoes,
    vault_note,
)

from benchmarks.vault import generate

CHINESE = (
    "部署前先检查蓝色集群的告警，等待十分钟，确认错误率没有上升之后再切换到绿色集群并打上版本标签。"
)
RUSSIAN = "Перед выкладкой проверьте синий кластер и подождите десять минут, а если ошибок нет, переключите трафик на зелёный кластер и поставьте метку."


@pytest.mark.parametrize(
    ("text", "copy"),
    [
        (DEPLOY, DEPLOY.replace("ten", "fifteen").replace("Friday", "Thursday")),
        (DEPLOY, "\n".join(reversed(DEPLOY.upper().split("\n")))),
        (CHINESE, CHINESE.replace("十分钟", "五分钟")),
        (RUSSIAN, RUSSIAN.replace("десять", "пять")),
    ],
)
def test_retitled_and_edited_copies_are_found_in_any_script(project, text, copy):
    older = vault_note(project, "one", text, age=9)
    newer = vault_note(project, "two", copy)

    (found,) = findings(project, "duplicate")

    assert (found.path, found.related, found.severity) == (newer, (older,), "info")


def test_plain_copies_are_one_warning(project):
    notes = [vault_note(project, f"copy-{n}", title="Deploys") for n in range(9)]

    (found,) = findings(project, "duplicate")

    assert found.severity == "warning"
    assert {found.path, *found.related} == set(notes)


def test_look_alikes_are_not_copies(project):
    vault_note(project, "a", DEPLOY, title="Notes")
    vault_note(project, "b", INVOICES, title="Notes")
    vault_note(project, "c", "The staging database listens on port 5432.")
    vault_note(project, "d", "The production database listens on port 5433.")
    vault_note(project, "e", "To be written.", title="部署")
    vault_note(project, "f", "To be written.", title="发票")
    vault_note(project, "g", DEPLOY, title="Notes", owner="blog")
    for agent in ("reviewer", "tester"):
        claude_note(
            project, "money", INVOICES, folder=project.root / ".claude/agent-memory" / agent
        )

    assert findings(project, "duplicate", all_projects=True) == []


@pytest.mark.parametrize(("choice", "kept", "merged"), [(0, "long", "short"), (1, "short", "long")])
def test_a_merge_in_either_direction_loses_nothing_and_repoints_links(
    project, choice, kept, merged
):
    folder = project.auto_memory
    claude_note(project, "short", f"{DEPLOY}\n\nAsk Dana.")
    claude_note(project, "long", f"{DEPLOY}\n\nRun:\n```sh\nmake deploy STAGE=blue\n```")
    citing = claude_note(project, "money", f"{INVOICES} See [[{merged}]] and [it]({merged}.md).")
    copy = (folder / f"{merged}.md").read_text()

    fixed = settles_and_undoes(project, "duplicate", choice)

    assert fixed[folder / f"_archive/{merged}.md"] == copy
    assert fixed[folder / f"{kept}.md"].count("blue cluster") == 1
    assert "Ask Dana." in fixed[folder / f"{kept}.md"]
    assert "```sh\nmake deploy STAGE=blue\n```" in fixed[folder / f"{kept}.md"]
    assert f"See [[{kept}]] and [it]({kept}.md)." in fixed[citing]
    assert merged not in fixed[folder / "MEMORY.md"]


def test_an_unlisted_keeper_takes_over_the_row(project):
    claude_note(project, "short")
    claude_note(project, "long", f"{DEPLOY} Ask Dana.", listed=False)

    fixed = settles_and_undoes(project, "duplicate")

    assert fixed[project.auto_memory / "MEMORY.md"] == "- [short](long.md) — a hint\n"


def test_a_merge_ticked_together_with_its_orphans_leaves_one_row(project):
    claude_note(project, "short", listed=False)
    claude_note(project, "long", f"{DEPLOY} Ask Dana.", listed=False)

    apply(project, *(finding.fix for finding in findings(project)))

    assert findings(project) == []
    assert (project.auto_memory / "MEMORY.md").read_text() == "- [long](long.md) — A note\n"


def test_a_global_note_is_never_merged_into_one_project(project):
    vault_note(project, "everyone", owner="global")
    add_lines(project, vault_note(project, "ours"), "Ask Dana.")

    assert [fix.label for fix in findings(project, "duplicate")[0].fixes] == [
        "merge into everyone.md"
    ]
    settles_and_undoes(project, "duplicate")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_planted_copies_are_found_among_a_thousand_notes(project, seed):
    generate(project.store.parent, 1000, seed, date.today())
    truth = json.loads((project.store.parent / "truth.json").read_text())
    planted = {frozenset((pair["a"], pair["b"])) for pair in truth["duplicates"]}

    found = findings(project, all_projects=True)

    pairs = {
        frozenset(path.name for path in pair)
        for finding in found
        if finding.check == "duplicate"
        for pair in combinations((finding.path, *finding.related), 2)
    }
    assert len(planted) == 30
    assert len(pairs & planted) >= 29
    assert len(pairs - planted) <= 2
    assert {f.check for f in found if f.severity != "info"} == {"duplicate", "over-limit"}
