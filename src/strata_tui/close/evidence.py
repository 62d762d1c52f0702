"""What a close has to go on: transcripts, commits and captured turns, as Draft entries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

from msgspec import Struct

from strata_tui.documents.text import count
from strata_tui.extract.changes import commit_entries
from strata_tui.extract.draft import entries_from
from strata_tui.extract.prose import tidy
from strata_tui.host.git import Commit, Git
from strata_tui.host.workspace import Workspace
from strata_tui.language.cues import is_chore
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Item, Kind, TurnInfo
from strata_tui.model.memory import Memory
from strata_tui.model.session import Session
from strata_tui.sessions.closed import Marks
from strata_tui.sessions.unclosed import Unclosed, conversation_of
from strata_tui.transcripts.readers import agent_name

# People commit a little after Claude's last word, and hooks fire a little after it too.
_AFTERMATH = timedelta(minutes=15)


class Evidence(Struct):
    """One source's entries, and how far it was read."""

    entries: list[Entry] = []
    until: datetime | None = None
    offset: int = 0
    commits: list[str] = []
    warning: str = ""
    # Claude's name for the work, and the open thread that it says the session continues.
    name: str = ""
    continues: str = ""
    # Of the answers of Claude's that the entries come from.
    stamp: str = ""
    # Claude has read all of it.
    is_distilled: bool = False


def session_evidence(
    workspace: Workspace, unclosed: Unclosed, others: Sequence[Session], marks: Marks
) -> Evidence:
    """From a transcript, and the person's commits on its branch in its hours."""
    session, conversation = unclosed.session, conversation_of(workspace, unclosed, others, marks)
    began, ended = conversation.span or (session.started, session.last_active)
    git = Git(unclosed.worktree or workspace.project.root, workspace.places.environ)
    commits = _unlogged(git.own_commits(began, ended + _AFTERMATH, session.branch), marks)
    entries = entries_from(workspace, conversation, commits, agent_name(session))
    for entry in entries:
        entry.session = session.id
    damaged, left_out = conversation.damaged_lines, conversation.left_out
    lost = [f"skipped {count(damaged, 'damaged line')}"] if damaged else []
    lost += (
        [f"too long to hold; left out {count(left_out, 'step')} of its middle"] if left_out else []
    )
    warning = f"{session.path}: {'; '.join(lost)}" if lost else ""
    # A commit that this session does not claim is left for the close of the one that does.
    claimed = {entry.text for entry in entries if entry.part is Part.ACTIONS and not entry.doubt}
    ids = [commit.id for commit in commits if tidy(commit.subject) in claimed]
    return Evidence(entries, ended, conversation.end, ids, warning)


def _unlogged(commits: list[Commit], marks: Marks) -> list[Commit]:
    logged = {commit for mark in marks.closes for commit in mark.commits}
    return [commit for commit in commits if commit.id not in logged]


def loose_evidence(workspace: Workspace, marks: Marks, captures: Sequence[Item]) -> Evidence:
    """With no transcript: the latest day's commits that no close has, and the captured turns."""
    now = workspace.now()
    closes = marks.of_worktree(workspace)
    yesterday = datetime.combine(now.date() - timedelta(days=1), time.min, now.tzinfo)
    since = max((mark.until for mark in closes), default=yesterday) - _AFTERMATH
    commits = _unlogged(workspace.git.own_commits(since, now + _AFTERMATH), marks)
    passed = workspace.git.leading_to(closes[-1].head, since) if closes else set()
    commits = [commit for commit in commits if commit.id not in passed]
    last_day = max((commit.authored.astimezone().date() for commit in commits), default=None)
    commits = [c for c in commits if closes or c.authored.astimezone().date() == last_day]
    draft = Draft()
    draft.extend([*capture_entries(captures), *commit_entries(commits)])
    done = set(draft.sentences(Part.ACTIONS))
    standing = [commit for commit in commits if tidy(commit.subject) in done]
    draft.extend(
        Entry(Part.FILES, name, source=f"commit {commit.id[:7]}")
        for commit in standing
        for name in commit.files
    )
    if standing and not draft.of(Part.GOAL):
        main = max(reversed(standing), key=lambda commit: len(commit.files))
        draft.entries.insert(
            0, Entry(Part.GOAL, tidy(main.subject), source=f"commit {main.id[:7]}")
        )
    moments = [*(commit.authored.astimezone() for commit in commits), *map(moment_of, captures)]
    return Evidence(draft.entries, max(moments, default=None), 0, [c.id for c in commits])


def moment_of(capture: Item) -> datetime:
    """When a turn was captured."""
    return capture.about(TurnInfo).at.astimezone()


def captures_here(workspace: Workspace, memory: Memory) -> list[Item]:
    """This worktree's captured turns."""
    root = str(workspace.project.root)
    return [item for item in memory.of(Kind.CAPTURE) if item.about(TurnInfo).worktree in ("", root)]


def is_during(capture: Item, session: Session) -> bool:
    """Whether a turn belongs to a session, as far as their times tell."""
    return session.started <= moment_of(capture) <= session.last_active + _AFTERMATH


def capture_entries(captures: Sequence[Item]) -> Iterator[Entry]:
    """The first request as the goal, later ones as what was asked, and errors as candidates."""
    part = Part.GOAL
    for capture in captures:
        source = f"the buffer, {moment_of(capture):%d %b %H:%M}"
        turn = capture.about(TurnInfo)
        intent, errors = turn.intent, turn.errors
        if intent and not intent.startswith("<") and not is_chore(intent):
            text = tidy(intent if part is Part.GOAL else f"Asked: {intent}")
            yield Entry(part, text, source=source, excerpt=intent)
            part = Part.ACTIONS
        if errors:
            yield Entry(Part.ERRORS, tidy(errors), ticked=False, source=source, excerpt=errors)
        for name in turn.files:
            inside = name.removeprefix(f"{turn.worktree}/") if turn.worktree else name
            yield Entry(Part.FILES, inside, source=source)
