"""What the writer keeps of a file, of a change and of itself."""

import json
import os
import stat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import files_under, made_up_token

from strata_tui.errors import WriteError
from strata_tui.host.files import MAX_FILE_BYTES
from strata_tui.store.state import files_of
from strata_tui.store.table import DISMISSED, HISTORY
from strata_tui.writing import history
from strata_tui.writing.diff import hunks, merged
from strata_tui.writing.proposal import propose
from strata_tui.writing.undo import propose_undo
from strata_tui.writing.writer import commit

NEWER = json.dumps({"version": 2, "something": "new"}).encode()


@pytest.fixture
def workspace(project):
    return project.loader().workspace


def append(workspace, path, text="two\n"):
    return commit(
        workspace, propose("Add", lambda edits: edits.write(path, edits.read(path) + text))
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"one\r\n", b"one\r\ntwo\r\n"),
        (b"\xef\xbb\xbfone\n", b"\xef\xbb\xbfone\ntwo\n"),
        ("one\n".encode("utf-16"), "one\ntwo\n".encode("utf-16")),
        (b"caf\xe9\n", b"caf\xe9\ntwo\n"),
    ],
)
def test_a_file_keeps_its_encoding_and_mode_and_is_undone_exactly(
    project, workspace, before, after
):
    path = project.write("a.md", before)
    path.chmod(0o640)
    append(workspace, path)
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (after, 0o640)
    commit(workspace, propose_undo(workspace))
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (before, 0o640)


def test_a_link_in_the_persons_home_is_followed_and_stays_a_link(project, workspace, home):
    real = project.write(home / "dotfiles/a.md", "one\n")
    (home / "a.md").symlink_to(real)
    append(workspace, home / "a.md")
    assert ((home / "a.md").is_symlink(), real.read_text()) == (True, "one\ntwo\n")


def test_an_undo_does_not_follow_a_link_that_has_since_led_out(project, workspace, home):
    append(workspace, project.root / "docs/a.md")
    (project.root / "docs").rename(home / "outside")
    (project.root / "docs").symlink_to(home / "outside")
    with pytest.raises(WriteError, match="a link leads to"):
        commit(workspace, propose_undo(workspace))
    assert (home / "outside/a.md").read_text() == "two\n"


def test_a_group_that_may_fail_fails_whole(project, workspace):
    def build(edits):
        edits.write(project.root / "kept.md", "Text")
        with edits.group("pair", best_effort=True):
            edits.write(project.root / "first.md", "Text")
            edits.write(project.root / "README.md/second.md", "Text")

    receipt = commit(workspace, propose("Write", build))
    assert sorted(os.listdir(project.root)) == [".git", "README.md", "kept.md"]
    assert ([change.path.name for change in receipt.changes], len(receipt.warnings)) == (
        ["kept.md"],
        1,
    )


def test_a_file_is_not_grown_past_what_can_be_read_back(project, workspace):
    path = project.root / "a.md"
    with pytest.raises(WriteError, match="would be larger than 8 MiB"):
        commit(
            workspace,
            propose("Add", lambda edits: edits.restore(path, b"a" * (MAX_FILE_BYTES + 1))),
        )
    assert not path.exists()


@pytest.mark.parametrize(
    ("limit", "value", "kept"), [("most", 2, ["4", "3"]), ("most_bytes", 1, ["4"])]
)
def test_the_history_is_bounded_but_spares_a_newer_format(
    project, workspace, monkeypatch, limit, value, kept
):
    monkeypatch.setattr(HISTORY, limit, value)
    newer = project.write(project.state / "history/1/record.json", NEWER)
    for _ in range(3):
        append(workspace, project.root / "a.md")
    assert [stored.id for stored in history.read_history(workspace)[0]] == kept
    assert newer.read_bytes() == NEWER


def test_our_state_is_private_whatever_the_umask(project, workspace):
    umask = os.umask(0)
    try:
        project.close(goal="Round per line")
    finally:
        os.umask(umask)
    ours = [project.all_state, *project.all_state.rglob("*")]
    assert [path for path in ours if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("../../journal/record.json", "close"),
        ("closes/000009-a.json", "close"),
        ("history/9/record.json", "undo"),
    ],
)
def test_a_newer_format_is_refused_untouched(project, workspace, name, command):
    project.close(goal="First")
    project.commit("Add the exporter", {"export.py": ""})
    path, before = project.write(project.state / name, NEWER), project.memory_files()
    result = project.run(command, "--yes")

    assert (result.code in (2, 4), "format 2; upgrade" in result.err) == (True, True)
    assert (path.read_bytes(), project.memory_files()) == (NEWER, before)
    assert project.run("list").code == 0


