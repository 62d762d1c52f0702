"""What the browser's keys do with a conversation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import SuspendNotSupported

from strata_tui.brief.build import program_for_the_model
from strata_tui.documents.text import clip, one_line, sentences
from strata_tui.errors import StrataError, cause_of
from strata_tui.forgetting import WHAT_FORGETTING_MEANS, forget_session
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import ToolCall
from strata_tui.sessions.catalog import ListedSession
from strata_tui.sessions.resuming import Resumption, resumption_of
from strata_tui.ui.browser.blocks import Block, markdown_of
from strata_tui.ui.dialogs.yes_or_no import YesOrNo
from strata_tui.ui.flows.entries import write_one
from strata_tui.ui.shell import Shell

_LONGEST_TITLE, _LONGEST_REASON = 80, 400


def resume(shell: Shell, listed: ListedSession, is_running: bool) -> None:
    """In a new tmux pane or window, or else in this terminal until the agent exits."""
    try:
        resumption = resumption_of(listed, program_for_the_model(shell.workspace))
    except StrataError as error:
        shell.complain(str(error))
        return

    def went_on(opened: str) -> None:
        if opened:
            shell.tell(f"Resumed in a new tmux {opened}.")
        else:
            _resume_here(shell, resumption)

    def start() -> None:
        work = partial(resumption.open_in_tmux, shell.workspace.places)
        shell.jobs.start(shell, "resume", work, went_on)

    running = "It is running in another terminal. Both would write to one transcript."
    if warning := " ".join([*[running] * is_running, *resumption.cautions]):
        question = "Resume it a second time?" if is_running else "Resume it?"
        shell.push_screen(YesOrNo(question, warning, "resume", start))
    else:
        start()


def _resume_here(shell: Shell, resumption: Resumption) -> None:
    try:
        # An exception that left the block would leave the app suspended.
        with shell.suspend():
            problem = _run(shell, resumption)
    except SuspendNotSupported:
        problem = f"This terminal cannot be handed over; run: {resumption.shell_line}"
    if problem:
        shell.complain(problem)
    shell.reload()


def _run(shell: Shell, resumption: Resumption) -> str:
    try:
        code = resumption.run_here(shell.workspace.places)
    except StrataError as error:
        return str(error)
    except OSError as error:
        return f"{resumption.words[0]}: {cause_of(error)}"
    return f"It ended with code {code}; to see why, run: {resumption.shell_line}" * bool(code)


def forget(
    shell: Shell,
    workspace: Workspace,
    listed: ListedSession,
    title: str,
    done: Callable[[], object],
) -> None:
    """Ask first."""
    indexing, title = shell.indexing, clip(title, 60)

    def work() -> None:
        with indexing.held_still():
            forget_session(workspace, listed)

    def forgotten(_: None) -> None:
        shell.tell(f"Forgot “{title}”.")
        shell.reload()
        done()

    def agreed() -> None:
        shell.tell("Forgetting…")
        shell.jobs.start(shell, f"forget {listed.id}", work, forgotten, must_finish=True)

    if shell.may_write():
        question = f"“{title}”\n\n{WHAT_FORGETTING_MEANS}"
        shell.push_screen(YesOrNo("Forget this session?", question, "forget it", agreed))


def copy_markdown(shell: Shell, listed: ListedSession, text: str) -> None:
    shell.copy_text(text, f"run: strata-tui sessions show {listed.id}")


def keep_as_note(shell: Shell, passage: Sequence[Block]) -> None:
    """The note's form, filled in from a passage."""
    details = {"category": "convention", "body": markdown_of(passage)}
    _keep(shell, passage, Entry(Part.NOTES, _opening_of(passage), details), "Keep as a note")


def keep_as_dead_end(shell: Shell, passage: Sequence[Block]) -> None:
    """The same for a dead end. Of a call that went wrong, its command and its last words."""
    calls = (block.event for block in passage if isinstance(block.event, ToolCall))
    call = next((c for c in calls if c.command and c.outcome in ("failed", "refused")), None)
    if call:
        tried = clip(one_line(call.command), _LONGEST_TITLE)
        why = call.comment or call.output.strip().rpartition("\n")[2]
    else:
        tried, said = _opening_of(passage), sentences(markdown_of(passage))
        why = " ".join(said[1:])
    entry = Entry(Part.DEAD_ENDS, tried, {"why": clip(one_line(why), _LONGEST_REASON)})
    _keep(shell, passage, entry, "Keep as a dead end")


def _opening_of(passage: Sequence[Block]) -> str:
    said = next(block.text for block in passage if block.form != "fold")
    lines = (line.strip("#>-* \t") for line in said.replace("**", "").split("\n"))
    opening = sentences(next(filter(None, lines), ""))
    return clip(opening[0].rstrip(".:"), _LONGEST_TITLE) if opening else ""


def _keep(shell: Shell, passage: Sequence[Block], entry: Entry, title: str) -> None:
    entry.session, entry.turn = passage[0].session, passage[0].turn
    write_one(shell, entry, title)
