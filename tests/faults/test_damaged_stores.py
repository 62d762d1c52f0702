"""Our cache, our state and katra's ledger, each damaged in turn."""

import json
import os

import pytest
from children import in_child, limited
from support import files_under

DAMAGE = {
    "noise": lambda data: b"\xff\0" * 3000,
    "cut short": lambda data: data[: len(data) // 2],
    "another shape": lambda data: b'{"version": 1, "notes": 3, "sessions": [null], "draft": 1}',
}
READERS = [("list",), ("search", "rounding"), ("audit",), ("patterns",), ("context", "--brief")]


@pytest.fixture
def used(project):
    project.write(
        project.auto_memory / "a.md", "---\nname: a\ntype: project\n---\n# Rounding\nPer line.\n"
    )
    session = project.transcript("s").prompt("Never use floats for money.").reply("Noted.")
    os.utime(session.path, (1e9, 1e9))
    project.close(goal="Fix the rounding", dead_ends=["Floats"], notes=["Rounding is per line"])
    return project


def damage_all(folder, how):
    files = files_under(folder)
    assert files
    for path, data in files.items():
        path.write_bytes(DAMAGE[how](data))


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_cache_changes_no_answer(used, how):
    answers = [in_child(used, *reader, prepare=limited(CPU=20)) for reader in READERS]
    damage_all(used.home / ".cache", how)
    assert [in_child(used, *reader, prepare=limited(CPU=20)) for reader in READERS] == answers


@pytest.mark.parametrize("how", DAMAGE)
def test_damaged_state_stops_neither_reading_nor_the_next_close(used, how):
    used.run("inbox")
    damage_all(used.home / ".local/state", how)
    for reader in (*READERS, ("status",), ("inbox",), ("history",)):
        assert used.run(*reader).code in (0, 1), reader
    assert "damaged" in used.close(id="next", goal="Go on").err
    assert "next" in used.titles("session")


def test_a_damaged_ledger_is_kept_and_begun_anew(used):
    used.write("katra/config.yml", "title: Shop\n")
    ledger = used.write("katra/.state/memory-ledger.json", '{"generations": [{"pa')
    result = used.run("inbox", "ignore", "a.md", "--reason", "Trivia", "--yes")

    assert (result.code, "damaged" in result.err) == (0, True)
    assert [row["state"] for row in json.loads(ledger.read_text())["generations"]] == ["ignored"]
    assert b'{"generations": [{"pa' in files_under(ledger.parent).values()
