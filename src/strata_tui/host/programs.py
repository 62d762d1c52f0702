"""Finding another program."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping


def find_program(name: str, environ: Mapping[str, str], *more_folders: str) -> str | None:
    """Its path. A relative folder on the PATH could be a cloned repository's."""
    # The demo names its folder of stand-ins, so that no real client can be found.
    if stand_ins := environ.get("STRATA_TUI_DEMO"):
        return shutil.which(name, path=stand_ins)
    folders = filter(os.path.isabs, [*environ.get("PATH", "").split(os.pathsep), *more_folders])
    return shutil.which(name, path=os.pathsep.join(folders))
