"""Dropping all that we keep of a conversation, for good. Its agent's transcript stays."""

from __future__ import annotations

import shutil

from msgspec.structs import replace

from strata_tui.host.workspace import Workspace
from strata_tui.recall.told import forget_tellings
from strata_tui.sessions.captures import remove_capture
from strata_tui.sessions.catalog import ListedSession
from strata_tui.sessions.continuations import family_file
from strata_tui.sessions.corrections import forget_corrections
from strata_tui.store.state import StoreFiles, area_of, files_of
from strata_tui.store.table import ANSWERS, HOOK_ANSWERS, OUTLINES, PROMOTABLE, RECALLED, TURN_INDEX
from strata_tui.transcripts.forgotten import add_forgotten

WHAT_FORGETTING_MEANS = (
    "Our copy is deleted, and it is never listed, searched or closed again. This cannot be undone. "
    "Memory that came from it stays, and so do the agent's own transcript and any fork of it."
)


def forget_session(workspace: Workspace, listed: ListedSession) -> None:
    workspace.refuse_if_read_only()
    add_forgotten(workspace, listed.ids)
    project = workspace.project
    # Before a rename, the project's state was kept under another name.
    for folder in project.former:
        _drop(replace(workspace, project=replace(project, main=folder)), listed)
    _drop(workspace, listed)
    shutil.rmtree(area_of(HOOK_ANSWERS, workspace), ignore_errors=True)


def _drop(workspace: Workspace, listed: ListedSession) -> None:
    forget_corrections(workspace, listed.parts)
    for part in listed.parts:
        forget_tellings(str(files_of(RECALLED, workspace).path), part.id)
        remove_capture(workspace, part.id)
        files_of(ANSWERS, workspace).remove(family_file(part))
    patterns = area_of(PROMOTABLE, workspace).glob(PROMOTABLE.name)
    for path in (*patterns, *(area_of(store, workspace) for store in (TURN_INDEX, OUTLINES))):
        StoreFiles(TURN_INDEX, path).remove()
