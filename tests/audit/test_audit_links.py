import pytest
from audit_support import (
    INVOICES,
    add_lines,
    claude_note,
    faults,
    findings,
    settles_and_undoes,
    vault_note,
)


def test_a_broken_link_is_reported_in_the_file_that_holds_it(project):
    note = claude_note(project, "deploy", "See [[rollback-steps]] before you deploy anything.")

    (found,) = findings(project, "broken-link")

    assert (found.path, found.line, found.severity) == (note, 7, "warning")
    assert "rollback-steps" in found.message
    assert "See rollback-steps before" in settles_and_undoes(project, "broken-link")[note]


@pytest.mark.parametrize(
    "text",
    [
        "[[money_rules]], [[Money-Rules]] and [[Rounding, per line]] and [[Round/per line]]",
        "[the readme](README.md), [again](/README.md#top) and [web](https://example.com/a.md)",
        "`[[gone]]` and `[a](gone.md)`\n```\n[[gone]]\n```\n<!-- [b](gone.md) -->",
        "Link with [[name]], as in [Title](file.md) or [log](logs/YYYY-MM-DD.md).",
        "Test with [[ -f x ]] and see [theirs](/Users/someone/code/app/NOTES.md).",
        "Add a [[tool.mypy.overrides]] table, and read rows[[i]] in R.",
        "The [guide](guides/setup.md) is written from the docs folder.",
    ],
)
def test_healthy_links_and_examples_are_not_broken(project, text):
    project.commit("Guide", {"docs/guides/setup.md": "# Setup\n"})
    claude_note(project, "money_rules", INVOICES, name="Round/per line")
    claude_note(project, "deploy", text)

    assert faults(project) == []


def test_instructions_may_link_to_ignored_files_and_use_double_brackets(project):
    project.write(".gitignore", "local.md\n")
    project.write("CLAUDE.md", "See [mine](local.md). Our wiki writes [[Some Page]].\n")

    assert faults(project) == []


def test_a_free_form_index_may_list_project_files(project):
    project.write(project.auto_memory / "MEMORY.md", "- `README.md` — intro\n- `PLAN.md` — to do\n")

    assert faults(project) == []


def test_removing_a_link_spares_the_others_on_its_line(project):
    claude_note(project, "deploy", listed=False)
    index = project.auto_memory / "MEMORY.md"
    add_lines(project, index, "- [Gone](gone.md), [Deploy](deploy.md)", "- [Lost](lost.md) — why")

    assert settles_and_undoes(project, "broken-link")[index] == "- Gone, [Deploy](deploy.md)\n"


def test_a_row_for_a_moved_note_is_repointed_only_when_asked(project):
    note = claude_note(project, "deploy", listed=False)
    index = add_lines(project, project.auto_memory / "MEMORY.md", "- [Deploy](deploy.md#top)")
    project.run("inbox")
    claude_note(project, "ops/deploy", listed=False).write_bytes(note.read_bytes())
    note.unlink()

    assert not findings(project, "broken-link")[0].fix.safe
    assert settles_and_undoes(project, "broken-link")[index] == "- [Deploy](ops/deploy.md#top)\n"


@pytest.mark.parametrize("target", ["api/notes.md", "../other/notes.md"])
def test_a_file_name_alone_does_not_make_a_link_safe_to_repoint(project, target):
    claude_note(project, "notes", INVOICES)
    claude_note(project, "deploy", f"See [the notes]({target}).")

    fixes = [(f.fix.label, f.fix.safe) for f in findings(project, "broken-link")]

    assert fixes == [("point to notes.md", False)]


@pytest.mark.parametrize("is_same", [True, False])
def test_a_link_safely_follows_a_move_that_the_inbox_saw(project, is_same):
    old = claude_note(project, "money", INVOICES, listed=False)
    claude_note(project, "deploy", "See [the rules](money.md).")
    project.run("inbox")
    project.write(project.auto_memory / "ops/money.md", old.read_text() if is_same else "Other.")
    old.unlink()

    assert [f.fix.safe for f in findings(project, "broken-link")] == [is_same]


def test_only_a_generated_row_is_safe_to_remove(project):
    vault_note(project, "deploy").unlink()
    claude_note(project, "deploy").unlink()

    safety = {found.path.parent: found.fix.safe for found in findings(project, "broken-link")}

    assert safety == {project.store: True, project.auto_memory: False}


def test_an_orphan_is_reported_as_the_note_and_added_to_the_index(project):
    claude_note(project, "data")
    note = claude_note(project, "a", INVOICES, listed=False)

    (found,) = findings(project, "orphan")

    assert (found.path, found.severity) == (note, "warning")
    index = settles_and_undoes(project, "orphan")[project.auto_memory / "MEMORY.md"]
    assert index == "- [data](data.md) — a hint\n- [a](a.md) — A note\n"


