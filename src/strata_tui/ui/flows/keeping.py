"""The one yes from which sessions are kept, and what the main screen says about the copies."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from strata_tui.memory.loader import MemoryLoader
from strata_tui.sessions.capturing import is_keeping, may_capture, start_keeping, what_keeping_means
from strata_tui.sessions.size_limit import announce_excess
from strata_tui.ui.dialogs.yes_or_no import YesOrNo
from strata_tui.ui.shell import Shell

_WHY = "Claude Code deletes sessions after 30 days."


def could_keep(loader: MemoryLoader) -> bool:
    """Whether a yes is all that keeping the sessions still takes."""
    return not is_keeping(loader.workspace) and may_capture(loader)


def offer_line(shell: Shell) -> str:
    """For the browser."""
    return f"{_WHY} Press {shell.key('keep_sessions')} to keep a copy of each."


def offer_keeping(shell: Shell, started: Callable[[], object]) -> None:
    """Say what it means, and ask."""

    def agreed() -> None:
        work = partial(start_keeping, shell.workspace)
        shell.jobs.start(shell, "keep", work, lambda _: started(), must_finish=True)

    if shell.may_write():
        meaning = what_keeping_means(shell.workspace)
        shell.push_screen(YesOrNo("Keep this project's sessions?", meaning, "keep them", agreed))


def mention_copies(shell: Shell) -> None:
    """Hint at keeping them, or say that they are over their limit."""
    loader = shell.loader

    def say(found: tuple[bool, str]) -> None:
        is_offered, excess = found
        if excess:
            shell.complain(excess)
        elif is_offered and shell.is_news(_WHY):
            shell.tell(f"{_WHY} {shell.key('setup')} connects it, and keeps them.")

    shell.jobs.start(
        shell, "copies", lambda: (could_keep(loader), announce_excess(loader.workspace)), say
    )
