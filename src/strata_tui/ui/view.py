"""What the panes show of a project, at one moment."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct, field

from strata_tui.memory.links import LinkGraph
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.live import LiveSession
from strata_tui.sessions.overview import Overview, read_overview
from strata_tui.sessions.unclosed import Unclosed

if TYPE_CHECKING:
    from strata_tui.audit.finding import Finding
    from strata_tui.brief.context import ContextEntry
    from strata_tui.sessions.opened import Openings

# Before a row that others committed.
REPO_MARK = "repo "
MOST_DUE_SHOWN = 12


class View(Struct, frozen=True):
    """All that the panes show. `findings` is `None` until the first audit has run."""

    overview: Overview = field(default_factory=Overview)
    # The goals of the sessions that are due, which take a look into each transcript.
    goals: dict[str, str] = {}
    graph: LinkGraph | None = None
    findings: list[Finding] | None = None
    # The findings are only the first ones, and the audit goes on.
    has_more_findings: bool = False
    # How many notes wait in the inbox, and an estimate of the tokens that a new session loads.
    inbox: int = 0
    tokens: int = 0
    live: tuple[LiveSession, ...] = ()
    # What a new session loads, and when Claude read which file. `None` until they are known.
    context: list[ContextEntry] | None = None
    openings: Openings | None = None
    # The stamps of recall's log and mutes, and how many items each running session was told.
    recalled: tuple[list[int], list[int]] = ([], [])
    told: dict[str, int] = {}
    # No agent runs our hooks. It is false until the settings have been read.
    is_unconnected: bool = False

    @property
    def to_close(self) -> list[Unclosed]:
        return self.overview.backlog.to_close

    @property
    def standing(self) -> tuple[object, ...]:
        """All that a page takes from those."""
        opened = self.openings and (self.openings.last, self.openings.sessions)
        return self.context, opened, self.recalled, self.is_unconnected


def first_view(loader: MemoryLoader) -> View:
    """Working memory alone, which is a handful of files."""
    return View(read_overview(loader, loader.load_working(), with_sessions=False))
