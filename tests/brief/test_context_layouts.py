"""`context` in each layout that the real client is held to."""

import os
import shutil
import sys

import pytest
from real_client.layouts import LAYOUTS, Built
from support import Project

from strata_tui.brief.context import read_context

PROGRAM = shutil.which("strata-tui", path=os.path.dirname(sys.executable))


@pytest.mark.parametrize("name", LAYOUTS)
def test_context_gives_what_the_client_gives(name, home, monkeypatch):
    if name == "file_name_spellings" and home.with_name("HOME").exists():
        pytest.skip("this file system ignores case")
    root = Project(home.with_name("project")).root
    built = Built(LAYOUTS[name], os.environ, root, os.environ["STRATA_TUI_MANAGED_DIR"], PROGRAM)
    for variable, value in built.layout.variables.items():
        monkeypatch.setenv(variable, value)
    loader = Project(built.start, git=False).loader()

    built.check("\n".join(entry.text for entry in read_context(loader, loader.load())))
