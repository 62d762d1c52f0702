"""Findings that the person has waved away. Each comes back when its text changes."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from strata_tui.audit.finding import Finding
from strata_tui.errors import READ_ONLY, UnreadableError, WriteError, cause_of
from strata_tui.host.files import read_bytes
from strata_tui.host.locks import file_lock
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import NewerFormatError, make_private_folder, read_state, write_state

_PATIENCE_SECONDS = 5
_MOST_KEPT = 20_000


def dismiss(workspace: Workspace, findings: Iterable[Finding]) -> None:
    """Leave findings out of later audits."""
    added = {finding.id: _digest(finding) for finding in findings}
    _update(workspace, lambda held: {k: v for k, v in held.items() if k not in added} | added)


def undismiss(workspace: Workspace, findings: Iterable[Finding]) -> None:
    """Show findings again."""
    dropped = {finding.id for finding in findings}
    _update(workspace, lambda held: {k: v for k, v in held.items() if k not in dropped})


def dismissed_among(workspace: Workspace, findings: Iterable[Finding]) -> set[str]:
    """The ids of those that were dismissed, and whose files have not changed since."""
    held = _read(workspace)
    return {f.id for f in findings if held and f.id in held and held[f.id] == _digest(f)}


def _path(workspace: Workspace) -> Path:
    return workspace.state / "dismissed.json"


def _read(workspace: Workspace) -> dict[str, str]:
    try:
        held = (read_state(_path(workspace)) or {}).get("findings")
    except NewerFormatError:
        raise
    except UnreadableError:
        # The worst that follows is that dismissed findings show again.
        return {}
    return held if isinstance(held, dict) else {}


def _update(workspace: Workspace, change: Callable[[dict[str, str]], dict[str, str]]) -> None:
    if workspace.read_only:
        raise WriteError(READ_ONLY)
    try:
        make_private_folder(workspace.state)
    except OSError as error:
        raise WriteError(f"{workspace.state}: {cause_of(error)}") from error
    with file_lock(workspace.state / "dismissed.lock", _PATIENCE_SECONDS):
        newest = list(change(_read(workspace)).items())[-_MOST_KEPT:]
        write_state(_path(workspace), {"findings": dict(newest)})


def _digest(finding: Finding) -> str:
    """Of the finding's file, and of its copies."""
    digest = hashlib.sha256()
    for path in (finding.path, *(finding.related if finding.check == "duplicate" else ())):
        with suppress(UnreadableError):
            digest.update(read_bytes(path) or b"")
    return digest.hexdigest()[:24]