def test_no_way_of_writing_state_replaces_a_newer_format(project, workspace):
    path = project.write(project.state / "dismissed.json", NEWER)
    files = files_of(DISMISSED, workspace)
    with pytest.raises(WriteError, match="format 2"):
        files.write({})
    with pytest.raises(WriteError, match="format 2"):
        commit(workspace, propose("Drop", lambda edits: edits.keep(files, None)))
    assert path.read_bytes() == NEWER


@pytest.mark.parametrize("lost", ["record.json", "0.after"])
def test_a_damaged_record_stops_the_undo_rather_than_undoing_an_older_change(
    project, workspace, lost
):
    for _ in range(2):
        append(workspace, project.root / "a.md")
    path = project.state / "history/2" / lost
    path.write_text("{") if lost == "record.json" else path.unlink()
    result = project.run("undo", "--yes")
    assert (result.code, str(path) in result.err) == (4, True)
    assert (project.root / "a.md").read_text() == "two\ntwo\n"


@pytest.mark.parametrize(
    "damage",
    [
        {"at": "\ud800"},
        {"at": "0001-01-01T00:00:00+14:00"},
        {"folders": ["src"]},
        {"token": "../a"},
    ],
)
def test_a_record_that_we_could_not_have_written_is_damaged(project, workspace, damage):
    append(workspace, project.root / "a.md")
    path = project.state / "history/1/record.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    assert project.run("history").err == f"strata-tui: {path}: it is damaged\n"


def test_a_secret_reaches_no_output_or_cache_and_a_purge_removes_our_copies(project, workspace):
    token = made_up_token()
    note = project.write(
        project.auto_memory / "deploy.md",
        f"---\nname: {token}\ndescription: Use {token}\n\n# {token}\nSee [[{token}]].\n",
    )
    project.write(project.auto_memory / "MEMORY.md", "# Memory\n")
    session = (
        project.transcript("s")
        .prompt("Fix the deploy of the shop")
        .run("make", f"Error: bad {token}", 1)
    )
    session.edit("a.py").run("make").prompt(f"Never print {token} again").reply("Done.")
    os.utime(session.path, (1e9, 1e9))

    commands = [
        ["list"],
        ["status"],
        ["audit"],
        ["patterns"],
        ["search", "deploy"],
        ["context"],
        ["context", "--brief"],
        ["inbox"],
        ["scan", note],
        ["close", "--dry-run"],
        ["audit", "--fix", "--dry-run"],
        ["audit", "--fix", "--yes", "--allow", "secret"],
        ["history"],
        ["undo", "--dry-run"],
    ]
    for command in commands:
        for flags in ([], ["--json"]):
            result = project.run(*command, *flags)
            assert token.lower() not in (result.out + result.err).lower(), command

    def holders(folder):
        return [
            p for p, data in files_under(folder).items() if token.lower().encode() in data.lower()
        ]

    assert holders(project.cache) == []
    assert holders(project.all_state) != []
    assert project.run("history", "--purge", "--yes").code == 0
    assert holders(project.all_state) == []


def test_a_purge_spares_memory_marks_and_other_projects(project, workspace, home):
    other = type(project)(home / "code/blog")
    other.close(goal="Theirs")
    project.transcript("s").prompt("Fix the rounding of totals").reply("Done.")
    project.run("close", "--yes")
    names = (
        "drafts/a.json",
        "waiting/a/b.json",
        "captures/a.json",
        "inbox/copies/a",
        "quarantine/a.json",
    )
    kept = [project.write(project.state / name, "{}") for name in names]
    kept.append(project.write(project.cache / workspace.project.key / "a", ""))
    before = project.memory_files()

    assert project.run("--read-only", "history", "--purge", "--yes").code == 4
    assert project.run("history", "--purge").code == 2
    assert all(path.exists() for path in kept)
    assert project.run("history", "--purge", "--yes").code == 0
    assert not any(path.exists() for path in kept)
    assert (project.json("history"), len(other.json("history"))) == ([], 1)
    assert (project.json("status")["unclosed"], project.memory_files()) == ([], before)


LINES = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\r\n", b"\n"]), max_size=12)


@settings(derandomize=True, database=None, deadline=None)
@given(LINES, LINES)
def test_hunks_turn_one_side_into_the_other(old, new):
    result = list(old)
    for hunk in reversed(hunks(old, new)):
        result[hunk.start : hunk.end] = new[hunk.new_start : hunk.new_end]
    assert result == new


@settings(derandomize=True, database=None, deadline=None)
@given(LINES, LINES, st.integers(0, 12))
def test_a_merge_keeps_a_line_that_another_added_or_refuses(base, ours, at):
    theirs = [*base[:at], b"theirs\n", *base[at:]]
    try:
        result = merged(b"".join(base), b"".join(ours), b"".join(theirs))
    except ValueError:
        assert base != ours
    else:
        assert (result.count(b"theirs\n"), result.replace(b"theirs\n", b"")) == (1, b"".join(ours))
