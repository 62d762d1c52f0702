"""Folders, files, streams and a git that do not behave."""

import os
import shutil
import subprocess
import sys
import time

import pytest
from busy_day import leftovers, picture, prepare_close
from children import at_operation, in_child, limited, needs_modes, unprivileged
from support import PROGRAM, days_ago

from strata_tui.errors import WriteError
from strata_tui.host import git
from strata_tui.writing.proposal import propose
from strata_tui.writing.writer import commit

READERS = [
    ("list",),
    ("status",),
    ("audit",),
    ("patterns",),
    ("close", "--dry-run"),
    ("search", "good"),
    ("context",),
    ("inbox",),
]


def test_a_write_that_the_disk_cuts_short_changes_nothing(project):
    command = prepare_close(project)
    project.write(project.working_memory, project.working_memory.read_text() + "x" * 50_000)
    before = picture(project)
    result = in_child(project, *command, prepare=limited(FSIZE=20_000))
    assert (result.code, picture(project), leftovers(project)) == (4, before, [])
    assert result.err.endswith("file too large; nothing was written\n")


@needs_modes
@pytest.mark.parametrize("locked", ["store", "working_memory", "root", "home"])
def test_without_permission_nothing_is_written(project, locked):
    command, path = prepare_close(project), getattr(project, locked)
    before, mode = picture(project), path.stat().st_mode
    path.chmod(0o555)
    result = in_child(project, *command, prepare=unprivileged)
    path.chmod(mode)

    assert (result.code, picture(project), leftovers(project)) == (4, before, [])
    assert str(path) in result.err
    assert result.err.count("\n") == 1


@needs_modes
def test_a_read_only_handoff_is_a_warning_and_stays_as_it_is(project):
    project.write(project.handoff, "# STRATA.md — 2020-01-01 | first\n\n## Goal\nFirst\n").chmod(
        0o444
    )
    result = in_child(project, *prepare_close(project), prepare=unprivileged)
    assert (result.code, "First" in project.handoff.read_text()) == (0, True)
    assert f"Not written: {project.handoff}: the file is read-only" in result.err


@needs_modes
@pytest.mark.parametrize("closed", ["vault/errors", "vault/errors/bad.md"])
def test_what_may_not_be_read_hides_nothing_else(project, closed):
    project.write(project.vault / "errors/bad.md", "# Bad\n")
    project.write(project.vault / "skills/good.md", "# Good\n")
    (project.store / closed).chmod(0)
    result = in_child(project, "list", prepare=unprivileged)
    (project.store / closed).chmod(0o700)
    assert (result.code, "Good" in result.out) == (0, True)
    assert f"{closed}: permission denied" in result.err


def test_a_folder_that_vanishes_during_the_write_leaves_no_part_of_the_change(project):
    command, before = prepare_close(project), picture(project)
    remove = at_operation(
        1,
        lambda: shutil.rmtree(project.graveyard.parent),
        lambda event, arguments: event == "os.rename" and str(arguments[1]).endswith("staged"),
    )
    result = in_child(project, *command, prepare=remove)
    assert (result.code, picture(project), leftovers(project)) == (4, before, [])
    assert str(project.graveyard) in result.err


def test_a_project_that_vanished_is_not_made_again(project):
    workspace = project.loader().workspace
    shutil.rmtree(project.root)
    with pytest.raises(WriteError, match="the folder is gone"):
        commit(workspace, propose("Write", lambda edits: edits.write(project.handoff, "Text")))
    assert not project.root.exists()


