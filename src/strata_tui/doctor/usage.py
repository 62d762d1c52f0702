"""Which rules, skills and notes the transcripts show in use. Being unused is no fault."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.plugins import plugin_folders
from strata_tui.claude.session_start import LeftOut, SessionStart
from strata_tui.claude.settings import read_settings
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.text import clip, count
from strata_tui.errors import UnreadableError
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.titles import title_of
from strata_tui.model.item import Kind
from strata_tui.recall.feed import ever_recalled
from strata_tui.sessions.opened import Openings, read_openings
from strata_tui.transcripts.claude.uses import Uses, read_uses
from strata_tui.transcripts.readers import list_sessions

_MOST_NAMED = 5
_NONE = "there are none"


def check_usage(loader: MemoryLoader) -> Iterator[Diagnosis]:
    workspace = loader.workspace
    sessions, errors = list_sessions(workspace)
    own, uses = [s for s in sessions if s.agent == "claude" and s.has_reply], list[Uses]()
    for session in own:
        with suppress(UnreadableError):
            uses.append(read_uses(session.path))
    others, unread = sum(s.agent != "claude" for s in sessions), len(own) - len(uses) + len(errors)
    unseen = [
        "deleted transcripts",
        "other projects",
        *[f"{count(others, 'session')} of Codex"] * bool(others),
        *[count(unread, "unreadable transcript")] * bool(unread),
    ]
    if uses:
        since = min(session.started for session in own)
        said = f"over {count(len(uses), 'session')} of Claude Code since {since:%Y-%m-%d}"
    else:
        said = "not checked, as this project has no transcript of Claude Code's"
    yield Diagnosis("usage", "info", said, f"not seen: {', '.join(unseen)}")
    openings = read_openings(workspace, own)
    if uses:
        yield _rules(workspace, uses)
        yield _skills(workspace, uses)
    if openings.sessions:
        yield _notes(loader, openings)


def _rules(workspace: Workspace, uses: list[Uses]) -> Diagnosis:
    start = SessionStart(workspace)
    times = Counter(
        rule for use in uses for rule in {_in_any_worktree(workspace, p) for p in use.rules}
    )
    scoped = {
        workspace.label(path): times[_in_any_worktree(workspace, str(path))]
        for path, why in start.left_out.items()
        if why is LeftOut.SCOPED
    }
    always = [workspace.label(each.path) for each in start.given]
    given = f"every session is given {count(len(always), 'file')}"
    tally = _tally("rules", scoped, "that wait for a matching file were loaded")
    said = f"{given}; {tally.finding}" if scoped else given if always else _NONE
    return replace(tally, finding=said, lists={"always": always, **tally.lists})


def _in_any_worktree(workspace: Workspace, path: str) -> Path:
    """Each worktree has its own copy of a project's rule."""
    roots = [root for root in workspace.project.worktrees if root in Path(path).parents]
    return Path(path).relative_to(max(roots)) if roots else Path(path)


def _skills(workspace: Workspace, uses: list[Uses]) -> Diagnosis:
    times = {
        name: sum(not use.skills.isdisjoint(spellings) for use in uses)
        for name, spellings in _installed_skills(workspace)
    }
    return _tally("skills", times, "were run")


def _installed_skills(workspace: Workspace) -> Iterator[tuple[str, set[str]]]:
    """Skills and slash commands, each with the names by which it can be called."""
    project = workspace.project
    own = dict.fromkeys(
        [workspace.places.claude, project.root / ".claude", project.launch / ".claude"]
    )
    plugins = plugin_folders(read_settings(workspace), project)
    prefixed = [(f"{key.partition('@')[0]}:", folder) for key, folder in plugins.items()]
    for prefix, folder in [*(("", each) for each in own), *prefixed]:
        for path in sorted(folder.glob("skills/*/SKILL.md")):
            header = read_frontmatter(text_or_nothing(path).split("\n"))
            names = {path.parent.name, *header.get_list("name")}
            yield prefix + path.parent.name, names | {prefix + name for name in names}
        for path in sorted(folder.glob("commands/**/*.md")):
            name = ":".join(path.relative_to(folder / "commands").with_suffix("").parts)
            yield prefix + name, {prefix + name, name}


def _notes(loader: MemoryLoader, openings: Openings) -> Diagnosis:
    workspace = loader.workspace
    notes = [note for note in loader.load().of(Kind.NOTE) if not note.retired]
    opened = set(map(os.path.realpath, openings.last))
    told = {note.path for note in ever_recalled(workspace, notes)}
    unused = dict.fromkeys(
        n for n in notes if n.path not in told and os.path.realpath(n.path) not in opened
    )
    lists = {
        "used": [workspace.label(note.path) for note in notes if note not in unused],
        "unused": [workspace.label(note.path) for note in unused],
    }
    sessions = count(openings.sessions, "session")
    said = f"{len(lists['used'])} of {len(notes)} were read in {sessions} or told by recall"
    rows = _some([f"never: {clip(title_of(note, None), 70)}" for note in unused])
    return Diagnosis("notes", "info", said if notes else _NONE, lists=lists, rows=rows)


def _tally(check: str, times: dict[str, int], verb: str) -> Diagnosis:
    used = sorted(filter(times.get, times), key=lambda name: -times[name])
    unused = [name for name in times if not times[name]]
    rows = _some([f"in {count(times[name], 'session')}: {name}" for name in used])
    rows += _some([f"never: {name}" for name in unused])
    said = f"{len(used)} of {len(times)} {verb}" if times else _NONE
    return Diagnosis(check, "info", said, lists={"used": used, "unused": unused}, rows=rows)


def _some(rows: list[str]) -> list[str]:
    more = len(rows) - _MOST_NAMED
    return [*rows[:_MOST_NAMED], f"and {more:,} more, which --json lists"] if more > 1 else rows
