"""Which rules, skills and notes the transcripts show in use. Being unused is no fault."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from strata_tui.claude.plugins import plugin_folders
from strata_tui.claude.session_start import LeftOut, SessionStart
from strata_tui.claude.settings import read_settings
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.text import count
from strata_tui.errors import UnreadableError
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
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
    if not (always or scoped):
        return Diagnosis("rules", "info", _NONE, lists={"always": [], **_lists({})})
    said = f"every session is given {count(len(always), 'file')}"
    said += f"; {_tally(scoped, 'that wait for a matching file were loaded')}" * bool(scoped)
    blind = "not seen: whether a rule was followed, and loads that an older client did not record"
    return Diagnosis("rules", "info", said, blind, {"always": always, **_lists(scoped)})


def _in_any_worktree(workspace: Workspace, path: str) -> Path:
    """Each worktree has its own copy of a project's rule."""
    roots = [root for root in workspace.project.worktrees if root in Path(path).parents]
    return Path(path).relative_to(max(roots)) if roots else Path(path)


def _skills(workspace: Workspace, uses: list[Uses]) -> Diagnosis:
    times = {
        name: sum(not use.skills.isdisjoint(spellings) for use in uses)
        for name, spellings in _installed_skills(workspace)
    }
    return Diagnosis("skills", "info", _tally(times, "run"), lists=_lists(times))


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
    used = {
        workspace.label(note.path): int(note.path in told or os.path.realpath(note.path) in opened)
        for note in notes
    }
    sessions = count(openings.sessions, "session")
    said = f"{sum(used.values())} of {len(used)} read in {sessions} or told by recall"
    if unused := [os.path.basename(label) for label, is_used in used.items() if not is_used]:
        said += f"; never: {_some(unused)}"
    blind = "not seen: a subagent's readings, MCP searches, and a row in the index or the brief"
    return Diagnosis("notes", "info", said if used else _NONE, blind * bool(used), _lists(used))


def _tally(times: dict[str, int], verb: str) -> str:
    if not times:
        return _NONE
    lists = _lists(times)
    used = [f"{name} in {count(times[name], 'session')}" for name in lists["used"]]
    said = f"{len(used)} of {len(times)} {verb}" + f" ({_some(used)})" * bool(used)
    return said + f"; never: {_some(lists['unused'])}" * bool(lists["unused"])


def _lists(times: dict[str, int]) -> dict[str, list[str]]:
    names = sorted(times, key=lambda name: -times[name])
    return {"used": [n for n in names if times[n]], "unused": [n for n in names if not times[n]]}


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more in --json" * (more > 0)
