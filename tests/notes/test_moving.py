import pytest
from curating import claude_notes, curated, vault_note
from support import Project, days_ago

from strata_tui.sessions.opened import read_openings
from strata_tui.store.table import NOTE_VERSIONS
from strata_tui.transcripts.readers import list_sessions


@pytest.fixture
def blog(project, home):
    other = Project(home / "code/blog")
    other.transcript("b").prompt("Hello").reply("Hi")
    return other


def untracked(project):
    return project.git("status", "--porcelain", "-uall").split()[1::2]


def test_a_new_type_changes_the_prefix_of_the_file(project):
    folder = claude_notes(project)
    files = curated(project, "move", "deploy-rule", "--to", "project")

    assert "  type: project\n" in files[folder / "project_deploys.md"]
    assert "- [Deploy from main](project_deploys.md) — never" in files[folder / "MEMORY.md"]


def test_a_long_row_reaches_another_project_whole(project, blog):
    index, hint = claude_notes(project) / "MEMORY.md", "in a file, " + "which changes often, " * 9
    project.write(index, index.read_text().replace("in a file", f"{hint}so look"))

    assert project.run("note", "move", "tax", "--to", str(blog.root), "--yes").code == 0

    assert f"(tax.md) — {hint}so look\n" in (blog.auto_memory / "MEMORY.md").read_text()


def test_a_new_note_is_still_new_after_many_undone_changes(project):
    project.write(project.auto_memory / "tax.md", "---\nname: tax\n---\n\nRates are in a file.\n")
    waiting = project.json("inbox")

    for number in range(NOTE_VERSIONS.most):
        for command in (("note", "tag", "tax", f"t{number}"), ("undo",)):
            assert project.run(*command, "--yes").code == 0
            assert project.json("inbox") == waiting


def test_a_moved_note_is_still_known_to_have_been_opened(project):
    folder, workspace = claude_notes(project), project.loader().workspace
    reading = {"file_path": str(folder / "tax.md")}
    project.transcript("a", days_ago(3)).prompt("Go").call("Read", reading)
    read_openings(workspace, list_sessions(workspace)[0])
    project.run("note", "rename", "tax", "Rates", "--yes")
    assert read_openings(workspace, []).last[str(folder / "rates.md")].date() == days_ago(3).date()


def test_a_vault_note_changes_folder_and_section(project):
    index = "# StrataVarious Vault — Index\n\n## Decisions\n\n- `a.md` — Rates\n\n## Errors\n"
    project.write(project.store / "MEMORY.md", index)
    vault_note(project, "decisions/a.md", "Rates", body="See [b](b.md).")
    vault_note(project, "decisions/b.md", "Other", body="See [a](a.md).")
    files = curated(project, "move", "Rates", "--to", "errors")

    assert "categorie: error\n" in files[project.vault / "errors/a.md"]
    assert "[b](../decisions/b.md)" in files[project.vault / "errors/a.md"]
    assert "[a](../errors/a.md)" in files[project.vault / "decisions/b.md"]
    assert files[project.store / "MEMORY.md"].endswith("\n## Errors\n\n- `a.md` — Rates\n")
    assert files[project.store / "MEMORY.md"].count("a.md") == 1


def test_linked_notes_move_to_another_project_with_their_rows(project, blog):
    folder = claude_notes(project)

    def check():
        assert blog.json("inbox") == []
        assert [each for each in blog.json("audit") if each["check"] == "broken-link"] == []

    files = curated(project, "move", "deploy-rule", "tax", "--to", "blog", check=check)
    assert blog.json("inbox") == []
    assert files[blog.auto_memory / "MEMORY.md"] == (
        "- [Deploy from main](feedback_deploys.md) — never from a branch\n"
        "- [Tax rates](tax.md) — in a file\n"
    )
    moved = files[blog.auto_memory / "feedback_deploys.md"]
    assert f"[release](../../{folder.parent.name}/memory/release.md)" in moved
    assert "[the rates](tax.md#vat)" in moved


@pytest.mark.parametrize(
    ("place", "folder", "seen"), [("all", "_global", 1), ("../blog", "blog", 0)]
)
def test_a_vault_note_changes_owner(project, blog, place, folder, seen):
    project.write(project.vault / ".v2-migrated", "")
    vault_note(project, "webshop/decisions/a.md", "Rates")

    def check():
        assert (blog.titles("note"), project.titles("note")) == (["Rates"], ["Rates"] * seen)

    files = curated(project, "move", "Rates", "--to", place, check=check)
    assert project.vault / folder / "decisions/a.md" in files


