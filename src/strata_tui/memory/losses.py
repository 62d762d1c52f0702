"""The private files whose loss the person should hear of."""

from __future__ import annotations

import os
from contextlib import suppress

from strata_tui.documents.encoding import NotTextError, decode
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Kind, SessionInfo
from strata_tui.model.memory import Memory
from strata_tui.systems.lineage import descents_in
from strata_tui.writing.private_copies import PrivateCopy, keep_copies, lost_files, read_copies


def guard_private_files(workspace: Workspace, memory: Memory) -> None:
    """Copy those that the person or a plugin wrote. The writer copies its own."""
    keep_copies(workspace, (item.path for item in memory.items))


def losses(workspace: Workspace, memory: Memory) -> list[PrivateCopy]:
    """Without files that were only renamed, or handoffs that a session's record can replace."""
    if not (lost := lost_files(workspace)):
        return []
    paths = {copy.path for copy in lost}
    present = {copy.data for copy in read_copies(workspace).values() if copy.path not in paths}
    records = (item.about(SessionInfo) for item in memory.of(Kind.SESSION))
    recorded = {descent.name for info in records for descent in info.descents}

    def is_replaced(copy: PrivateCopy) -> bool:
        descents = descents_in(text_in_copy(copy).split("\n"))
        has_record = any(recorded.intersection((each.name, *each.after)) for each in descents)
        has_place = os.path.isdir(copy.worktree) and not copy.path.exists()
        return copy.is_as_written and has_record and not has_place

    return [copy for copy in lost if copy.data not in present and not is_replaced(copy)]


def text_in_copy(copy: PrivateCopy) -> str:
    with suppress(NotTextError):
        return decode(copy.data).text
    return ""
