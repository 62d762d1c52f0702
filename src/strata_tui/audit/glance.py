"""The line for the person at a session's start: what loads, and what in memory waits for them."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.audit.checks.stale import once_removed, stale_paths
from strata_tui.audit.citations import paths_in
from strata_tui.audit.context import AuditContext
from strata_tui.audit.dismissals import dismissed_among
from strata_tui.audit.finding import Severity
from strata_tui.brief.build import Brief
from strata_tui.brief.lines import LineScanner
from strata_tui.documents.text import count
from strata_tui.errors import UnreadableError
from strata_tui.host.files import text_or_nothing
from strata_tui.host.git import GitError
from strata_tui.inbox.entries import read_inbox
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.scan import mask_secrets
from strata_tui.store.cache import BlobCache
from strata_tui.store.state import files_of
from strata_tui.store.table import CITED_PATHS, DISMISSED, NOTE_VERSIONS, REVIEWS

_MOST_NAMED = 3
_OPENING = "strata-tui: "


class Glance(Struct):
    """`stale` is `None` where the paths could not be checked."""

    loaded: list[str]
    stale: int | None
    unreviewed: int
    specs: int
    # Without git, nothing can show a path to be stale.
    has_git: bool
    # A handoff cites a path that git shows was removed.
    doubts_handoff: bool = True

    def line(self, brief: Brief, agent: str) -> str:
        """With the brief's own warnings at its end. The files are those of Claude Code."""
        own = [f"a brief of {count(len(brief.text.splitlines()), 'line')}"] * bool(brief.text)
        files = self.loaded if agent == "claude" else []
        more = len(files[_MOST_NAMED:])
        loaded = [*own, *files[:_MOST_NAMED], *[count(more, "more file")] * bool(more)]
        waiting = [
            f"{count(number, noun)}{what}"
            for number, noun, what in (
                (self.stale, "stale path", " (strata-tui audit)"),
                (self.unreviewed, "unreviewed note", " (strata-tui inbox)"),
                (self.specs, "spec", " to ratify (strata-tui audit)"),
            )
            if number
        ]
        waiting += ["paths were not checked (strata-tui audit)"] * (self.stale is None)
        calm = "no stale paths, " * self.has_git + "nothing to review"
        parts = [
            f"loaded {', '.join(loaded)}" if loaded else "no memory to load yet",
            *(waiting or [calm] * bool(loaded)),
            brief.notice.removeprefix(_OPENING),
        ]
        return _OPENING + "; ".join(filter(None, parts))


def take_glance(loader: MemoryLoader, memory: Memory, seconds: float) -> tuple[Glance, set[Path]]:
    """And what it rests on, besides the settings and the folders and files of memory."""
    workspace = loader.workspace
    context, project = AuditContext(loader, memory), workspace.project
    specs = [spec for system in loader.systems for spec in system.unratified(memory)]
    sources = {files_of(store, workspace).path for store in (DISMISSED, NOTE_VERSIONS, REVIEWS)}
    sources |= {*context.loaded, *(item.path for item in memory.items if item.category == "spec")}
    sources |= {i.path for i in memory.items if i.system == loader.systems.builtin.name}
    stale: int | None = 0
    if project.git_dir and project.common_dir:
        sources |= {project.git_dir / "logs/HEAD", project.git_dir / "reftable"}
        sources |= {project.common_dir / "info/exclude", project.root / ".gitignore"}
        try:
            stale = _count_stale(context, time.monotonic() + seconds, sources)
        except (GitError, UnreadableError):
            stale = None
    unreviewed = len(read_inbox(loader, takes_snapshot=False).entries)
    has_git, doubts = bool(project.git_dir), _doubts_handoff(context)
    return Glance(_loaded(context), stale, unreviewed, len(specs), has_git, doubts), sources


def glance_again(loader: MemoryLoader, memory: Memory, earlier: Glance) -> Glance | None:
    """After an edit of working files alone. `None` if the stale paths must be counted anew."""
    context = AuditContext(loader, memory)
    if earlier.doubts_handoff or _doubts_handoff(context):
        return None
    return replace(earlier, loaded=_loaded(context))


def _loaded(context: AuditContext) -> list[str]:
    scanner = LineScanner(context.workspace)
    paths = (path for path in context.loaded if text_or_nothing(path).strip())
    return [scanner.line(path.name, 60) or "a file" for path in paths]


def _doubts_handoff(context: AuditContext) -> bool:
    handoffs = context.memory.of(Kind.HANDOFF) if context.workspace.project.git_dir else ()
    cited = (path for item in handoffs for path in paths_in(text_or_nothing(item.path)))
    with suppress(GitError, UnreadableError):
        return any(once_removed(context, path) for path in cited)
    return True


def _count_stale(context: AuditContext, deadline: float, sources: set[Path]) -> int | None:
    """The audit's warnings. It reads each file in full, so it is given only the suspects."""
    suspects, project = list[Item](), context.workspace.project
    if (citations := _citations(context, deadline)) is None:
        return None
    removed = {path: once_removed(context, path) for path in set().union(*citations.values())}
    for item, cited in citations.items():
        if gone := [file.path for path in cited if (file := removed[path])]:
            suspects.append(item)
            # The file may come back, or the note be mended.
            sources |= {item.path, *(root / path for root in project.worktrees for path in gone)}
    if not suspects:
        return 0
    few = AuditContext(context.loader, Memory(tuple(suspects)), known_graph=context.graph)
    found = [each for each in stale_paths(few) if each.severity is Severity.WARNING]
    dismissed = dismissed_among(context.workspace, found)
    return sum(each.id not in dismissed for each in found)


def _citations(context: AuditContext, deadline: float) -> dict[Item, list[str]] | None:
    """The paths in each file, kept until it changes. Out of time, the next call goes on."""
    cache = BlobCache(context.workspace, CITED_PATHS)
    unused, found, added = cache.read(), dict[Item, list[str]](), dict[bytes, bytes]()
    for item in context.believed:
        key = b"%d" % hash(context.loader.stamp_of(item))
        if not isinstance(cited := unused.pop(key, None), bytes):
            if time.monotonic() > deadline:
                continue
            paths = "\n".join(paths_in(text_or_nothing(item.path)))
            cited = added[key] = mask_secrets(paths).encode(errors="replace")
        found[item] = cited.decode(errors="replace").splitlines()
    cache.update(added, unused)
    return found if len(found) == len(context.believed) else None
