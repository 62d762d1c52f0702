import os
import shutil
import sys
import time
from pathlib import Path

import pytest
from client_support import Client

GIT = shutil.which("git")
KEPT_VARIABLES = ("PYTEST_", "TEXTUAL_SNAPSHOT_", "LANG", "LC_", "TMPDIR", "SYSTEMROOT")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch home, with a PATH on which git is the only program."""
    home = (tmp_path / "home").resolve()
    programs = tmp_path / "bin"
    home.mkdir()
    programs.mkdir()
    if GIT:
        (programs / "git").symlink_to(GIT)
    for name in list(os.environ):
        if not name.startswith(KEPT_VARIABLES):
            monkeypatch.delenv(name)
    for name, value in {
        "HOME": home,
        "CLAUDE_CONFIG_DIR": home / ".claude",
        "CODEX_HOME": home / ".codex",
        "STRATA_TUI_MANAGED_DIR": home.with_name("managed"),
        "XDG_CACHE_HOME": home / ".cache",
        "XDG_CONFIG_HOME": home / ".config",
        "XDG_STATE_HOME": home / ".local/state",
        "GIT_CONFIG_NOSYSTEM": "1",
        "PATH": programs,
        "TZ": "UTC",
    }.items():
        monkeypatch.setenv(name, str(value))
    time.tzset()
    monkeypatch.chdir(home)
    assert Path.home() == home, f"{sys.platform} ignores HOME"
    return home


@pytest.fixture
def project(home, monkeypatch):
    """An empty git project called `webshop`. Unexpected errors reach the test."""
    from support import Project

    monkeypatch.setenv("STRATA_TUI_DEBUG", "1")
    return Project(home / "code" / "webshop")


@pytest.fixture
def client():
    return Client()