def test_a_concept_becomes_a_note_of_a_project_without_the_kit(project, blog):
    project.write("context/handoffs/HANDOFF-TEMPLATE.md", "# Handoff\n")
    header = "---\ntitle: One\nupdated: 2025-03-13\n---"
    project.write("knowledge/concepts/one.md", f"{header}\n\nNumbers never repeat.\n")

    def check():
        (note,) = blog.json("list", "--kind", "note")
        assert (note["title"], note["date"]) == ("One", "2025-03-13")

    files = curated(project, "move", "One", "--to", "blog", check=check)
    assert project.root / "knowledge/concepts/_archive/one.md" in files


@pytest.mark.parametrize("place", ["all", "blog"])
def test_a_subagents_first_note_in_a_place_gets_an_index(project, blog, place):
    folder, row = ".claude/agent-memory/clerk", "- [Tax](tax.md) — in a file\n"
    project.write(f"{folder}/tax.md", "# Tax\n\nRates live in a file.\n")
    project.write(f"{folder}/MEMORY.md", row)

    result = project.run("note", "move", "tax", "--to", place, "--yes")

    home = project.claude if place == "all" else blog.root / ".claude"
    assert (home / "agent-memory/clerk/MEMORY.md").read_text() == row
    assert ("memory: user" in result.err) == (place == "all")


def test_claudes_note_reaches_all_projects_as_a_rule(project):
    folder = claude_notes(project)
    files = curated(project, "move", "deploy-rule", "--to", "all")

    rule = files[project.claude / "rules/deploy-from-main.md"]
    assert rule.startswith(
        "# Deploy from main\n\nDeploys go from main\n\nDeploy from main only. See [release](../projects"
    )
    assert folder / "_archive/feedback_deploys.md" in files


@pytest.mark.parametrize(
    ("note", "flags", "config", "is_shared"),
    [
        ("deploy-rule", [], "", False),
        ("deploy-rule", [], "share_with_team = true", False),
        ("deploy-rule", ["--share"], "", True),
        ("tax", [], "", False),
        ("tax", [], "share_with_team = true", True),
    ],
)
def test_a_rule_stays_out_of_git_until_it_is_shared(project, note, flags, config, is_shared):
    claude_notes(project)
    project.write(project.home / ".config/strata-tui/config.toml", config)
    project.run("note", "move", note, "--to", "rule", *flags, "--yes")

    assert len(list((project.root / ".claude/rules").iterdir())) == 1
    assert bool(untracked(project)) == is_shared


@pytest.mark.parametrize("command", [("rename", "mine", "Other"), ("forget", "mine")])
def test_a_file_that_git_ignored_by_name_stays_ignored(project, command):
    project.write(".claude/agent-memory/tester/mine.md", "---\nname: mine\n---\nText.\n")
    project.write(".git/info/exclude", "/.claude/agent-memory/tester/mine.md\n")
    assert project.run("note", *command, "--yes").code == 0
    assert untracked(project) == []


def test_a_personal_note_is_not_merged_into_a_shared_one_unasked(project):
    claude_notes(project)
    project.commit("Add", {".claude/agent-memory/tester/team.md": "# Team\n\nText.\n"})
    refused = project.run("note", "merge", "deploy-rule", "team", "--yes")

    assert (refused.code, "is about you" in refused.err, untracked(project)) == (2, True, [])
    assert project.run("note", "merge", "deploy-rule", "team", "--share", "--yes").code == 0


@pytest.mark.parametrize("uses_kit", [False, True])
def test_a_rule_says_its_title_once_and_all_else_as_the_note_did(project, uses_kit):
    body = "Rates change in January.\n\n```sh\n# a comment\n```\n\n# Sources\n\nThe ministry."
    vault_note(project, "rates.md", "Tax rates", body=body)
    if uses_kit:
        project.write("context/handoffs/HANDOFF-TEMPLATE.md", "")

    rule = curated(project, "move", "rates", "--to", "rule")[
        project.root / ".claude/rules/tax-rates.md"
    ]

    assert ("last-reviewed" in rule) == uses_kit
    assert rule.split("---\n\n")[-1] == f"# Tax rates\n\n{body.replace('# S', '## S')}\n"
