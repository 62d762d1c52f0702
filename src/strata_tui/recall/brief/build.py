"""The brief: what a new session is told, and the one line that the person is."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator

from msgspec import Struct

from strata_tui.claude.hook_settings import our_handlers
from strata_tui.claude.settings import read_settings
from strata_tui.documents.text import count
from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.recall.brief.fitting import fitted
from strata_tui.recall.brief.lines import Screen
from strata_tui.recall.brief.memory import Recollection, recollect
from strata_tui.recall.brief.unclosed import unclosed_digest
from strata_tui.ritual.marks import read_marks
from strata_tui.ritual.scrubbing import scrubbed
from strata_tui.ritual.unclosed import read_backlog
from strata_tui.ritual.waiting import read_waiting
from strata_tui.systems.library import Library
from strata_tui.systems.usage import usage_of


class Brief(Struct, frozen=True):
    """`text` is for the model and `notice` for the person. Either may be empty."""

    text: str
    notice: str = ""
    left_out: tuple[str, ...] = ()
    # Lines that failed the scan.
    withheld: int = 0


def build_brief(
    library: Library, session: str = "", recollection: Recollection | None = None
) -> Brief:
    """The brief for a session. Given a `recollection`, it does not read the vault."""
    workspace, screen = library.workspace, Screen(library.workspace)
    recollection = recollection or recollect(library, library.load())
    marks = read_marks(workspace)
    digest = unclosed_digest(library, screen, marks, read_backlog(workspace, marks), session)
    withheld = recollection.withheld + screen.withheld
    text, left_out = fitted(recollection, digest, withheld, _program(workspace))
    notice = screen.line("; ".join(_notices(library, recollection.withheld)), 400)
    return Brief(text, f"strata-tui: {notice}" if notice else "", tuple(left_out), withheld)


def _program(workspace: Workspace) -> str:
    """How the model can run us: the hooks' own path works where the PATH lacks ours."""
    layers = read_settings(workspace).layers
    words = next((h.words[:-1] for _, values in layers for h in our_handlers(values)), [])
    program = shlex.join(words)
    # Settings can come with a cloned repository.
    is_sound = len(program) < 200 and program.isprintable() and words and os.path.isfile(words[0])
    return program if is_sound and scrubbed(workspace, program) == program else "strata-tui"


def _notices(library: Library, withheld: int) -> Iterator[str]:
    workspace, working = library.workspace, library.load_working()
    if waiting := read_waiting(workspace)[0]:
        yield f"{count(len(waiting), 'Draft')} waiting (strata-tui close)"
    for limit in (limit for system in library.systems for limit in system.limits()):
        gauges = usage_of(limit, text_or_nothing(limit.path), working).gauges
        if over := next((gauge for gauge in gauges if gauge.used > gauge.cap), None):
            size = f"{over.used:,} {over.unit} of {over.cap:,}"
            yield f"{limit.path.name} is over its cap, {size} (strata-tui audit)"
    if withheld:
        yield f"{count(withheld, 'line')} of memory withheld by the scan (strata-tui audit)"
