import pytest
from audit_support import (
    add_lines,
    apply,
    claude_note,
    faults,
    findings,
    settles_and_undoes,
    vault_note,
)

from strata_tui.audit.moves import Move, move_table


def long_index(project, rows=230, words=3):
    lines = [f"- Entry {n} is about {'topic ' * words}number{n}" for n in range(1, rows + 1)]
    return add_lines(project, project.auto_memory / "MEMORY.md", *lines)


def table_of(project):
    loader = project.loader()
    return move_table(loader, loader.load(), findings(project, "over-limit")[0])


def test_the_cut_names_what_is_lost(project):
    index = long_index(project, 203)

    (found,) = findings(project, "over-limit")

    assert (found.path, found.line, found.severity) == (index, 201, "error")
    assert "3 lines never loaded, from “Entry 201" in found.message
    assert [line.split()[2] for line in found.evidence] == ["201", "202", "203"]


def test_a_full_index_is_healthy_and_comments_do_not_count(project):
    add_lines(
        project, project.auto_memory / "MEMORY.md", "---", "a: b", "---", "<!-- a", "b -->", ""
    )
    long_index(project, 200)

    assert findings(project, "over-limit") == []


@pytest.mark.parametrize(("rows", "words"), [(230, 3), (60, 90)])
def test_the_offered_moves_settle_it_and_lose_no_line(project, rows, words):
    index = long_index(project, rows, words)
    lines = index.read_text().splitlines()

    assert not findings(project, "over-limit")[0].fix.safe
    fixed = settles_and_undoes(project, "over-limit")

    assert set(lines) <= {line for text in fixed.values() for line in text.splitlines()}
    assert "(more-from-memory-md.md)" in fixed[index]


def test_archived_rows_keep_their_notes_within_reach(project):
    for number in range(205):
        claude_note(project, f"note-{number}", f"Fact {number}.")

    settles_and_undoes(project, "over-limit")


def test_topics_become_notes(project):
    index = project.auto_memory / "MEMORY.md"
    for topic in range(12):
        add_lines(
            project, index, f"## Topic {topic}", *(f"- Point {topic}.{n}" for n in range(18)), ""
        )

    fixed = settles_and_undoes(project, "over-limit")

    assert "## Topic 0\n- [Topic 0](topic-0.md)\n" in fixed[index]
    assert "- Point 0.17" in fixed[index.with_name("topic-0.md")]
    assert "- Point 9.17" in fixed[index]


def test_each_move_leaves_a_pointer_and_the_size_is_as_foretold(project):
    note = claude_note(project, "deploy")
    index = add_lines(
        project, note.with_name("MEMORY.md"), "- Always run the linter", f"- {'long ' * 60}end"
    )
    long_index(project, 200)
    table = table_of(project)
    linked, rule, long, plain, *_, spare, other, last = table.rows
    choices = {
        linked: Move.MERGE,
        rule: Move.RULE,
        long: Move.SHORTEN,
        plain: Move.NOTE,
        last: Move.UP,
    }
    choices |= {spare: Move.ARCHIVE, other: Move.ARCHIVE}
    assert all(move in table.moves_for(row) for row, move in choices.items())
    assert Move.MERGE not in table.moves_for(plain)
    assert table.is_lost(last) and not table.is_lost(plain)
    foretold = table.after(choices)

    apply(project, table.fix(choices))

    lines = index.read_text().splitlines()
    assert lines[:2] == [last.text, "- [deploy](deploy.md)"]
    assert "a hint" in note.read_text()
    assert lines[2].endswith("/.claude/rules/always-run-the-linter.md)")
    assert project.git("status", "--porcelain") == ""
    assert lines[3].endswith("… [more](more-from-memory-md.md)")
    assert lines[4].startswith("- [Entry 1 is about")
    assert lines[-1].startswith("- [2 more entries](more-from-memory-md.md) — Entry 198")
    assert long.text in index.with_name("more-from-memory-md.md").read_text()
    assert (table.before.gauges[0].used, foretold.gauges[0].used) == (203, 202)
    assert table_of(project).before == foretold
    assert [check for check, _ in faults(project)] == ["over-limit"]


def test_moves_keep_what_was_written_since_the_table_was_drawn(project):
    index = long_index(project)
    table = table_of(project)
    fix = table.fix(table.suggested())
    project.write(index, f"- Written meanwhile\n{index.read_text()}")

    apply(project, fix)

    assert index.read_text().startswith("- Written meanwhile\n- Entry 1 ")
    assert faults(project) == []


def test_a_generated_index_is_rebuilt_with_the_newest_notes(project):
    for number in range(220):
        vault_note(project, f"note-{number}", f"Fact {number}.", age=number)

    assert table_of(project) is None
    index = settles_and_undoes(project, "over-limit")[project.store / "MEMORY.md"]

    assert "`note-0.md`" in index
    assert "`note-219.md`" not in index


def test_working_memory_is_rolled_into_the_archive(project):
    blocks = (
        f"## Session — 2026-01-0{n} | work-{n}\n**Objective:** Goal {n}\n" for n in range(1, 6)
    )
    project.write(project.working_memory, "\n---\n\n".join(blocks))

    assert findings(project, "over-limit")[0].fix.safe
    fixed = settles_and_undoes(project, "over-limit")

    assert "Goal 1" in fixed[project.vault / "sessions/2026-01-01-work-1.md"]


def test_a_hot_cache_gives_up_its_oldest_entries_and_keeps_its_header(project):
    entries = "".join(
        f"- [2026-{1 + n // 28:02}-{1 + n % 28:02}] Fact number {n}\n" for n in range(190)
    )
    text = f"# Memory — Hot cache\n\n**Current state:** Shipping.\n\n---\n\n## Entries\n\n{entries}"
    cache = project.write(".claude/memory/MEMORY.md", text)

    fixed = settles_and_undoes(project, "over-limit")

    assert "**Current state:** Shipping." in fixed[cache]
    assert "] Fact number 189\n" in fixed[cache]
    assert "] Fact number 0\n" not in fixed[cache]
    assert any("] Fact number 0\n" in text for text in fixed.values())
