"""A thread's row, and the pages of a thread and of a step."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from rich.text import Text

from strata_tui.documents.dates import age
from strata_tui.host.workspace import Workspace
from strata_tui.model.session import Session
from strata_tui.model.thread import Thread
from strata_tui.sessions.open_steps import OpenStep
from strata_tui.transcripts.readers import READERS
from strata_tui.ui.pages.items import THEIRS
from strata_tui.ui.pages.page import (
    Line,
    LinkStyle,
    Page,
    blank,
    bullet,
    callout,
    facts,
    heading,
    page_of,
    prose,
)
from strata_tui.ui.styles import joined, plain


def thread_text(thread: Thread, style: str = "") -> Text:
    """Its name and goal, on one line."""
    goal = joined((" · ", "muted"), plain(thread.goal, style or "muted")) if thread.goal else ""
    return joined(plain(thread.name, style or "thread"), goal)


def thread_page(
    thread: Thread, steps: Sequence[str], known: Sequence[Session], hint: str = ""
) -> Page:
    """The copy key takes the command that reopens its latest session."""
    lines = [*prose(thread.goal or thread.name, "bold")]
    where = f"on {thread.branch}" if thread.branch and not thread.is_branch else ""
    if about := ", ".join(filter(None, (f"Last worked on {thread.day}" * bool(thread.day), where))):
        lines += prose(about, "muted")
    lines = [*callout("", lines, "link")]
    if thread.state:
        lines += [*heading("Where it stands"), *prose(thread.state)]
    if steps:
        lines += [*heading("Next steps"), *(bullet(step, "→") for step in steps)]
    sessions = {session.id: session for session in known if session.id in thread.sessions}
    if thread.sessions:
        lines += heading("Sessions")
    for key in reversed(thread.sessions):
        lines += _session_lines(key, sessions.get(key))
    lines += [blank(), *prose(hint, "muted")] if hint else []
    commands = (_resume_command(sessions.get(key)) for key in reversed(thread.sessions))
    command = next(filter(None, commands), "")
    page = page_of(f"thread {thread.name}", thread.name, lines, ("Thread", "link"))
    return replace(page, source=lambda: command) if command else page


def step_page(workspace: Workspace, step: OpenStep, thread: Thread | None, is_theirs: bool) -> Page:
    """The step itself comes first, as a narrow reader shows few lines."""
    source, known = step.source, dict[str, Text]()
    if step.thread:
        known["Thread"] = plain(step.thread, "name")
    if thread:
        known |= {"Goal": joined(thread.goal), "State": joined(thread.state)}
    if step.since:
        known["Added"] = plain(age(step.since, workspace.today))
    known["From"] = (
        joined(plain(workspace.label(source.path), LinkStyle(source)))
        if source
        else plain("not in the handoff yet; the next close puts it there", "muted")
    )
    said = [*prose(step.text, "bold"), *(prose(THEIRS, "warning") if is_theirs else ())]
    lines = [*callout("", said), blank(), *facts(known)]
    page = page_of(f"step {step.line}", "", lines, ("Next step", "accent"))
    page = replace(page, path=source.path, path_line=source.line) if source else page
    return replace(page, source=lambda: step.text)


def _resume_command(session: Session | None) -> str:
    """Only for a transcript that is here: an id in a file may be anyone's text."""
    if not session or not os.path.isfile(session.path):
        return ""
    return shlex.join(READERS[session.agent].resuming(session))


def _session_lines(key: str, session: Session | None) -> Iterator[Line]:
    when = f"{session.last_active.astimezone():%d %b %H:%M}  " if session else ""
    command = _resume_command(session)
    yield bullet(joined((when, "muted"), plain(session.title if session and command else key)))
    said = plain(command, "code") if command else joined(("No transcript to resume", "muted"))
    yield Line(joined("  ", said), 2)
