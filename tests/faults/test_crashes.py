"""A process that dies while writing leaves all of its change or none."""

import signal
from itertools import count

import pytest
from busy_day import Snapshot, leftovers, picture, prepare_close, prepare_fix, prepare_undo
from children import at_operation, in_child, no_space, replacing, signalled

from strata_tui.host import locks


@pytest.fixture(autouse=True)
def no_wait_for_a_lock_without_a_pid(monkeypatch):
    monkeypatch.setattr(locks, "_PID_GRACE_SECONDS", 0)


def both_sides(project, command):
    snapshot, before = Snapshot(project), picture(project)
    assert project.run(*command).code in (0, 1)
    after = picture(project)
    assert after != before
    snapshot.restore()
    return snapshot, before, after


def killed_half_way(project):
    """Working memory has been replaced, and the graveyard not yet."""
    command, before = prepare_close(project), picture(project)
    kill = at_operation(1, signalled(), replacing(project.graveyard))
    assert in_child(project, *command, prepare=kill).code == -signal.SIGKILL
    assert "Round per line" in project.working_memory.read_text()
    return before


@pytest.mark.parametrize("prepare", [prepare_close, prepare_fix, prepare_undo])
def test_a_kill_at_every_file_operation(project, prepare):
    command, torn = prepare(project), 0
    snapshot, before, after = both_sides(project, command)
    for number in count(1):
        result = in_child(project, *command, prepare=at_operation(number, signalled()))
        if result.code != -signal.SIGKILL:
            break
        torn += picture(project) not in (before, after)
        assert project.run("history").code == 0
        now = picture(project)
        assert now in (before, after), f"operation {number}"
        assert leftovers(project) == [], f"operation {number}"
        if now == after:
            snapshot.restore()
    assert picture(project) == after
    assert torn > 3


def test_a_kill_at_every_operation_of_the_recovery_itself(project):
    before, snapshot = killed_half_way(project), Snapshot(project)
    for number in count(1):
        if in_child(project, "history", prepare=at_operation(number, signalled())).code == 0:
            break
        project.run("history")
        assert (picture(project), leftovers(project)) == (before, []), f"operation {number}"
        snapshot.restore()
    assert number > 5


def test_a_full_disk_at_every_operation_that_needs_room(project):
    command = prepare_close(project)
    snapshot, before, after = both_sides(project, command)
    optional = {project.handoff, project.store / "session-buffer.md", project.store / "MEMORY.md"}
    reached, refusals = project.home.with_name("reached"), 0

    def fail():
        reached.touch()
        no_space()

    for number in count(1):
        full = at_operation(number, fail, lambda event, _: event in ("open", "os.mkdir"))
        result, now = in_child(project, *command, prepare=full), picture(project)
        if not reached.exists():
            break
        reached.unlink()
        assert leftovers(project) == []
        if result.code:
            assert (result.code, now) == (4, before)
            assert "no space left on device" in result.err
            refusals += 1
        else:
            missed = {path for path in after if now.get(path) != after[path]}
            assert missed <= optional
            assert not missed or "Not written: " in result.err
            snapshot.restore()
    assert refusals > 10


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_takes_the_change_back_at_once(project, number):
    command, before = prepare_close(project), picture(project)
    stop = at_operation(1, signalled(number), replacing(project.graveyard))

    def prepare():
        signal.signal(
            number, signal.default_int_handler if number == signal.SIGINT else signal.SIG_DFL
        )
        stop()

    assert in_child(project, *command, prepare=prepare).code == 128 + number
    assert (picture(project), leftovers(project)) == (before, [])


def test_a_read_only_run_leaves_the_recovery_to_the_next(project):
    before, torn = killed_half_way(project), picture(project)
    assert (project.run("--read-only", "list").code, picture(project)) == (0, torn)
    assert "(Close rounding) was taken back" in project.run("list").err
    assert picture(project) == before


def test_recovery_keeps_what_others_wrote_since(project):
    before = killed_half_way(project)
    project.write(
        project.working_memory,
        project.working_memory.read_text().replace("# Working Memory", "# Mine"),
    )
    project.run("list")
    assert project.working_memory.read_bytes() == before[project.working_memory].replace(
        b"# Working Memory", b"# Mine"
    )


def test_recovery_names_a_file_that_it_cannot_take_back_and_keeps_both_versions(project):
    before = killed_half_way(project)
    edited = project.working_memory.read_text().replace("Round per line", "Mine")
    project.write(project.working_memory, edited)

    assert f"except in {project.working_memory}" in project.run("list").err
    assert project.working_memory.read_text() == edited
    assert before[project.working_memory] in [
        p.read_bytes() for p in project.home.rglob("*.before")
    ]


@pytest.mark.parametrize(
    "junk", [b"", b"\xff{", b'{"version": 1e999}', b'{"version": 1, "steps": 3}', None]
)
def test_a_corrupt_journal_is_set_aside_with_its_bytes(project, junk):
    before = killed_half_way(project)
    (record,) = project.home.rglob("journal/record.json")
    record.unlink() if junk is None else record.write_bytes(junk)

    assert "it is damaged. What it held is in" in project.run("list").err
    assert before[project.working_memory] in [
        p.read_bytes() for p in project.home.rglob("*.before")
    ]
    assert project.run("remember", "Prices are in cents", "--yes").code == 0


def test_a_file_in_the_journals_place_does_not_block_writing(project):
    project.write(project.home / ".local/state/strata-tui/journal", "junk")
    assert project.run("remember", "Prices are in cents", "--yes").code == 0
