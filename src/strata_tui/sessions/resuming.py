"""Reopening a conversation in its agent."""

from __future__ import annotations

import os
import shlex
import subprocess
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.text import one_line
from strata_tui.errors import BadInputError
from strata_tui.host.places import Places
from strata_tui.host.programs import find_program
from strata_tui.host.project import find_project
from strata_tui.sessions.catalog import ListedSession
from strata_tui.transcripts.readers import READERS

# A new pane has the tmux server's environment, and these say where the session is.
_PASSED_ON = ("PATH", "CLAUDE_CONFIG_DIR", "CODEX_HOME")
# What each half of a split must have, for the agent and for us.
_LEAST_COLUMNS, _LEAST_ROWS = 60, 20
_SIZE = regex(r"[0-9]+ [0-9]+")
# Of an output over 30,000 characters, Claude Code shows the model only the first 2,000.
_FROM_OUR_COPY = (
    "We go on from an earlier session. `{} | tail -c 24000` prints its end, and without the "
    "`tail` all of it. Read as much as you need, say where it left off, and wait."
)


class Resumption(Struct, frozen=True):
    """An agent finds a session by its id only from the folder in which it began."""

    words: list[str]
    folder: str
    # What the person should know first.
    cautions: tuple[str, ...] = ()

    @property
    def shell_line(self) -> str:
        return f"cd {shlex.quote(self.folder)} && {shlex.join(self.words)}"

    def run_here(self, places: Places) -> int:
        """Hand over the terminal, and give the agent's exit code."""
        return subprocess.call(self._command(places), cwd=self.folder, env=places.environ)

    def open_in_tmux(self, places: Places) -> str:
        """Gives "pane" or "window", or nothing where we do not run inside tmux."""
        environ = places.environ
        tmux = find_program("tmux", environ) if environ.get("TMUX") else None
        if not tmux:
            return ""
        variables = (f"{name}={environ[name]}" for name in _PASSED_ON if name in environ)
        # tmux expands `#` in a folder's name and ends a command at `;`, so the shell gets it all.
        command = shlex.join([*variables, *self._command(places)])
        line = f"cd {shlex.quote(self.folder)} && exec env {command}"
        size = self._ask(tmux, places, "display-message", "-p", "#{pane_width} #{pane_height}")
        # Without a size there is no telling that a half has room.
        width, height = map(int, size.split()) if _SIZE.fullmatch(size) else (0, 0)
        if width > 2 * _LEAST_COLUMNS and height >= _LEAST_ROWS:
            opening = ["split-window", "-h"]
        elif height > 2 * _LEAST_ROWS and width >= _LEAST_COLUMNS:
            opening = ["split-window", "-v"]
        else:
            opening = ["new-window"]
        self._ask(tmux, places, *opening, "--", "/bin/sh", "-c", line)
        return "pane" if opening[1:] else "window"

    def _ask(self, tmux: str, places: Places, *words: str) -> str:
        done = subprocess.run(
            [tmux, *words],
            env=places.environ,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        if done.returncode:
            raise BadInputError(f"tmux: {one_line(done.stderr)}; run: {self.shell_line}")
        return done.stdout.strip()

    def _command(self, places: Places) -> list[str]:
        if places.environ.get("STRATA_TUI_DEMO"):
            raise BadInputError(
                f"the sample's sessions are made up; for yours it runs {self.words[0]}"
            )
        if not (program := find_program(self.words[0], places.environ)):
            raise BadInputError(f"{self.words[0]} is not on the PATH; run: {self.shell_line}")
        return [program, *self.words[1:]]


def resumption_of(listed: ListedSession, program: str) -> Resumption:
    """`program` is how the agent runs us. A BadInputError says why it cannot be resumed."""
    session, reader = listed.session, READERS[listed.session.agent]
    if not os.path.isdir(session.cwd):
        raise BadInputError(
            f"it ran in {session.cwd}, which is gone; make that folder to resume it"
        )
    if session.id.startswith("-"):
        raise BadInputError(f"{reader.name} would take the id {session.id} for an option")
    words, cautions = reader.resuming(session), []
    if not (os.path.isfile(session.path) and os.path.getsize(session.path)):
        if not listed.captures:
            raise BadInputError(f"{reader.name} has deleted this transcript, and we have no copy")
        words = [
            words[0],
            _FROM_OUR_COPY.format(f"{program} sessions show {shlex.quote(session.id)}"),
        ]
        cautions.append(
            f"{reader.name} has deleted this transcript, so a new session reads our copy of it."
        )
    branch = find_project(Path(session.cwd)).branch
    if branch and session.branch not in ("", "HEAD", branch):
        cautions.append(f"It was on {session.branch}, and {branch} is checked out.")
    return Resumption(words, session.cwd, tuple(cautions))
