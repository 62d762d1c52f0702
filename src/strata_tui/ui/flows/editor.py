"""Handing the terminal to the person's editor."""

from __future__ import annotations

import os
import shlex
import subprocess

from textual.app import SuspendNotSupported

from strata_tui.errors import cause_of
from strata_tui.ui.pages.page import Page
from strata_tui.ui.shell import Shell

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
        with shell.suspend():
            problem = _run([*command, str(page.path)])
    except SuspendNotSupported:
        problem = "This terminal cannot be handed to an editor."
    if problem:
        shell.complain(problem)
    shell.reload()


def _run(command: list[str]) -> str:
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return f"{command[0]}: {cause_of(error)}. Set $EDITOR to your editor."
    return ""
