"""Handing the terminal to the person's editor."""

from __future__ import annotations

import os
import shlex
import subprocess

from textual.app import SuspendNotSupported

from strata_tui.errors import StrataError, UnreadableError, cause_of
from strata_tui.notes.hand_edits import HandEdit
from strata_tui.ui.pages.page import Page
from strata_tui.ui.shell import Shell
from strata_tui.writing.writer import Receipt

_TAKE_A_LINE = ("vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "joe", "mg")


def edit_page(shell: Shell, page: Page) -> None:
    """Open the page's file, at its line where the editor is known to take one."""
    environ = shell.workspace.places.environ
    if not shell.may_write():
        return
    if page.path is None:
        shell.tell("There is no file to edit here. Choose a note, a dead end or a finding.")
        return
    editor = environ.get("VISUAL", "").strip() or environ.get("EDITOR", "").strip() or "vi"
    try:
        command = shlex.split(editor)
    except ValueError as error:
        shell.complain(f"$EDITOR is not a command: {error}. Set it to your editor.")
        return
    if os.path.basename(command[0]) in _TAKE_A_LINE:
        command.append(f"+{page.path_line}")
    try:
        edit = HandEdit(shell.loader, page.path)
    except UnreadableError as error:
        edit = None
        shell.complain(f"{error}, so this edit cannot be undone from the history.")
    try:
        with shell.suspend():
            problem = _run([*command, str(page.path)])
    except SuspendNotSupported:
        problem = "This terminal cannot be handed to an editor."
    if problem:
        shell.complain(problem)
    _enter_in_history(shell, edit)


def _enter_in_history(shell: Shell, edit: HandEdit | None) -> None:
    def entered(receipt: Receipt | None) -> None:
        if receipt:
            shell.tell_result(receipt.title, shell.screen)
        shell.reload()

    def failed(error: StrataError) -> None:
        shell.complain(f"Your edit is saved, but is not in the history: {error}")
        shell.reload()

    work = edit.finish if edit else lambda: None
    shell.jobs.start(shell, f"edit {id(edit)}", work, entered, failed, must_finish=True)


def _run(command: list[str]) -> str:
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return f"{command[0]}: {cause_of(error)}. Set $EDITOR to your editor."
    return ""
