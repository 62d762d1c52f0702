"""Listing a project's sessions, each from its transcript's ends and name, kept until it grows."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.paths import folder_name, transcript_folders, transcripts_in
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Session
from strata_tui.transcripts.claude.prompts import is_command
from strata_tui.transcripts.claude.records import HEAD_RECORDS, Record, RecordStream, text_in
from strata_tui.transcripts.claude.searching import searched
from strata_tui.transcripts.claude.titles import Titles
from strata_tui.transcripts.claude.worktrees import worktree_transcripts
from strata_tui.transcripts.outlines import Outlines, size_and_time
from strata_tui.transcripts.placing import standing_worktree, worktree_at
from strata_tui.transcripts.values import branch_name

_TAIL_BYTES = 32 * 1024
_MOST_LAST_UUIDS = 12


def read_session(path: Path) -> Session:
    """One transcript's outline."""
    return _outline(path, *size_and_time(path))


def read_untitled(path: Path) -> Session:
    """The same without its name, which takes a pass over the whole file."""
    return _read_ends(path, *size_and_time(path))


@lru_cache(maxsize=4096)
def _outline(path: Path, size: int, mtime_ns: int) -> Session:
    return replace(_read_ends(path, size, mtime_ns), title=searched(path, Titles).own)


@lru_cache(maxsize=4096)
def _read_ends(path: Path, size: int, mtime_ns: int) -> Session:
    cwd = first_uuid = follows = branch = ""
    started = last_active = None
    is_headless = False
    for record in islice(RecordStream(path, buffer=_TAIL_BYTES), HEAD_RECORDS):
        cwd = cwd or record.cwd
        if not first_uuid:
            follows = follows or _record_before(record)
        if record.type in ("user", "assistant"):
            first_uuid, started = first_uuid or record.first_id, started or record.time
            is_headless = record.entrypoint.startswith("sdk")
        if cwd and started:
            break
    ended, has_reply, window = False, False, _TAIL_BYTES
    last_uuids: list[str] = []
    while True:
        tail = RecordStream(path, max(size - window, 0), buffer=_TAIL_BYTES, mid_line=window < size)
        for record in tail:
            cwd = record.relocated_cwd or cwd
            if record.type in ("user", "assistant") and not record.is_meta:
                # The client writes HEAD where none is checked out, as during a rebase.
                branch = record.git_branch if record.git_branch not in ("", "HEAD") else branch
                has_reply |= record.type == "assistant" and not record.is_api_error_message
                said = text_in(record.blocks())
                if not said.startswith("<local-command"):
                    ended = record.type == "user" and is_command(said, "/exit")
                    last_active = max(filter(None, (last_active, record.time)), default=None)
                is_the_clients = said.startswith(("<local-command", "<command-"))
                if record.is_from_the_model or (record.type == "user" and not is_the_clients):
                    last_uuids = [record.uuid]
                    continue
            if record.uuid and 0 < len(last_uuids) < _MOST_LAST_UUIDS:
                last_uuids.append(record.uuid)
        if (last_active and last_uuids) or window >= size:
            break
        window *= 8
    last_active = last_active or datetime.fromtimestamp(mtime_ns // 10**9).astimezone()
    times = (started or last_active).astimezone(), last_active.astimezone()
    key = path.name.removesuffix(".jsonl")
    session = Session(key, path, size, cwd, first_uuid, *times, "", ended, has_reply)
    last, name = tuple(filter(None, last_uuids)), branch_name(branch)
    return replace(session, follows=follows, last_uuids=last, branch=name, is_headless=is_headless)


def _record_before(opening: Record) -> str:
    """Where a file opens with a compaction or a renumbered copy, what it took that from."""
    if opening.first_id != opening.uuid:
        return opening.first_id
    summed_up = opening.parent_uuid if opening.is_compact_summary else ""
    return opening.logical_parent_uuid or summed_up or ""


def filed_transcripts(workspace: Workspace) -> Iterator[Path]:
    """Those in the folders that may be the project's."""
    return (path for folder in transcript_folders(workspace) for path in transcripts_in(folder))


def find_sessions(
    workspace: Workspace, outlines: Outlines
) -> tuple[list[Session], list[UnreadableError]]:
    """The sessions of all the project's worktrees, past and present, and the unreadable ones."""
    errors: dict[Path, UnreadableError] = {}

    def readable(paths: Iterable[Path]) -> Iterator[Session]:
        for path in paths:
            try:
                yield outlines.session(path, _outline)
            except UnreadableError as error:
                errors[path] = error

    filed = filed_transcripts(workspace)
    placed = [(s, root) for s in readable(filed) if (root := _listed_worktree(workspace, s))]
    sessions = [session for session, _ in placed]
    linked = {session.path for session, root in placed if root != workspace.project.main}
    if others := worktree_transcripts(workspace, linked):
        listed = {session.path for session in sessions}
        unlisted = readable(path for path in others if path not in listed)
        sessions += [replace(s, is_orphaned=True) for s in unlisted if not os.path.isdir(s.cwd)]
    return sessions, list(errors.values())


def launch_worktree(workspace: Workspace, session: Session) -> Path | None:
    """The worktree in which a session ran, or `None` if it is another project's."""
    project = workspace.project
    root = project.private_root if session.is_orphaned else _listed_worktree(workspace, session)
    return standing_worktree(project, root)


def _listed_worktree(workspace: Workspace, session: Session) -> Path | None:
    project = workspace.project
    if root := worktree_at(project, session.cwd):
        return root
    # Filed under our name with a `cwd` that is gone: the project was moved with its sessions.
    if session.cwd and os.path.isdir(session.cwd):
        return None
    named = (root for root in project.worktrees if folder_name(root) == session.path.parent.name)
    return next(named, None)
