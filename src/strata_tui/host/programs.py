"""Finding another program."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping


def find_program(name: str, environ: Mapping[str, str], *more_folders: str) -> str | None:
    """Its path. A relative folder on the PATH could be a cloned repository's."""
    folders = filter(os.path.isabs, [*environ.get("PATH", "").split(os.pathsep), *more_folders])
    return shutil.which(name, path=os.pathsep.join(folders))
