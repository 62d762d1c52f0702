"""Findings that the person has waved away. Each comes back when its text changes."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec import Struct

from strata_tui.audit.finding import Finding
from strata_tui.errors import UnreadableError
from strata_tui.host.files import read_bytes
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import DISMISSED

_PATIENCE_SECONDS = 5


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


class _Dismissed(Struct):
    findings: dict[str, str] = {}


def _read(workspace: Workspace) -> dict[str, str]:
    # After damage, the worst that follows is that dismissed findings show again.
    return (files_of(DISMISSED, workspace).read_if_sound(_Dismissed) or _Dismissed()).findings


def _update(workspace: Workspace, change: Callable[[dict[str, str]], dict[str, str]]) -> None:
    workspace.refuse_if_read_only()
    files = files_of(DISMISSED, workspace)
    with files.lock(_PATIENCE_SECONDS):
        files.write(_Dismissed(dict(list(change(_read(workspace)).items())[-DISMISSED.most :])))


def _digest(finding: Finding) -> str:
    """Of the finding's file, and of its copies."""
    digest = hashlib.sha256()
    for path in (finding.path, *(finding.related if finding.check == "duplicate" else ())):
        with suppress(UnreadableError):
            digest.update(read_bytes(path) or b"")
    return digest.hexdigest()[:24]
