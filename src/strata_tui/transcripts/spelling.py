"""Paths as an agent recorded them. On macOS a composed and a decomposed name are one folder."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from strata_tui.host.files import form_key


def respelled(path: Path, roots: Iterable[Path]) -> Path:
    """A path in one of the roots, with the root spelled as we have it."""
    for root in () if str(path).isascii() else roots:
        start, rest = Path(*path.parts[: len(root.parts)]), path.parts[len(root.parts) :]
        if (
            start != root
            and form_key(str(start)) == form_key(str(root))
            and not _is_another(start, root)
        ):
            return root.joinpath(*rest)
    return path


def _is_another(folder: Path, root: Path) -> bool:
    """On Linux both can exist."""
    try:
        return not os.path.samefile(folder, root)
    except (OSError, ValueError):
        return False