@pytest.mark.parametrize(
    ("stem", "row", "text"),
    [
        ("money", "", "See [[money]]."),
        ("money", "", "The details are in money.md."),
        ("money", "Rounding is in money.md", "Nothing."),
        ("topics/money", "One file for each topic is in topics/", "Nothing."),
        ("archive/money", "", "Nothing."),
    ],
)
def test_a_note_that_can_be_found_is_no_orphan(project, stem, row, text):
    claude_note(project, "deploy", text)
    claude_note(project, stem, INVOICES, listed=False)
    add_lines(project, project.auto_memory / "MEMORY.md", row)

    assert findings(project, "orphan") == []


@pytest.mark.parametrize("remark", ["> Filtered by project: other", "> Truncated: see the vault"])
def test_notes_that_a_generated_index_leaves_out_are_no_orphans(project, remark):
    vault_note(project, "deploy")
    index = project.write(project.store / "MEMORY.md", "# StrataVarious Vault — Index\n")
    assert len(findings(project, "orphan")) == 1

    add_lines(project, index, remark)

    assert findings(project, "orphan") == []


def test_links_that_a_reader_can_follow_are_no_faults(project):
    project.commit("Add", {"docs/guide.md": "# Guide\n", ".claude/skills/ship/SKILL.md": "Ship.\n"})
    claude_note(project, "feedback_short_commits", INVOICES)
    text = "See [[short-commits]], [[ship]], [it](docs\\guide.md) and [it](../../docs/guide.md)."
    claude_note(project, "deploy", text)

    (found,) = findings(project, "broken-link")

    assert found.severity == "info"
    assert found.message == "../../docs/guide.md is broken; the file is at docs/guide.md"
    settles_and_undoes(project, "broken-link")


def test_a_link_written_from_the_projects_claude_folder_is_a_hint(project):
    project.commit("Add", {".claude/docs/guide.md": "A guide.\n"})
    claude_note(project, "how", "Read [the guide](../docs/guide.md) first.")

    (found,) = findings(project, "broken-link")

    assert found.severity == "info" and found.message.endswith("is at .claude/docs/guide.md")
    settles_and_undoes(project, "broken-link")


def test_another_projects_link_is_not_pointed_at_this_projects_file(project):
    project.commit("Add", {"CLAUDE.md": "Be brief.\n"})
    index = project.claude / "projects/-blog/memory/MEMORY.md"
    project.write(index, "- [Rules](../../CLAUDE.md)\n")

    (found,) = findings(project, "broken-link", all_projects=True)

    assert (found.severity, found.message) == ("info", "../../CLAUDE.md does not exist")


def test_pointing_a_row_at_an_archived_note_is_not_safe(project):
    claude_note(project, "_archive/deploy", listed=False)
    add_lines(project, project.auto_memory / "MEMORY.md", "- [Deploy](deploy.md)")

    assert not findings(project, "broken-link")[0].fix.safe


@pytest.mark.parametrize(
    ("stem", "row", "text"),
    [
        ("step2-plan", "The `step*-plan` files are finished.", INVOICES),
        ("review-03", "Reviews are in review-{month}.md", INVOICES),
        ("README", "", INVOICES),
        ("money", "", f"> **Superseded** by the ledger.\n{INVOICES}"),
    ],
)
def test_a_file_that_is_left_out_on_purpose_is_no_orphan(project, stem, row, text):
    claude_note(project, stem, text, listed=False)
    add_lines(project, project.auto_memory / "MEMORY.md", row)

    assert findings(project, "orphan") == []


@pytest.mark.parametrize("witness", ["inbox", "git"])
def test_a_note_whose_row_was_taken_out_is_not_put_back_unasked(project, witness):
    folder = project.root / ".claude/agent-memory/tester"
    claude_note(project, "money", INVOICES, folder=folder)
    if witness == "inbox":
        project.run("inbox")
    else:
        project.git("add", "-A")
        project.git("commit", "-qm", "Notes")
    project.write(folder / "MEMORY.md", "# Memory\n")

    assert [(f.severity, f.fix.safe) for f in findings(project, "orphan")] == [("info", False)]


def test_an_orphan_says_when_the_index_has_no_room(project):
    add_lines(project, project.auto_memory / "MEMORY.md", *(f"- fact {n}" for n in range(199)))
    claude_note(project, "money", INVOICES, listed=False)
    assert findings(project, "orphan")[0].evidence == ()

    claude_note(project, "deploy", listed=False)

    assert ["no room" in found.evidence[0] for found in findings(project, "orphan")] == [True] * 2


def test_fix_lists_no_note(project):
    claude_note(project, "deploy")
    for stem in ("retired/lint", "old/build", "money"):
        claude_note(project, stem, f"No longer true: {stem} runs on Jenkins.", False, "Builds")
    vault_note(project, "hosting", "Outdated, do not use. We host on Heroku.")
    undated = vault_note(project, "mail", "Replaced by hosting. We mail through Postfix.")
    project.write(undated, undated.read_text().replace("date:", "written:"))
    project.write(project.store / "MEMORY.md", "# StrataVarious Vault — Index\n")
    before = project.memory_files()

    project.run("audit", "--fix", "--yes")

    assert len(findings(project, "orphan")) == 4 and project.memory_files() == before
