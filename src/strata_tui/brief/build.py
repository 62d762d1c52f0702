"""The brief: what a new session is told, and the one line that the person is."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from strata_tui.brief.fitting import fitted
from strata_tui.brief.lines import BriefLine, Lines, LineScanner
from strata_tui.brief.memory import BriefMemory, read_brief_memory
from strata_tui.claude.hook_settings import codex_handlers, our_handlers
from strata_tui.claude.settings import read_settings
from strata_tui.documents.text import count
from strata_tui.errors import UnreadableError
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Draft, Part
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.sessions.captures import has_ended
from strata_tui.sessions.closed import Marks, read_marks
from strata_tui.sessions.draft_queue import read_queue
from strata_tui.sessions.pauses import read_pauses, why_capture_is_off
from strata_tui.sessions.size_limit import is_over_limit
from strata_tui.sessions.unclosed import Backlog, Unclosed, conversation_of, read_backlog
from strata_tui.systems.limits import usage_of
from strata_tui.transcripts.readers import agent_name

_MOST_SESSIONS = 3
_MOST_NAMED = 3
_MOST_FILES = 6
# A label for each part, and how many of its lines the latest session gets.
_PARTS = {
    Part.NEXT_STEPS: ("Left open", 3),
    Part.DECISIONS: ("Decided", 2),
    Part.ACTIONS: ("Done", 2),
}


class Brief(Struct, frozen=True):
    """`text` is for the model and `notice` for the person. Either may be empty."""

    text: str
    notice: str = ""
    left_out: tuple[str, ...] = ()
    # Lines that failed the scan.
    withheld: int = 0


def build_brief(
    loader: MemoryLoader, session: str = "", brief_memory: BriefMemory | None = None
) -> Brief:
    """The brief for a session. Given a `brief_memory`, it does not read the vault."""
    workspace, scanner = loader.workspace, LineScanner(loader.workspace)
    brief_memory = brief_memory or read_brief_memory(loader, loader.load())
    marks = read_marks(workspace)
    digest = unclosed_digest(loader, scanner, marks, read_backlog(workspace, marks), session)
    withheld = brief_memory.withheld + scanner.withheld
    text, left_out = fitted(brief_memory, digest, withheld, program_for_the_model(workspace))
    notice = scanner.line("; ".join(_notices(loader, brief_memory)), 400)
    return Brief(text, f"strata-tui: {notice}" if notice else "", tuple(left_out), withheld)


def program_for_the_model(workspace: Workspace) -> str:
    """How the model can run us: the hooks' own path works where the PATH lacks ours."""
    layers = read_settings(workspace).layers
    handlers = [handler for _, values in layers for handler in our_handlers(values)]
    words = next((h.program for h in handlers or codex_handlers(workspace.places)), [])
    program = shlex.join(words)
    # Settings can come with a cloned repository.
    is_sound = len(program) < 200 and program.isprintable() and words and os.path.isfile(words[0])
    return (
        program
        if is_sound and scrubbed(workspace.sensitive_terms, program) == program
        else "strata-tui"
    )


def _notices(loader: MemoryLoader, brief_memory: BriefMemory) -> Iterator[str]:
    workspace, working = loader.workspace, loader.load_working()
    if lost := brief_memory.lost:
        names = ", ".join(dict.fromkeys(lost[:_MOST_NAMED]))
        yield f"{count(len(lost), 'private file')} lost, {names} (strata-tui audit has a copy)"
    if waiting := read_queue(workspace)[0]:
        yield f"{count(len(waiting), 'Draft')} waiting (strata-tui close)"
    for limit in (limit for system in loader.systems for limit in system.limits()):
        gauges = usage_of(limit, text_or_nothing(limit.path), working).gauges
        if over := next((gauge for gauge in gauges if gauge.used > gauge.cap), None):
            size = f"{over.used:,} {over.unit} of {over.cap:,}"
            yield f"{limit.path.name} is over its cap, {size} (strata-tui audit)"
    if is_over_limit(workspace):
        yield "the kept sessions are over their limit (strata-tui status)"
    if withheld := brief_memory.withheld:
        yield f"{count(withheld, 'line')} of memory withheld by the scan (strata-tui audit)"


def unclosed_digest(
    loader: MemoryLoader, scanner: LineScanner, marks: Marks, backlog: Backlog, current: str
) -> Lines:
    """A few lines on this worktree's sessions since its last close, without the `current` one."""
    if why_capture_is_off(loader):
        return Lines()
    closed = max((mark.until for mark in marks.of_worktree(loader.workspace)), default=None)
    forgotten = [
        each
        for each in backlog.due
        if each.id != current and (closed is None or each.session.last_active > closed)
    ]
    lines: list[BriefLine] = []
    for each in forgotten[:_MOST_SESSIONS]:
        session = each.session
        is_over = session.ended or has_ended(loader.workspace, session)
        name = f"Session of {session.last_active.astimezone():%Y-%m-%d %H:%M}"
        name += f" on {session.branch}" * bool(session.branch) + ", no end recorded" * (not is_over)
        with suppress(UnreadableError):
            said = _digest(loader, each, marks, backlog, brief=bool(lines))
            lines += [BriefLine(text, name) for text in said]
    return scanner.lines(lines, 700)


def _digest(
    loader: MemoryLoader, unclosed: Unclosed, marks: Marks, backlog: Backlog, brief: bool
) -> Iterator[str]:
    from strata_tui.extract.draft import entries_from

    conversation = conversation_of(loader.workspace, unclosed, backlog.all, marks)
    read_pauses(loader.workspace).leave_out(conversation, unclosed.session)
    agent = agent_name(unclosed.session)
    draft = Draft(entries=entries_from(loader.workspace, conversation, [], agent))
    yield from (f"Goal: {goal}" for goal in draft.sentences(Part.GOAL)[:1])
    for report in draft.of(Part.OUTCOME)[-1:]:
        yield f"{agent}'s last report, quoted: “{report.quote or report.text}”"
    for part, (label, most) in () if brief else _PARTS.items():
        yield from (f"{label}: {line}" for line in draft.sentences(part)[:most])
    if not brief and (files := draft.sentences(Part.FILES)):
        yield f"Files: {', '.join(files[:_MOST_FILES])}" + ", …" * (len(files) > _MOST_FILES)
