"""The sessions that the person had us forget. No listing shows them, so nothing reads them."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import FORGOTTEN


class _Forgotten(Struct):
    sessions: list[str] = []


def forgotten_ids(workspace: Workspace) -> frozenset[str]:
    """A damaged list is an error: going on without it would bring the sessions back."""
    return frozenset((files_of(FORGOTTEN, workspace).read(_Forgotten) or _Forgotten()).sessions)


def add_forgotten(workspace: Workspace, ids: Iterable[str]) -> None:
    files_of(FORGOTTEN, workspace).write(_Forgotten(sorted({*forgotten_ids(workspace), *ids})))
