import json

import pytest
from audit_support import DEPLOY, INVOICES, claude_note, faults, findings, settles_and_undoes
from support import Project, days_ago

from strata_tui.claude.paths import folder_name
from strata_tui.demo.transcript import Transcript


def memory_of(project, folder, with_session=True):
    if with_session:
        Transcript(project.claude, folder, "old", days_ago(9)).prompt("Work").reply("Done.")
    return project.claude / "projects" / folder_name(folder) / "memory"


@pytest.mark.parametrize("old", ["before/webshop", "code/webshop/.claude/worktrees/fix"])
def test_stranded_memory_is_merged_keeping_both_of_two_clashing_notes(project, old):
    folder, own = memory_of(project, project.home / old), project.auto_memory
    claude_note(project, "deploy", INVOICES, folder=folder)
    claude_note(project, "cache", "Warm the cache first; see [[deploy]].", folder=folder)
    claude_note(project, "deploy", DEPLOY)

    (found,) = findings(project, "stranded")

    assert (found.path, found.severity, found.fix.safe) == (folder, "warning", False)
    fixed = settles_and_undoes(project, "stranded")
    assert DEPLOY in fixed[own / "deploy.md"]
    assert INVOICES in fixed[own / "deploy-2.md"]
    assert "[[deploy-2]]" in fixed[own / "cache.md"]
    assert fixed[own / "MEMORY.md"].count("\n") == 3


def test_a_rename_is_told_by_the_files_that_its_notes_cite(project):
    project.commit("Add", {"src/cart.py": "", "src/tax.py": ""})
    folder = memory_of(project, project.home / "old/shop", with_session=False)
    claude_note(project, "money", "Totals are in `src/cart.py` and `src/tax.py`.", folder=folder)

    assert [f.severity for f in findings(project, "stranded")] == ["warning"]
    assert project.auto_memory / "MEMORY.md" in settles_and_undoes(project, "stranded")


def test_a_vanished_neighbour_is_a_hint_unless_this_project_is_older(project):
    claude_note(project, "deploy", folder=memory_of(project, project.home / "code/shop"))
    assert [f.severity for f in findings(project, "stranded")] == ["info"]

    project.transcript("first", days_ago(20)).prompt("Work").reply("Done.")

    assert findings(project, "stranded") == []
    assert [f.severity for f in findings(project, "stranded", all_projects=True)] == ["info"]


@pytest.mark.parametrize("other", ["work/webshop", "code/webshop-admin", "code/my.app_v2"])
def test_the_memory_of_a_living_project_is_not_stranded(project, other):
    claude_note(Project(project.home / other), "deploy")

    assert findings(project, all_projects=True) == []


def test_two_projects_under_one_folder_name_are_reported(home):
    project, other = Project(home / "my_app"), Project(home / "my-app")
    project.transcript("ours").prompt("Work").reply("Done.")
    assert findings(project, "stranded") == []

    other.transcript("theirs").prompt("Work").reply("Done.")

    assert [(f.severity, f.related) for f in findings(project, "stranded")] == [
        ("warning", (other.root,))
    ]


def test_all_projects_includes_their_auto_memory(project):
    orphan = claude_note(Project(project.home / "code/blog"), "deploy", listed=False)

    assert findings(project) == []
    assert [(f.check, f.path) for f in findings(project, all_projects=True)] == [("orphan", orphan)]
    (found,) = findings(project, all_projects=True)
    assert project.run("audit", "--all", "--apply", found.id, "--yes").code == 0
    assert "(deploy.md)" in orphan.with_name("MEMORY.md").read_text()


def test_auto_memory_that_is_off_names_the_setting(project):
    settings = project.write(".claude/settings.json", '{\n  "autoMemoryEnabled": false\n}\n')
    assert faults(project) == []

    claude_note(project, "deploy")

    assert [(f.path, f.line, f.severity) for f in findings(project, "not-loaded")] == [
        (settings, 2, "warning")
    ]
    assert json.loads(settings_after := settles_and_undoes(project, "not-loaded")[settings])[
        "autoMemoryEnabled"
    ]
    assert settings_after.count("\n") == 3


def test_settings_that_do_not_parse_are_an_error(project):
    settings = project.write(project.claude / "settings.json", '{\n"model": "x",\n}')

    assert [(f.path, f.severity) for f in findings(project, "not-loaded")] == [(settings, "error")]


def test_an_import_that_is_missing_or_too_deep_is_a_warning(project):
    project.write("CLAUDE.md", "Read @docs/gone.md.\n@1.md\n")
    for hop in range(1, 6):
        project.write(f"{hop}.md", f"@{hop + 1}.md\n")

    found = [
        (f.path.name, f.message.split()[0], f.severity) for f in findings(project, "not-loaded")
    ]

    assert found == [("4.md", "@5.md", "warning"), ("CLAUDE.md", "@docs/gone.md", "warning")]


def test_look_alikes_of_imports_are_no_fault(project):
    text = "@README.md, @alice, @types/node, @/lib/db.ts, a@b.md, `@gone.md`, @~/.claude/mine.md\n"
    project.write("CLAUDE.md", text)

    assert faults(project) == []


def test_globs_become_paths(project):
    rule = project.write(
        ".claude/rules/ts.md", "---\nglobs: *.{ts,tsx}, src/**\n---\nUse strict.\n"
    )
    project.write(".claude/rules/py.md", "---\npaths: ['*.py']\nglobs: '*.py'\n---\nUse ruff.\n")
    project.write(".claude/rules/all.md", "---\nglobs: '*'\nalwaysApply: true\n---\nBe brief.\n")

    assert [f.path for f in findings(project, "not-loaded")] == [rule]
    fixed = settles_and_undoes(project, "not-loaded")[rule]
    assert fixed == '---\npaths:\n  - "*.{ts,tsx}"\n  - "src/**"\n---\nUse strict.\n'


def test_missing_hooks_are_a_hint_only_where_claude_was_used(project):
    assert findings(project) == []

    project.transcript("one").prompt("Work").reply("Done.")
    assert [(f.check, f.severity) for f in findings(project)] == [("not-loaded", "info")]

    hook = {"hooks": [{"type": "command", "command": "strata-tui hook"}]}
    project.write(project.claude / "settings.json", json.dumps({"hooks": {"SessionStart": [hook]}}))
    assert findings(project) == []


def test_two_writers_needs_a_plugin_and_not_just_our_own_closes(project):
    claude_note(project, "deploy")
    project.close(goal="Work")
    assert findings(project, "two-writers") == []

    project.write(".claude/settings.json", '{"enabledPlugins": {"stratavarious@market": true}}')

    assert [f.severity for f in findings(project, "two-writers")] == ["info"]


def test_an_import_that_does_not_load_is_given_its_own_reason(project):
    project.write("CLAUDE.md", "@a.mdc @b.md @../c.md\n")
    for name in ("a.mdc", "b.md", "../c.md"):
        project.write(name, "Text.\n")
    project.write(".claude/settings.json", '{"claudeMdExcludes": ["**/b.md"]}')

    assert sorted(
        (f.message.split(",")[0], f.severity) for f in findings(project, "not-loaded")
    ) == [
        ("@../c.md lies outside the launch folder", "info"),
        ("@a.mdc has an extension that Claude Code does not import", "warning"),
        ("@b.md matches claudeMdExcludes", "info"),
    ]
