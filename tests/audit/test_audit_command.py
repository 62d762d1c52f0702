import pytest
from audit_support import (
    DEPLOY,
    INVOICES,
    add_lines,
    apply,
    claude_note,
    faults,
    findings,
    vault_note,
)
from support import days_ago, files_under, made_up_token

from strata_tui.audit.dismissals import dismiss, undismiss
from strata_tui.audit.run import run_audit
from strata_tui.errors import WriteError


def test_the_exit_code_is_one_for_faults_and_zero_for_hints(project):
    claude_note(project, "cache", "TODO")
    assert project.run("audit").code == 0

    orphan = claude_note(project, "deploy", listed=False)

    result = project.run("audit", "--json")
    assert result.code == 1
    assert {"id", "line", "message"} < result.json[0].keys()
    wanted = {
        "check": "orphan",
        "severity": "warning",
        "path": str(orphan),
        "fix": "add to the index",
    }
    assert result.json[0].items() > wanted.items()


def test_many_findings_of_a_kind_fold_and_check_lists_them(project):
    for number in range(30):
        claude_note(
            project, f"note-{number}", f"Fact {number} is worth keeping here.", listed=False
        )

    assert "and 25 more" in project.run("audit").out
    assert project.run("audit", "--check", "orphan").out.count("fix: add to the index") == 30
    assert project.run("audit", "--check", "orfan").code == 2


def test_fix_loses_nothing_needs_one_undo_and_leaves_nothing_for_a_second_run(project):
    undated = vault_note(project, "deploy")
    project.write(undated, undated.read_text().replace("date:", "written:"))
    add_lines(project, project.store / "MEMORY.md", "- `gone.md` — Gone")
    claude_note(project, "money", f"{INVOICES} [[nowhere]] {made_up_token()}", listed=False)
    before = project.memory_files()

    assert project.run("audit", "--fix", "--dry-run").code == 1
    assert project.memory_files() == before
    assert project.run("audit", "--fix", "--yes").code == 1

    assert sorted(check for check, _ in faults(project)) == ["broken-link", "orphan", "secret"]
    after = project.memory_files()
    project.run("audit", "--fix", "--yes")
    assert project.memory_files() == after
    project.run("undo", "--yes")
    assert project.memory_files() == before


def test_apply_takes_a_fix_that_needs_judgement(project):
    note = claude_note(project, "ci", f"{DEPLOY} {made_up_token()}")

    assert project.run("audit", "--apply", "nothing", "--yes").code == 2
    assert project.run("audit", "--apply", findings(project)[0].id, "--yes").code == 0
    assert "[REDACTED]" in note.read_text()


def test_a_file_is_edited_before_another_fix_moves_it(project):
    note = vault_note(project, "old", f"{DEPLOY} {made_up_token()}", category="error", age=90)

    apply(project, findings(project, "decay")[0].fix, findings(project, "secret")[0].fix)

    assert not note.exists()
    assert findings(project) == []


def test_a_dismissal_lasts_until_the_text_changes(project):
    note = claude_note(project, "deploy", f"{DEPLOY} [[nowhere]]")
    workspace, found = project.loader().workspace, findings(project)
    dismiss(workspace, found)
    note.touch()
    claude_note(project, "money", INVOICES)
    assert findings(project) == []

    undismiss(workspace, found)
    assert findings(project) == found

    assert project.run("audit", "--dismiss", found[0].id).code == 0
    assert project.run("audit").code == 0
    assert [each["id"] for each in project.json("audit", "--dismissed")] == [found[0].id]
    add_lines(project, note, "More.")
    assert findings(project) == found


def test_read_only_writes_nothing_anywhere(project):
    vault_note(project, "deploy").unlink()
    before = files_under(project.home)

    assert project.run("--read-only", "audit").code == 1
    assert project.run("--read-only", "audit", "--fix", "--yes").code == 4
    loader = project.loader(read_only=True)
    with pytest.raises(WriteError, match="read-only"):
        dismiss(loader.workspace, run_audit(loader, loader.load()))
    assert files_under(project.home) == before


def test_a_state_file_that_stops_one_check_is_named_and_the_others_run(project):
    claude_note(project, "deploy", listed=False)
    mark = project.write(project.state / "closes/1.json", '{"version": 99}')

    assert [(f.check, f.path == mark) for f in findings(project)] == [
        ("unreadable", True),
        ("orphan", False),
    ]


def test_progress_rises_to_its_total(project):
    claude_note(project, "deploy")
    loader, steps = project.loader(), []

    run_audit(loader, loader.load(), progress=lambda *step: steps.append(step))

    assert steps == sorted(steps)
    assert steps[-1][0] == steps[-1][1]


@pytest.mark.parametrize(
    "marker",
    [
        None,
        (
            ".claude/memory/MEMORY.md",
            "# Memory — Hot cache\n\n**Current state:** New.\n\n---\n\n## Entries\n",
        ),
        (
            ".claude/chronicles/latest.md",
            "# Current Project State\n**Last updated:** 2026-01-05 09:12\n",
        ),
    ],
    ids=["stratavarious", "memory-kit", "memento"],
)
def test_fifty_closes_leave_no_error_or_warning(project, marker):
    if marker:
        project.write(*marker)
    for n in range(50):
        project.commit(f"Step {n}", {f"src/step{n}.py": f"step = {n}\n"}, days_ago(60 - n))
        body = f"Step {n} failed because the queue was full; raise its limit to {n}00 and run it again."
        project.close(
            id=f"step-{n % 7}",
            goal=f"Build step {n}",
            files=[f"src/step{n}.py"],
            decisions=[{"text": f"Keep step {n} apart", "why": "It is simpler"}],
            dead_ends=[{"text": f"Inlining step {n}", "why": "Too slow"}],
            facts=[f"Step {n} takes {n} seconds"],
            preferences=["Small commits"],
            next_steps=[f"Build step {n + 1}"],
            notes=[{"title": f"Queue {n} overflows", "category": "error", "body": body}],
        )
        project.git("rm", "-q", f"src/step{n}.py")

    assert faults(project) == []
