"""A running session's row and its page."""

from __future__ import annotations

from rich.text import Text

from strata_tui.documents.text import count
from strata_tui.host.workspace import Workspace
from strata_tui.model.live import LiveSession
from strata_tui.transcripts.readers import READERS
from strata_tui.ui.pages.page import Page, blank, bullet, callout, facts, page_of, prose
from strata_tui.ui.styles import joined, plain

_MARKS = {"waiting": ("◐ ", "warning"), "busy": ("● ", "good"), "idle": ("○ ", "muted")}


def live_cells(live: LiveSession, told: int) -> tuple[Text, Text]:
    """Where it runs, and what it is doing."""
    place = joined(_MARKS[live.status], plain(live.place, "name"))
    if live.status == "waiting":
        return place, plain(live.activity, "warning")
    activity = live.activity + f", told {count(told, 'item')}" * bool(told)
    return place, plain(" · ".join(filter(None, (activity, live.title))), "muted")


def live_page(workspace: Workspace, live: LiveSession, told: int, feed_key: str) -> Page:
    """The question comes first, as a narrow reader shows few lines."""
    agent, is_waiting = READERS[live.agent].name, live.status == "waiting"
    lines = []
    if live.question or live.tool:
        asks = f"{agent} asks to use {live.tool}" if live.tool else f"{agent} asks"
        options = (bullet(plain(option), f"{n}.") for n, option in enumerate(live.options, 1))
        lines += [*callout(asks, [*prose(live.question, "bold"), *options], "warning"), blank()]
    elif live.title:
        lines += [*callout("", prose(live.title, "bold")), blank()]
    waits = ": ".join(filter(None, ("waiting for you", live.waiting_for)))
    mark, ink = _MARKS[live.status]
    lines += facts(
        {
            "State": plain(mark + (waits if is_waiting else live.activity), ink),
            "Told": f"{count(told, 'item')}; {feed_key} shows which, and why" * bool(told),
            "Title": plain(live.title * bool(live.question or live.tool)),
            "Branch": plain(live.branch, "name"),
            "Folder": plain(workspace.places.abbreviate(live.worktree)),
            "Session": plain(live.id),
        }
    )
    if is_waiting:
        lines += [blank(), *prose("Answer it in its own terminal.", "muted")]
    return page_of(f"live {live.id}", live.place, lines, (agent, ink))