def test_a_current_folder_that_vanished_is_named(project, home):
    script = 'cd "$1" && "$2" -c "import os; os.rmdir(os.getcwd())" && shift && exec "$@" list'
    (home / "gone").mkdir()
    done = subprocess.run(
        ["/bin/sh", "-c", script, "sh", home / "gone", *PROGRAM], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (
        2,
        "strata-tui: the current folder no longer exists; cd to one that does\n",
    )


ODDITIES = {
    "pipe": os.mkfifo,
    "loop": lambda path: path.symlink_to(path),
    "device": lambda path: path.symlink_to("/dev/zero"),
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_odd_files_everywhere_are_named_and_hide_nothing(project, oddity):
    project.write(project.vault / "errors/good.md", "# Good\n")
    (project.vault / "errors/up").symlink_to(project.vault)
    odd = [
        project.vault / "errors/x.md",
        project.auto_memory / "x.md",
        project.auto_memory / "MEMORY.md",
        project.handoff,
        project.graveyard,
        project.working_memory,
        project.root / "CLAUDE.md",
    ]
    for path in (*odd, project.claude / "settings.json", project.transcript("s").path):
        path.parent.mkdir(parents=True, exist_ok=True)
        ODDITIES[oddity](path)

    for reader in READERS:
        assert in_child(project, *reader, prepare=limited(CPU=20)).code in (0, 1), reader
    listed = project.run("list")
    assert listed.out.count("Good") == 1
    assert [path for path in odd[:2] if str(path) not in listed.err] == []
    buried = project.run("bury", "Polling", "--why", "Slow", "--yes")
    assert (buried.code, str(project.graveyard) in buried.err) == (4, True)


def test_a_looping_folder_in_the_way_is_one_clear_line(project):
    (project.root / ".claude").symlink_to(".claude")
    result = project.run("bury", "Polling", "--why", "Slow", "--yes")
    assert (result.code, "too many levels of symbolic links" in result.err) == (4, True)


def is_alive(pid):
    done = subprocess.run(["/bin/ps", "-o", "stat=", "-p", pid], capture_output=True, text=True)
    return done.stdout.strip()[:1] not in ("", "Z")


def test_a_hanging_git_is_asked_once_and_leaves_no_child(project, home, monkeypatch):
    command, program = prepare_close(project), home.parent / "bin/git"
    program.unlink()
    program.write_text(f'#!/bin/sh\n/bin/sleep 60 &\necho $$ $! >> "{home.parent}/pids"\nwait\n')
    program.chmod(0o755)
    monkeypatch.setattr(git, "_TIMEOUT_SECONDS", 1)
    result = project.run(*command)

    assert (result.code, "git gave no answer in 1 s" in result.err) == (0, True)
    assert "Round per line" in project.handoff.read_text()
    pids = (home.parent / "pids").read_text().split()
    assert len(pids) == 2
    for _ in range(100):
        if not any(map(is_alive, pids)):
            break
        time.sleep(0.05)
    assert not any(map(is_alive, pids))


def test_a_closed_pipe_changes_neither_the_work_nor_the_exit_code(project):
    project.write("STRATA.md", "Somebody else's, which earns a notice before the write.\n")
    reader, writer = os.pipe()
    os.close(reader)
    for arguments, code in [
        (prepare_close(project), 0),
        (("scan", project.write("a", "\x1b[0m\n" * 9000)), 1),
    ]:
        done = subprocess.run(
            [*PROGRAM, "-C", project.root, *arguments], stdout=writer, stderr=writer
        )
        assert done.returncode == code
    os.close(writer)
    assert "rounding" in project.titles("session")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("redirection", "code", "said"),
    [
        (">/dev/full", 2, "strata-tui: standard output: no space left on device\n"),
        ("<&- >&-", 0, ""),
    ],
)
def test_output_that_goes_nowhere(project, redirection, code, said):
    command = [
        "/bin/sh",
        "-c",
        f'exec "$@" {redirection}',
        "sh",
        *PROGRAM,
        "-C",
        project.root,
        "history",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (code, said)


def test_a_repositorys_settings_start_no_program(project, home, monkeypatch):
    trap = project.write("git", f'#!/bin/sh\necho "$@" > "{home}/ran"\n')
    trap.chmod(0o755)
    project.commit(
        "Add the exporter", {".gitattributes": "* diff=x filter=x\n", "old.py": "a\n" * 50}
    )
    blob = project.git("rev-parse", "HEAD:old.py").strip()
    project.git("rm", "-q", "old.py")
    project.commit("Rename it", {"new.py": "a\n" * 51})
    # Telling a rename needs this object, which a partial clone would go and fetch.
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    programs = "core.fsmonitor core.pager pager.log diff.external diff.x.textconv diff.x.command filter.x.clean gpg.program remote.origin.uploadpack"
    settings = dict.fromkeys(programs.split(), str(trap))
    settings |= {"log.showSignature": "true", "protocol.file.allow": "always"}
    settings |= {"remote.origin.url": str(home / "remote"), "remote.origin.promisor": "true"}
    for name, value in settings.items():
        project.git("config", name, value)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    project.write(project.auto_memory / "a.md", "See `old.py` and `--output=ran/x.py`.\n")

    assert [
        project.run(*command).code in (0, 1)
        for command in (("close", "--yes"), ("audit",), ("status",))
    ] == [True] * 3
    assert not (home / "ran").exists()


def test_file_names_are_never_options_or_commands(project, home):
    names = ["--output=ran", "-rf", "$(touch ran)", ":(glob)*", "a\nb", "\x1b[2J"]
    for name in names:
        project.write(name, "")
        project.write(project.auto_memory / f"{name}.md", f"# Note\nSee `{name}`.\n")
    project.git("add", ".")
    project.git("commit", "-qm", "--output=ran", "--date", days_ago(0, 0).isoformat())

    closed, audited = (
        project.run("close", "--yes", "--json"),
        project.run("audit", "--fix", "--yes"),
    )
    assert {"--output=ran", "-rf", "$(touch ran)", ":(glob)*"} <= set(closed.json["draft"]["files"])
    assert "\x1b" not in audited.out + audited.err + project.run("list").out
    assert list(home.rglob("ran")) == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_project_whose_name_is_not_utf_8_closes_and_undoes(project, home):
    odd = type(project)(home / os.fsdecode(b"caf\xe9"))
    odd.close(goal="Round per line", dead_ends=["Floats"])
    assert (len(odd.titles("session")), odd.git("status", "--porcelain")) == (1, "")
    assert (odd.run("undo", "--yes").code, odd.handoff.exists()) == (0, False)


@pytest.mark.parametrize(
    "pointer", [b"gitdir: a\0b", b"gitdir: .git", b"gitdir: /dev/null", b"\xff"]
)
def test_a_broken_git_pointer_does_not_stop_reading(project, pointer):
    shutil.rmtree(project.root / ".git")
    project.write(".git", pointer)
    assert project.run("status").code == 0
