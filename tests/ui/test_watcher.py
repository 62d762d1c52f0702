import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
import watchfiles

from strata_tui.ui.watcher import Watcher

PATIENCE = 60
UNSHARE = shutil.which("unshare")


@pytest.fixture
def given(monkeypatch):
    """Each set of folders that the system was asked to watch. As on macOS, it resolves them."""
    calls, watch = [], watchfiles.watch

    def resolving(*folders, **options):
        calls.append(folders)
        return watch(*map(os.path.realpath, folders), **options)

    monkeypatch.setattr(watchfiles, "watch", resolving)
    return calls


class Following:
    """A watcher whose ticks can be counted, so that no test has to guess how long to wait."""

    def __init__(self, project):
        self.memory, self.sessions = threading.Event(), threading.Event()
        self.watcher = Watcher(project.loader(), self.memory.set, self.sessions.set)
        self._ticks, note_growth = threading.Semaphore(0), self.watcher._note_growth
        self.watcher._note_growth = lambda paths: (note_growth(paths), self._ticks.release())

    def pass_ticks(self):
        while self._ticks.acquire(blocking=False):
            pass
        assert all(self._ticks.acquire(timeout=PATIENCE) for _ in range(3))

    def notices(self, change):
        self.pass_ticks()
        self.memory.clear()
        change()
        return self.memory.wait(PATIENCE)


@contextmanager
def following(project):
    found = Following(project)
    found.watcher.start()
    try:
        found.pass_ticks()
        yield found
    finally:
        found.watcher.stop()


def test_a_vault_is_one_folder_and_none_above_memory_is_watched(project, given):
    for owner in ("_global", "a", "b"):
        for category in ("decisions", "conventions", "patterns", "errors", "skills"):
            (project.vault / owner / category).mkdir(parents=True)
    project.write("CLAUDE.md", "Text.\n")
    project.transcript("s").prompt("Fix the cart")

    with following(project):
        assert given == [(str(project.store),)]


def test_a_link_to_the_root_is_not_watched(project, given):
    project.vault.mkdir(parents=True)
    (project.root / ".claude").mkdir()
    (project.root / ".claude/rules").symlink_to("/")

    with following(project):
        assert given == [(str(project.store),)]


def test_folders_past_the_most_are_polled(project, given):
    project.write("context/handoffs/HANDOFF-TEMPLATE.md", "# Handoff\n")
    for client in range(30):
        project.write(f"projects/c{client:02}/BACKLOG.md", "# Backlog\n")
        project.write(f"projects/c{client:02}/plans/a.md", "# Plan\n")

    with following(project) as app:
        assert [len(folders) for folders in given] == [16]
        assert app.notices(lambda: project.write("projects/c29/plans/a.md", "# Another plan\n"))


def test_changes_behind_a_link_are_noticed(project, home, given):
    (home / "dotfiles").mkdir()
    project.claude.symlink_to(home / "dotfiles")
    project.auto_memory.mkdir(parents=True)

    with following(project) as app:
        assert app.notices(lambda: project.write(project.auto_memory / "a.md", "x"))
        assert app.notices(lambda: project.write(project.claude / "CLAUDE.md", "x"))
        project.transcript("s").prompt("Fix the cart")
        assert app.sessions.wait(PATIENCE)


def test_a_folder_is_followed_when_it_is_made_and_made_again(project):
    note = project.vault / "deep/a.md"
    with following(project) as app:
        for _ in range(2):
            assert app.notices(
                lambda: (shutil.rmtree(project.store, True), project.write(note, ""))
            )
            assert app.notices(lambda: note.write_text("An edit in place"))


def test_memory_is_followed_to_where_a_setting_moves_it(project, home):
    note = project.write(home / "notes/a.md", "")
    setting = '{"autoMemoryDirectory": "~/notes"}'
    with following(project) as app:
        assert app.notices(lambda: project.write(".claude/settings.json", setting))
        assert app.notices(lambda: note.write_text("An edit in place"))


def test_locks_and_a_vaults_git_folder_cause_no_reload(project):
    project.write(project.store / ".git/index", "")
    with following(project) as app:
        app.memory.clear()
        project.write(project.store / ".git/index", "x")
        project.write(project.store / ".buffer.lock", "x")
        project.write("src/cart.py", "x")
        app.pass_ticks()
        assert not app.memory.is_set()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_do_not_end_the_watching(project, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / os.fsdecode(b"caf\xe9")))
    note = project.write(project.auto_memory / "a.md", "")
    with following(project) as app:
        assert app.notices(lambda: note.write_text("An edit in place"))


def test_a_failing_watch_gives_way_to_polling(project, monkeypatch):
    def refuse(*folders, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    note = project.write(project.vault / "deep/a.md", "")
    with following(project) as app:
        assert app.notices(lambda: note.write_text("An edit in place"))


WITHOUT_WATCHES = """
import sys
from support import Project
from test_watcher import following

project = Project(sys.argv[1], git=False)
with following(project) as app:
    for name in "ab":
        assert app.notices(lambda: project.write(project.store / name / "a.md", ""))
        assert app.notices(lambda: project.write(project.store / name / "a.md", "An edit"))
"""


@pytest.mark.parametrize("watches", [0, 1])
def test_with_no_watches_left_it_polls(project, watches):
    """The limit is that of a user namespace, and binds nobody else. One runs out only later."""
    limit = f'echo {watches} > /proc/sys/user/max_inotify_watches && exec "$@"'
    limited = [UNSHARE, "--user", "--map-root-user", "/bin/sh", "-c", limit, "sh", sys.executable]
    if not UNSHARE or subprocess.run([*limited, "-c", ""], capture_output=True).returncode:
        pytest.skip("no user namespace can be made here")
    project.store.mkdir(parents=True)
    folder = Path(__file__).parent
    environ = {**os.environ, "PYTHONPATH": f"{folder}:{folder.parent}"}

    subprocess.run([*limited, "-c", WITHOUT_WATCHES, project.root], env=environ, check=True)
