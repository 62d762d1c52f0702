"""Finding another program."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping


def search_path(environ: Mapping[str, str], *more_folders: str) -> str:
    """The PATH without its relative folders, which could be a cloned repository's."""
    folders = filter(os.path.isabs, [*environ.get("PATH", "").split(os.pathsep), *more_folders])
    return os.pathsep.join(folders)


def find_program(name: str, environ: Mapping[str, str], *more_folders: str) -> str | None:
    # The demo names its folder of stand-ins, so that no real client can be found.
    stand_ins = environ.get("STRATA_TUI_DEMO")
    return shutil.which(name, path=stand_ins or search_path(environ, *more_folders))


def outside_a_session(environ: Mapping[str, str]) -> dict[str, str]:
    """Claude Code refuses to start from inside one of its sessions."""
    return {name: value for name, value in environ.items() if name != "CLAUDECODE"}
