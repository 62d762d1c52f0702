"""The files that a patch changes."""

from __future__ import annotations

import os
from collections.abc import Mapping

from strata_tui.documents.regex import regex
from strata_tui.transcripts.codex.records import FileChange

# Each absolute path, and whether the patch creates it.
Files = list[tuple[str, bool]]

_HEADING = regex(r"(?m)^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$")
# Codex applies such a command itself, and no shell sees it.
_AS_COMMAND = regex(r"""\s*(?:cd ['"]?([^'"&\n]+?)['"]? && )?apply_?patch\b""")


def files_in(patch: str, folder: str) -> Files:
    """From the patch as the model wrote it. A move changes both of its paths."""
    found = _HEADING.findall(patch)
    return _absolute(
        [(path.strip(), verb in ("Add File", "Move to")) for verb, path in found], folder
    )


def files_in_command(command: str, folder: str) -> Files:
    """None, unless the command is only a way to hand in a patch."""
    found = _AS_COMMAND.match(command)
    return files_in(command, os.path.join(folder, found[1] or "")) if found else []


def files_changed(changes: Mapping[str, FileChange], folder: str) -> Files:
    """From the client's account of it."""
    files = [(path, change.type == "add") for path, change in changes.items()]
    return _absolute(files + [(c.move_path, True) for c in changes.values() if c.move_path], folder)


def _absolute(files: Files, folder: str) -> Files:
    return sorted({os.path.normpath(os.path.join(folder, p)): new for p, new in files}.items())
