"""Listing a project's Codex sessions, each from the ends of its rollouts."""

from __future__ import annotations

import os
from datetime import datetime
from functools import lru_cache
from itertools import dropwhile, takewhile
from pathlib import Path

from msgspec.structs import replace

from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Session
from strata_tui.transcripts.codex.files import ARCHIVE, files_of_session, name_of, plain_size
from strata_tui.transcripts.codex.finding import project_rollouts
from strata_tui.transcripts.codex.heads import HEAD_BYTES, head_of
from strata_tui.transcripts.codex.history import Naming, ancestors_of, begins_afresh
from strata_tui.transcripts.codex.kinds import RecordKind
from strata_tui.transcripts.codex.records import RolloutRecord, RolloutStream
from strata_tui.transcripts.codex.titles import title_of
from strata_tui.transcripts.outlines import Outlines, size_and_time
from strata_tui.transcripts.placing import standing_worktree, worktree_at
from strata_tui.transcripts.values import moment_of

_TAIL_BYTES = 1 << 16
_ANSWERS = (
    RecordKind.REPLY,
    RecordKind.CALL,
    RecordKind.PLAN,
    RecordKind.COMMAND_END,
    RecordKind.PATCH_END,
)


def find_sessions(
    workspace: Workspace, outlines: Outlines
) -> tuple[list[Session], list[UnreadableError]]:
    """The sessions of all the project's worktrees, past and present, and the unreadable ones."""
    named = [(name, path) for path in project_rollouts(workspace) if (name := name_of(path.name))]
    latest = {name.session: path for name, path in sorted(named, key=lambda each: each[0].edit)}
    sessions, errors = [], []
    for path in latest.values():
        try:
            session = _titled(outlines.session(path, _outline))
        except UnreadableError as error:
            errors.append(error)
            continue
        if worktree_at(workspace.project, session.cwd):
            sessions.append(session)
        elif not os.path.isdir(session.cwd):
            sessions.append(replace(session, is_orphaned=True))
    return sessions, errors


def launch_worktree(workspace: Workspace, session: Session) -> Path | None:
    """The worktree in which a session ran, or `None` if it is another project's."""
    project = workspace.project
    root = project.private_root if session.is_orphaned else worktree_at(project, session.cwd)
    return standing_worktree(project, root)


def read_session(path: Path) -> Session:
    """The outline of the session whose latest file this is."""
    return _titled(_outline(path, *size_and_time(path)))


def _titled(session: Session) -> Session:
    """A name can change while the rollout does not."""
    return replace(session, title=title_of(session.path, session.id))


@lru_cache(maxsize=4096)
def _outline(path: Path, _size: int, mtime_ns: int) -> Session:
    files = files_of_session(path)
    sizes, head = list(map(plain_size, files)), head_of(path)
    if not head:
        raise UnreadableError(path, "its first line is damaged")
    first = head_of(files[0]) or head
    has_reply, last_active, last_uuid = _end_of(path, sizes[-1])
    changed = datetime.fromtimestamp(mtime_ns // 10**9)
    last_active = last_active or head.started or changed
    return Session(
        head.id,
        path,
        sum(sizes),
        head.cwd,
        _origin(files[0]),
        (first.started or last_active).astimezone(),
        last_active.astimezone(),
        "",
        ended=path.parent.name == ARCHIVE,
        has_reply=has_reply,
        agent="codex",
        last_uuids=(last_uuid,) if last_uuid else (),
        branch=head.branch,
        is_headless=first.is_headless,
    )


def _end_of(path: Path, size: int) -> tuple[bool, datetime | None, str]:
    """Whether the agent answered, when work was last done, and the id of that record."""
    window = size if path.suffix == ".zst" else _TAIL_BYTES
    while True:
        start = max(size - window, 0)
        tail = iter(RolloutStream(path, start, mid_line=start > 0))
        naming, has_reply, last_active, last_uuid = Naming(), False, None, ""
        for record in dropwhile(_is_mid_turn, tail) if start else tail:
            name = naming.id_of(record)
            if record.kind in _ANSWERS or record.kind is RecordKind.PROMPT:
                has_reply |= record.kind is not RecordKind.PROMPT
                last_active, last_uuid = moment_of(record.timestamp) or last_active, name
        if has_reply or not start:
            return has_reply, last_active, last_uuid
        window *= 8


def _is_mid_turn(record: RolloutRecord) -> bool:
    return not begins_afresh(record)


def _origin(first: Path) -> str:
    """The id of the session that it was forked from in the end, or its own."""
    oldest = next((path for path, _ in ancestors_of(first)), first)
    # A legacy fork copies its parent's first line too, after its own.
    records = RolloutStream(oldest, buffer=HEAD_BYTES)
    metas = [r.body for r in takewhile(lambda record: record.kind is RecordKind.META, records)]
    base = metas[-1].history_base if metas else None
    return base.thread_id if base else "".join(meta.id or "" for meta in metas[-1:])
